"""Who is likely to win, by the value network, and the bot that plays by it."""

from collections.abc import Sequence
from math import exp
from random import Random
from typing import Final

from ludo_rules import STANDARD_BOARD, Color, InvalidRulesetError, State, TokenMove, apply
from ludo_rules._internal import (
    FIRST_OPTIONS,
    ByColor,
    check_state,
    distinct,
    listed,
    options_beyond,
    partner,
    typed_by_color,
)

from .._network.evaluation import shipped
from .heuristic import heuristic

KNOWN_OPTIONS: Final = FIRST_OPTIONS

COLORS: Final = STANDARD_BOARD.colors


def win_chances(state: State) -> ByColor[float]:
    """Estimate each seated player's chance of winning, if all of them play as `learned` does.

    The chances add up to 1, but for partners, who both get their team's. They are exact once
    the winner is known, which under ``play_for_places`` is before the game is over.

    >>> from ludo_rules import bots
    >>> state = State(tokens={"red": [56, 56, 40, 21], "yellow": [8, 3, YARD, YARD]}, turn="red")
    >>> round(bots.win_chances(state)["red"], 1)
    0.9
    """
    check_state(state)
    if unknown := options_beyond(state.rules, KNOWN_OPTIONS):
        raise InvalidRulesetError(f"the network was not trained with {listed(unknown)}")
    if state.is_over or (state.finished and not state.rules.teams):
        winners = state.winners or state.finished[:1]
        return typed_by_color({color: float(color in winners) for color in state.tokens})
    return typed_by_color(_chances_to_finish_next(state))


def learned(state: State, moves: Sequence[TokenMove], rng: Random) -> TokenMove:
    """Play the move after which `win_chances` is highest. It was trained by playing itself.

    When first place is taken, it plays in the same way for the next.
    """
    if options_beyond(state.rules, KNOWN_OPTIONS):
        return heuristic(state, moves, rng)

    def worth(move: TokenMove) -> float:
        then = apply(state, move)
        if then.is_over or (move.player in then.finished and not state.rules.teams):
            return 2.0  # Better than a chance so good that it rounds to 1.
        return _chances_to_finish_next(then)[move.player]

    return max(distinct(moves), key=worth)


def _chances_to_finish_next(state: State) -> dict[Color, float]:
    chances = dict.fromkeys(state.tokens, 0.0)
    seat, gone = state.turn.seat, state.finished + state.resigned
    order = [c for c in COLORS[seat:] + COLORS[:seat] if c in chances and c not in gone]
    scores = dict(zip(order, shipped().scores(state, order), strict=True))
    if state.rules.teams:
        scores = {c: scores.get(c, 0.0) + scores.get(partner(c), 0.0) for c in chances}
    best = max(scores.values())
    odds = {color: exp(score - best) for color, score in scores.items()}
    total = sum(odds.values()) / (2 if state.rules.teams else 1)  # A team is in there twice.
    return chances | {color: share / total for color, share in odds.items()}
