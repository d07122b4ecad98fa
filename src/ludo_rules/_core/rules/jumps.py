"""Jump squares: a token that ends a forward move on one is carried to the next."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..values.events import Event, Placed
from .blocks import blockers
from .captures import landing, opponents_on
from .own_tokens import is_taken_by_own

if TYPE_CHECKING:
    from ..values.state import State


def jump(state: State, token: int, position: int, *, laps: bool) -> tuple[Event, ...]:
    """Return the jump that a token of the player to move makes from a position, if any.

    It goes to the next jump square on its way, or home after the last, unless it must still lap.
    It stays if a step to that square would be barred.
    """
    rules, board = state.rules, state.rules.board
    cells = rules._tables.seats[state.turn.seat].cells
    if cells[position] not in rules.jump_squares:
        return ()
    ahead = range(board._steps_from_start(position) + 1, board.entry + 1)
    target = next((at for at in ahead if cells[at] in rules.jump_squares), board.home)
    if target == board.home and laps:
        return ()
    if blockers(state, (target,)) or is_taken_by_own(state, token, target):
        return ()
    jumped = Placed(state.turn, token, position, target, "jump")
    return jumped, *landing(state, token, target, opponents_on(state, target))
