"""Landing on opponents: who is protected, who is captured, and what becomes of the mover."""

from __future__ import annotations

from typing import TYPE_CHECKING, TypeAlias

from ..speed.listing import shared
from ..values.board import START, YARD
from ..values.colors import COLORS, Color
from ..values.events import Captured, Event, Placed

if TYPE_CHECKING:
    from ..values.state import State

Met: TypeAlias = tuple[tuple[Color, int], ...]  # Colours on one cell, each with its position.


def opponents_on(state: State, position: int) -> Met:
    """Return the opponents whom the player to move meets on a position, in seat order."""
    rows = state.tokens._rows
    met: Met = ()
    for seat, theirs in state.rules._tables.seats[state.turn.seat].meetings[position]:
        if theirs in rows[seat]:
            met += ((COLORS[seat], theirs),)
    return met


def is_protected(state: State, owner: Color, position: int, *, on_movers_start: bool) -> bool:
    """Tell whether a colour's tokens on a position survive an opponent's landing there."""
    rules = state.rules
    if rules._tables.seats[owner.seat].cells[position] in rules.safe_squares:
        return True
    if rules.own_start_safe and position == START:
        return True
    is_pair = rules.safe_pairs and state.tokens._rows[owner.seat].count(position) > 1
    return is_pair and not (rules.own_start_safe and on_movers_start)


def landing(state: State, token: int, position: int, met: Met) -> tuple[Event, ...]:
    """Return what happens when a token of the player to move lands among opponents."""
    player, rules = state.turn, state.rules
    taken: tuple[Event, ...] = ()
    for owner, theirs in met:
        if not is_protected(state, owner, theirs, on_movers_start=position == START):
            for victim, at in enumerate(state.tokens._rows[owner.seat]):
                if at == theirs:
                    taken += (shared(Captured, owner, victim, theirs, player),)
        elif rules.repel:
            return (Placed(player, token, position, YARD, "repel"),)
    if taken and rules.capturer_goes_home:
        return taken[0], Placed(player, token, position, rules.board.home, "capturer_goes_home")
    return taken


def has_capture(events: tuple[Event, ...]) -> bool:
    """Tell whether a token is captured in *events*."""
    return Captured in map(type, events)
