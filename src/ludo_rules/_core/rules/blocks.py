"""Blocks: two or more tokens of one colour on a cell, which stop opponents."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..speed.listing import without
from ..values.colors import COLORS, Color

if TYPE_CHECKING:
    from ..values.actions import Moves
    from ..values.board import Board, Path
    from ..values.state import State
    from ..values.tokens import Place


def blocks_on_board(state: State) -> frozenset[Place]:
    """Return every block. A stack that no opponent can ever reach is none."""
    return state.tokens._stacks(state.rules._tables.contested)


def blockable_steps(board: Board, path: Path) -> list[int]:
    """Return where a block bars a path: on any square of it, and in a column only at its end."""
    return [at for at in path if board._is_on_track(at) or at == path[-1]]


def unblocked(state: State, moves: Moves) -> Moves:
    """Return the moves that no opposing block bars."""
    blocks = state.tokens._known_stacks
    if blocks is None:
        blocks = blocks_on_board(state)
    if blocks:
        for move in moves:
            if not blocks.isdisjoint(move._obstacles):
                moves = without(moves, move)
    return moves


def blockers(state: State, path: Path) -> list[tuple[Color, int]]:
    """Return the owner of each block that bars a path, with the path's position there."""
    if not state.rules.blocks:
        return []
    meetings = state.rules._tables.seats[state.turn.seat].meetings
    return [
        (COLORS[seat], at)
        for at in blockable_steps(state.rules.board, path)
        for seat, theirs in meetings[at]
        if (seat, theirs) in blocks_on_board(state)
    ]
