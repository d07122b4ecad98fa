"""The built-in filters. They use nothing that a filter of your own cannot."""

from collections.abc import Sequence
from typing import Final

from .actions import TokenMove
from .board import YARD
from .ruleset import MoveFilter
from .state import State
from .transitions import captures


def must_capture(state: State, moves: Sequence[TokenMove]) -> Sequence[TokenMove]:
    """Keep the moves that capture, or all if none does."""
    return [move for move in moves if captures(state, move)] or moves


def must_enter(state: State, moves: Sequence[TokenMove]) -> Sequence[TokenMove]:
    """Keep the moves that leave the yard, or all if none does."""
    return [move for move in moves if move.source == YARD] or moves


MUST_CAPTURE: Final = MoveFilter(
    "must_capture", must_capture, description="A player who can capture must."
)
MUST_ENTER: Final = MoveFilter(
    "must_enter", must_enter, description="A player who can bring a token out of the yard must."
)
