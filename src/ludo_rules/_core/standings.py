"""When a game is over, and who stands where."""

from __future__ import annotations

from typing import TYPE_CHECKING

from .board import Color, opponents, partner, steps_to_go

if TYPE_CHECKING:
    from .ruleset import Ruleset
    from .state import State


def is_over(
    rules: Ruleset, players: int, finished: tuple[Color, ...], resigned: tuple[Color, ...]
) -> bool:
    """Tell whether these departures end a game of so many players."""
    if rules.teams:
        return bool(_winning_team(finished, resigned))
    if finished and not rules.play_for_places:
        return True
    return players - len(finished) - len(resigned) <= 1


def is_active(state: State, color: Color) -> bool:
    """Tell whether *color* is seated, and has neither finished nor resigned."""
    return color in state.tokens and color not in state.finished and color not in state.resigned


def steps_to_finish(row: tuple[int, ...], rules: Ruleset) -> int:
    """Return the steps that a player's leading tokens, as many as must come home, have to go."""
    return sum(sorted(map(steps_to_go, row))[: rules._tokens_needed])


def ranking(state: State) -> tuple[Color, ...]:
    """Return every player, best first."""
    active = [color for color in state.tokens if is_active(state, color)]
    active.sort(key=lambda color: steps_to_finish(state.tokens[color], state.rules))
    order = [*state.finished, *active, *reversed(state.resigned)]
    if state.rules.teams:
        team = _winning_team(state.finished, state.resigned)
        order.sort(key=lambda color: color not in team)
    return tuple(order)


def _winning_team(finished: tuple[Color, ...], resigned: tuple[Color, ...]) -> tuple[Color, ...]:
    if resigned:
        return opponents(resigned[0], teams=True)
    return tuple(color for color in finished if partner(color) in finished)
