"""The built-in filters. They use nothing that a filter of your own cannot."""

from collections.abc import Sequence
from typing import Final

from ..play.transitions import captures
from ..values.actions import Moves, TokenMove
from ..values.board import YARD
from ..values.plugins import MoveFilter
from ..values.state import State
from ..words.english import ENGLISH


def must_capture(state: State, moves: Moves) -> Sequence[TokenMove]:
    """Keep the moves that capture, or all if none does."""
    return [move for move in moves if captures(state, move)] or moves


def must_enter(state: State, moves: Moves) -> Moves:
    """Keep the moves in which a token leaves the yard, or all if there is none."""
    entering: Moves = ()
    for move in moves:
        if move.source == YARD or (move.then is not None and move.then.source == YARD):
            entering += (move,)
    return entering or moves


MUST_CAPTURE: Final = MoveFilter(
    "must_capture", must_capture, description=ENGLISH["house.must_capture"]
)
MUST_ENTER: Final = MoveFilter("must_enter", must_enter, description=ENGLISH["house.must_enter"])
