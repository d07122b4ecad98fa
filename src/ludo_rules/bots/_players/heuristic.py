"""A bot that weighs progress, danger and captures, one move ahead."""

from collections.abc import Sequence
from functools import cache
from math import fsum  # Unlike sum, it rounds alike in every Python, and so ties alike.
from random import Random
from typing import Final

from ludo_rules import (
    HOME,
    STANDARD_BOARD,
    YARD,
    Color,
    Ruleset,
    State,
    TokenMove,
    opponents,
    square,
)
from ludo_rules._internal import distinct

from .._analysis.position import is_sheltered, pips_between

COLUMN: Final = STANDARD_BOARD.entry + 1
START: Final = 0

# Tuned together, by play against random bots and against itself. The unit is one step.
_ENTERED: Final = 97  # A token's worth for being out of the yard,
_LATE: Final = 0.01  # for its steps squared, because a long way is more to lose,
_HOME: Final = 26  # for being home,
_SHELTERED: Final = 5  # and for standing where it cannot be captured.
_EXPOSED: Final = 0.07  # The risk to any other token on the track,
_HUNTED: Final = 0.2  # and the further risk from each opponent within one roll of it.
_SECOND_ROLL: Final = 0.2  # What is left of a threat that needs a 6 first.
_CHASE: Final = 0.13  # A capture gains its victim's worth, and being within one roll this share.

_square: Final = cache(square)  # Checking its arguments would take a fifth of the time.


def heuristic(state: State, moves: Sequence[TokenMove], rng: Random) -> TokenMove:
    """Bring tokens out, keep them out of reach, and hunt opponents, but never a partner."""
    me, rules = state.turn, state.rules
    leading = slice(-rules._tokens_needed, None)  # Under tokens_to_win, the others are spare.
    threats: list[dict[int, float]] = []
    prizes: dict[int | None, float] = {}  # By square.
    for rival in opponents(state, me):
        row = sorted(state.tokens[rival])
        threats += [_reach(rival, position) for position in set(row)]
        for position in row[leading]:
            at, stack = _square(rival, position), row.count(position)
            if at is not None and not is_sheltered(rules, at, stack):
                prizes[at] = prizes.get(at, 0) + _worth(position, rules)

    @cache
    def token_value(position: int, stack: int) -> float:
        worth, at = _worth(position, rules), _square(me, position)
        if at is None:
            return worth
        reach = _reach(me, position)
        prey = fsum(prizes[ahead] * reach[ahead] for ahead in reach.keys() & prizes)
        chase = _CHASE * prey / stack  # A stack threatens no more than one token does.
        if is_sheltered(rules, at, stack):
            return worth + _SHELTERED + chase
        risk = _EXPOSED + _HUNTED * fsum(threat.get(at, 0) for threat in threats)
        return worth * (1 - risk) + chase

    def move_value(move: TokenMove) -> tuple[bool, float]:
        row = list(state.tokens[me])
        row[move.token] = move.target
        needed = sorted(row)[leading]
        value = fsum(token_value(position, row.count(position)) for position in needed)
        finishes = needed[0] == HOME
        return finishes, value + prizes.get(_square(me, move.target), 0)

    return max(distinct(moves), key=move_value)


def _worth(position: int, rules: Ruleset) -> float:
    if position == YARD:
        return 0
    steps = min(position, COLUMN)  # In the column, a step spends a roll that could save another.
    haste = (rules.tokens_per_player / rules._tokens_needed) ** 2  # A short race needs speed.
    return _ENTERED + haste * (steps + _LATE * steps**2 + _HOME * (position == HOME))


@cache
def _reach(color: Color, position: int) -> dict[int, float]:
    """Return the squares that a token threatens, and how much."""
    gaps = {_square(color, ahead): pips_between(position, ahead) for ahead in range(START, COLUMN)}
    return {
        at: 1 if gap <= 6 else _SECOND_ROLL
        for at, gap in gaps.items()
        if at is not None and 0 < gap <= 12
    }
