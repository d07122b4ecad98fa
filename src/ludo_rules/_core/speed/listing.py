"""Building the engine's own moves, and knowing them again."""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache
from typing import TYPE_CHECKING, Any

import attrs

from ..values.actions import Move, Moves, TokenMove, _Listed

if TYPE_CHECKING:
    from ..values.board import Path
    from ..values.colors import Color
    from ..values.dice import Pair
    from ..values.events import Event
    from ..values.state import State
    from ..values.tokens import Place

# The latest answer of `legal_moves`, so that `apply` need not ask again. It is replaced whole,
# so another thread can only make it miss.
last: list[tuple[State | None, tuple[Move, ...]]] = [(None, ())]


def was_just_listed(state: State, move: object) -> bool:
    """Tell whether `legal_moves` has just given this very move for this very state.

    False is no verdict: the full check follows. Identity also vouches for the type of each field.
    """
    listed_for, moves = last[0]
    if listed_for is state:
        for listed in moves:
            if listed is move:
                return True
    return False


@lru_cache(maxsize=4096)
def shared(kind: Callable[..., Event], *fields: object) -> Event:
    """Return an event. Finding an equal one again is quicker than building it."""
    return kind(*fields)


def without(moves: Moves, barred: TokenMove) -> Moves:
    """Return all of *moves* but one. Moves that are equal may still differ in their paths."""
    return tuple([move for move in moves if move is not barred])


class _Draft(_Listed):
    """A move's slots without its frozen ``__setattr__``, which costs a call for each field."""

    __slots__ = tuple(attrs.fields_dict(TokenMove))


def listed_move(
    player: Color,
    die: int,
    token: int,
    source: int,
    path: Path,
    obstacles: frozenset[Place],
    meetings: tuple[Place, ...] | None = None,
    rule: str | None = None,
    origin: State | None = None,
    dice: Pair | None = None,
    then: TokenMove | None = None,
) -> TokenMove:
    """Return a move that knows its path."""
    move: Any = _Draft()
    move.player = player
    move.roll = die
    move.token = token
    move.source = source
    move.target = path[-1]
    move.dice = dice
    move.then = then
    move.rule = rule
    move._path = path
    move._obstacles = obstacles
    move._meetings = meetings
    move._origin = origin
    move.__class__ = TokenMove
    return move  # type: ignore[no-any-return]


def added_move(state: State, die: int, rule: str, token: int, path: Path) -> TokenMove:
    """Return the move that a kick or an extra rule offers the player to move."""
    player, source = state.turn, state.tokens[state.turn][token]
    obstacles = state.rules._tables.seats[player.seat].obstacles(path)
    return listed_move(player, die, token, source, path, obstacles, None, rule, state)


def play_of(state: State, dice: Pair, first: TokenMove, then: TokenMove | None) -> TokenMove:
    """Return one or two steps as a play of two dice."""
    player, die, token, source = first.player, first.roll, first.token, first.source
    path, obstacles, rule = first._path, first._obstacles, first.rule
    return listed_move(player, die, token, source, path, obstacles, None, rule, state, dice, then)
