"""Where a player's own tokens are in each other's way: no stacking, and clearing the start."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..speed.listing import without
from ..values.board import START, YARD

if TYPE_CHECKING:
    from ..values.actions import Moves
    from ..values.state import State


def is_taken_by_own(state: State, token: int, target: int) -> bool:
    """Tell whether another token of the player to move keeps this one off a cell."""
    rules, seat = state.rules, state.turn.seat
    row = state.tokens._rows[seat]
    return (
        target in row
        and not rules.stacking
        and row[token] != target
        and rules._tables.seats[seat].cells[target] is not None
    )


def unstacked(state: State, moves: Moves) -> Moves:
    """Return the moves that end on no other token of the mover's."""
    row = state.tokens._rows[state.turn.seat]
    for move in moves:
        if move.target in row and is_taken_by_own(state, move.token, move.target):
            moves = without(moves, move)
    return moves


def clearing_the_start(state: State, moves: Moves) -> Moves:
    """Return only the moves from the start, if there are any and a token waits in the yard."""
    row = state.tokens._rows[state.turn.seat]
    if START in row and YARD in row:
        return tuple([move for move in moves if move.source == START]) or moves
    return moves
