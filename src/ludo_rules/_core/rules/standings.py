"""How far each player has come, when a game is over, and who stands where."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from ..values.board import YARD
from ..values.colors import Color
from ..values.tokens import Row
from .sides import partner

if TYPE_CHECKING:
    from ..values.ruleset import Ruleset
    from ..values.state import State


def is_in_play(position: int, rules: Ruleset) -> bool:
    """Tell whether a token has left the yard, and is not yet home."""
    return position != YARD and position not in rules._tables.homes


def tokens_home(row: Row, rules: Ruleset) -> int:
    """Return how many of a player's tokens are home."""
    return sum(map(rules._tables.homes.__contains__, row))


def has_finished(row: Row, rules: Ruleset) -> bool:
    """Tell whether a player has brought enough tokens home."""
    return tokens_home(row, rules) == rules._tokens_needed


def is_waiting_to_enter(row: Row, rules: Ruleset) -> bool:
    """Tell whether each of a player's tokens is in the yard, or as far home as it can go."""
    board, out = rules.board, [position for position in row if position != YARD]
    cells_filled = 1 if board.shared_home else len(out)  # From the far end of the column.
    return all(board.home - cells_filled < position <= board.home for position in out)


def steps_to_finish(row: Row, rules: Ruleset) -> int:
    """Return the steps that a player's leading tokens, as many as must come home, have to go."""
    return sum(sorted([rules._tables.steps_to_go[at] for at in row])[: rules._tokens_needed])


def active(state: State) -> tuple[Color, ...]:
    """Return the players who have neither finished nor resigned."""
    gone = state.finished + state.resigned
    return tuple([color for color in state.tokens if color not in gone])


def is_over(
    rules: Ruleset, players: int, finished: tuple[Color, ...], resigned: tuple[Color, ...]
) -> bool:
    """Tell whether these departures end a game of so many players."""
    if rules.teams:
        return _team_winner(finished, resigned) is not None
    if finished and not rules.play_for_places:
        return True
    return players - len(finished) - len(resigned) <= 1


def ranking(state: State) -> tuple[Color, ...]:
    """Return every player, best first."""
    if state.final_ranking:
        return state.final_ranking
    racing = sorted(active(state), key=lambda c: steps_to_finish(state.tokens[c], state.rules))
    order = (*state.finished, *racing, *reversed(state.resigned))
    if state.rules.teams and (winner := _team_winner(state.finished, state.resigned)):
        return team_first(order, winner)
    return order


def team_first(order: Sequence[Color], winner: Color) -> tuple[Color, ...]:
    """Return *order* with the team of *winner* at the front."""
    return tuple(sorted(order, key=lambda color: color not in (winner, partner(winner))))


def _team_winner(finished: tuple[Color, ...], resigned: tuple[Color, ...]) -> Color | None:
    """Return one player of the team that has won, if one has."""
    if resigned:
        return Color.GREEN if resigned[0] in (Color.RED, Color.YELLOW) else Color.RED
    return next((color for color in finished if partner(color) in finished), None)
