"""The board's answers about each position, kept because an observation asks hundreds of times."""

from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from ludo_rules import YARD, Board, Color, State


class Place(NamedTuple):
    """Where a token is."""

    progress: float  # How much of its way it has come: 0 in the yard, and 1 at the end.
    is_in_yard: bool
    is_home: bool
    square: int | None
    cell: int | None


def places(state: State, color: Color) -> list[Place]:
    """Return the place of each token of *color*."""
    by_position = _by_position(state.rules.board, color)
    return [by_position[position] for position in state.tokens[color]]


@lru_cache(maxsize=256)
def _by_position(board: Board, color: Color) -> Mapping[int, Place]:
    return {
        position: Place(
            progress=1 - board.steps_to_go(position) / board.steps_to_go(YARD),
            is_in_yard=position == YARD,
            is_home=board.is_home(position),
            square=board.square(color, position),
            cell=board.cell(color, position),
        )
        for position in board.positions
    }
