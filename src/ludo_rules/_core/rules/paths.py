"""The way forwards: entering, walking, lapping and bouncing back."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..values.board import START, YARD, Board, Path

if TYPE_CHECKING:
    from ..values.colors import Color
    from ..values.ruleset import Ruleset
    from ..values.state import State


def entry_rolls(rules: Ruleset) -> tuple[int, ...]:
    """Return the faces that bring a token out of the yard."""
    return (1, 6) if rules.one_to_start else (6,)


def must_lap(state: State, color: Color) -> bool:
    """Tell whether a colour has to capture before it may turn into its column."""
    return state.rules.capture_first and color not in state.has_captured


def forward_path(rules: Ruleset, source: int, die: int, *, laps: bool) -> Path:
    """Return the positions that a token steps on, or nothing if the die cannot move it."""
    home = rules.board.home
    if source == YARD:
        return (START,) if die in entry_rolls(rules) else ()
    path: list[int] = []
    here = source
    while len(path) < die and here != home:
        here = _next_step(rules.board, here, laps=laps)
        path.append(here)
    spare_pips = die - len(path)
    if spare_pips and not (path and rules.bounce_back):
        return ()
    return (*path, *(home - pip for pip in range(1, spare_pips + 1)))


def _next_step(board: Board, position: int, *, laps: bool) -> int:
    if position == board._behind_start or (laps and position == board.entry):
        return board._on_track(board._steps_from_start(position) + 1)
    seats_on, depth = board._column(position) or (0, 0)
    if seats_on:  # A raider leaves the column by the way that it came in.
        return board._in_column(seats_on, depth - 1) if depth > 1 else board._entry_of(seats_on)
    return position + 1
