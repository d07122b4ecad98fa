"""Kicks: moves backwards, across a column or into one, which exist only if they capture."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from ..values.board import START, Board, Path
from .captures import has_capture, landing, opponents_on
from .paths import forward_path, must_lap

if TYPE_CHECKING:
    from ..values.ruleset import Ruleset
    from ..values.state import State

Offer: TypeAlias = tuple[str, int, Path]  # A rule's name, a token, and a path for it.


def kicks(state: State, die: int) -> list[Offer]:
    """Return the kicks that capture, for the player to move."""
    rows, seat = state.tokens._rows, state.turn.seat
    could_kick = state.rules._tables.seats[seat].kicks[must_lap(state, state.turn)][die]
    found = []
    for token, source in enumerate(rows[seat]):
        for name, path, victims in could_kick[source]:
            for other, theirs in victims:
                if theirs in rows[other] and _is_kick(state, name, token, path):
                    found.append((name, token, path))
                    break
    return found


def _is_kick(state: State, name: str, token: int, path: Path) -> bool:
    if name == "side_kick" and _is_crossing_taken(state, path[-2]):
        return False
    return has_capture(landing(state, token, path[-1], opponents_on(state, path[-1])))


def kick_paths(rules: Ruleset, source: int, die: int, *, laps: bool) -> Iterator[tuple[str, Path]]:
    """Yield the name and path of each kick that a token might make. It must be on the track."""
    board = rules.board
    if not board._is_on_track(source):
        return
    forwards = forward_path(rules, source, die, laps=laps)
    backwards = _backward_path(board, source, die) if rules.back_kicks else ()
    if backwards:
        yield "back_kick", backwards
    if rules.side_kicks:
        for path in forwards, backwards:
            if path and path[-1] in (crossings := _crossings(board)):
                yield "side_kick", (*path, crossings[path[-1]].facing)
    if rules.home_kicks and (raid := _raid(board, source, die, forwards)):
        yield "home_kick", raid


def _backward_path(board: Board, source: int, die: int) -> Path:
    """Go back a step for each pip. A token may end on its start, but not go past it."""
    first = board.entry if source == board._behind_start else source - 1
    return tuple(range(first, first - die, -1)) if first - die + 1 >= START else ()


class _Crossing(NamedTuple):
    between: int  # A position in a column.
    facing: int


@cache
def _crossings(board: Board) -> dict[int, _Crossing]:
    """Return what lies across from each position that is beside a column."""
    crossings: dict[int, _Crossing] = {}
    for seats_on in range(board.arms):
        entry = board._entry_of(seats_on)
        for depth in range(1, board.column_length + 1):
            # The track runs out along one side of a column, round its entry, and back in.
            out, back = board._on_track(entry - depth - 1), board._on_track(entry + depth + 1)
            between = board._in_column(seats_on, depth)
            crossings |= {out: _Crossing(between, back), back: _Crossing(between, out)}
    return crossings


def _is_crossing_taken(state: State, position: int) -> bool:
    """Tell whether anybody's token stands between a position and the one that faces it."""
    seats = state.rules._tables.seats
    cell = seats[state.turn.seat].cells[_crossings(state.rules.board)[position].between]
    rows = zip(seats, state.tokens._rows, strict=True)
    return any(seat.cells[at] == cell for seat, row in rows for at in row)


def _raid(board: Board, source: int, die: int, forwards: Path) -> Path:
    """Go forwards to the entry of another seat's column, and in with all the pips left."""
    way = (source, *forwards)
    for seats_on in range(1, board.arms):
        if (entry := board._entry_of(seats_on)) in way:
            walked = way.index(entry)
            if 1 <= die - walked <= board.column_length:
                inside = (board._in_column(seats_on, n + 1) for n in range(die - walked))
                return (*forwards[:walked], *inside)
    return ()
