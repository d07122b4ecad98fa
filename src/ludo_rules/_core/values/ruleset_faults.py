"""What keeps a ruleset from being built: first bad values, then options that cannot go together."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from typing import TYPE_CHECKING, Final

from ..inputs import listed, quote, whole
from .dice import FACES
from .options import switch_faults
from .plugins import MoveFilter, Rule
from .tokens import MAX_TOKENS

if TYPE_CHECKING:
    from .ruleset import Ruleset

_LONGEST_BOUNCE: Final = max(FACES) - 1


def value_faults(rules: Ruleset) -> Iterator[str]:
    """Yield what is wrong with the type or range of each option."""
    yield from switch_faults(rules)
    yield from _count_faults(rules)
    yield from _square_faults(rules)
    yield from _plugin_faults("filters", rules.filters, MoveFilter, "filter")
    yield from _plugin_faults("extra_rules", rules.extra_rules, Rule, "rule")


def _count_faults(rules: Ruleset) -> Iterator[str]:
    if whole(rules.dice, 1, 2) is None:
        yield f"dice must be 1 or 2, not {quote(rules.dice)}"
    each = whole(rules.tokens_per_player, 1, MAX_TOKENS)
    if each is None:
        yield (
            f"tokens_per_player must be a whole number from 1 to {MAX_TOKENS}, "
            f"not {quote(rules.tokens_per_player)}"
        )
        return
    to_win = each if rules.tokens_to_win is None else rules.tokens_to_win
    for option, value, low in ("tokens_out", rules.tokens_out, 0), ("tokens_to_win", to_win, 1):
        if whole(value, low, each) is None:
            yield (
                f"{option} must be a whole number from {low} to tokens_per_player ({each}), "
                f"not {quote(value)}"
            )


def _square_faults(rules: Ruleset) -> Iterator[str]:
    last = rules.board.track_length - 1
    for option in "safe_squares", "jump_squares":
        for value in getattr(rules, option):
            if whole(value, 0, last) is None:
                yield (
                    f"{option} holds {quote(value)}, "
                    f"but a square is a whole number from 0 to {last}"
                )
                break


def _plugin_faults(
    option: str, rules: tuple[object, ...], kind: type[MoveFilter | Rule], noun: str
) -> Iterator[str]:
    for rule in rules:
        if not isinstance(rule, kind):
            yield f"{option} holds {quote(rule)}, which is not a {kind.__name__}"
            return
    names = Counter(rule.name for rule in rules if isinstance(rule, kind))
    if repeated := sorted(quote(name) for name, count in names.items() if count > 1):
        yield f"{option} holds more than one {noun} named {listed(repeated)}"


def contradictions(rules: Ruleset) -> Iterator[str]:
    """Yield each way in which well-formed options do not make a game."""
    board = rules.board
    if rules.teams and rules.play_for_places:
        yield "teams and play_for_places cannot both be on: a team game has no places"
    if rules.teams and board.arms != 4:
        yield f"teams needs a board with 4 arms, not {board.arms}"
    if not rules.stacking and rules.tokens_out > 1:
        yield "without stacking, tokens_out is 0 or 1: the start square holds one token"
    if rules.either_six and rules.dice == 1:
        yield "either_six needs dice=2"
    if rules.bounce_back and board.column_length < _LONGEST_BOUNCE:
        yield f"bounce_back needs a column of {_LONGEST_BOUNCE} cells or more to bounce into"
    if starts := sorted(rules.jump_squares & board.start_squares):
        yield f"jump_squares cannot hold a start square, but it holds {listed(starts)}"
    if rules.capture_first and len(rules.safe_squares | rules.jump_squares) == board.track_length:
        yield "capture_first needs a square that is neither safe nor a jump square"
    for option in "side_kicks", "home_kicks":
        if getattr(rules, option) and not board._allows_kicks_across:
            yield f"{option} needs the standard board, or one that differs from it only in arms"
    if not board.shared_home:
        for option in "stacking", "bounce_back", "jump_squares", "capturer_goes_home":
            if getattr(rules, option):
                yield f"{option} needs a board with a shared home"
        if rules.tokens_per_player > board.column_length:
            yield (
                f"without a shared home, a column of {board.column_length} cannot hold "
                f"{rules.tokens_per_player} tokens: lower tokens_per_player"
            )
