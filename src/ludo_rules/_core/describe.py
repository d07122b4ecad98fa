"""A ruleset in a player's words."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from .board import STAR_SQUARES, START_SQUARES, entry_rolls
from .inputs import listed

if TYPE_CHECKING:
    from .ruleset import Ruleset

_SAFE_PLACES = {
    START_SQUARES | STAR_SQUARES: "a start square or a star",
    START_SQUARES: "a start square",
    STAR_SQUARES: "a star",
}


def describe(rules: Ruleset) -> Iterator[str]:
    """Yield the rules in the order in which a new player meets them."""
    for topic in _setting_up, _moving, _capturing, _rolling, _winning:
        yield from topic(rules)
    for rule in rules.filters:
        yield rule.description or f"The house rule {rule.name!r} forbids some moves."


def _setting_up(rules: Ruleset) -> Iterator[str]:
    each, out = rules.tokens_per_player, rules.tokens_out
    tokens = "1 token" if each == 1 else f"{each} tokens"
    if 0 < out < each:
        yield f"Each player has {tokens}: {out} on the start square, and {each - out} in the yard."
    else:
        where = "on the start square" if out else "in the yard"
        yield f"Each player has {tokens}, starting {where}."
    entries = listed(entry_rolls(one_to_start=rules.one_to_start), "or a")
    yield f"A {entries} brings a token out of the yard."
    if rules.three_tries:
        yield "A player with no token in play has three throws to bring one out."


def _moving(rules: Ruleset) -> Iterator[str]:
    yield "A token moves clockwise by the number thrown, and a player who can move must."
    if rules.bounce_back:
        yield "A token that overshoots home walks the pips left over backwards."
    else:
        yield "A token needs the exact number to reach home, and cannot overshoot."
    if rules.blocks and rules.tokens_per_player > 1:
        yield "Two tokens of one colour on a square are a block, which stops every opponent."


def _capturing(rules: Ruleset) -> Iterator[str]:
    yield "Landing on an opponent's token sends it back to its yard."
    if rules.safe_squares:
        numbers = listed(sorted(rules.safe_squares), "or")
        yield f"Nothing is captured on {_SAFE_PLACES.get(rules.safe_squares, f'square {numbers}')}."
    else:
        yield "No square of the track is safe."
    if rules.tokens_per_player == 1:
        return
    if rules.safe_pairs:
        yield "Two tokens of one colour on a square cannot be captured."
    elif not rules.blocks:
        yield "Landing on a stack of tokens captures them all."


def _rolling(rules: Ruleset) -> Iterator[str]:
    bonuses = {
        "a 6": True,
        "a capture": rules.capture_bonus,
        "bringing a token home": rules.home_bonus,
    }
    yield f"A player rolls again after {listed((why for why, on in bonuses.items() if on), 'or')}."
    if rules.unplayable_six_rolls_again:
        yield "A 6 that cannot be played still earns its extra roll."
    else:
        yield "A 6 that cannot be played earns no extra roll."
    if rules.third_six_forfeits:
        yield "A third 6 in a row is not played, and ends the turn."
    if rules.off_board_loss:
        yield "A die that lands off the board loses the turn."
    else:
        yield "A die that lands off the board is thrown again."


def _winning(rules: Ruleset) -> Iterator[str]:
    goal = f"{rules.tokens_to_win or 'all'} of their tokens"
    if rules.tokens_per_player == 1:
        goal = "their token"
    if rules.teams:
        yield "Red and yellow play against green and blue; partners never capture each other."
        yield f"A team wins when both partners have {goal} home, or when an opponent resigns."
    else:
        yield f"The first player to bring {goal} home wins."
    if rules.play_for_places:
        yield "The others play on for places until one is left."
