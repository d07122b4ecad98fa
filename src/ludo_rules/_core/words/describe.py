"""A ruleset as phrases, in the order in which a new player meets its rules."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from ..values.board import STANDARD_BOARD
from .wording import Either, HouseRule, Phrase, phrase

if TYPE_CHECKING:
    from ..values.ruleset import Ruleset


def describe(rules: Ruleset) -> Iterator[Phrase | HouseRule]:
    """Yield every rule in force."""
    for topic in _board, _setting_up, _moving, _capturing, _kicking, _rolling, _winning:
        yield from topic(rules)
    for kind, plugins in ("filter", rules.filters), ("extra_rule", rules.extra_rules):
        for rule in plugins:
            yield HouseRule(rule.name, rule.description or _rule(kind, name=rule.name))


def _rule(key: str, /, **fields: object) -> Phrase:
    return phrase(f"rule.{key}", **fields)


def _switches(rules: Ruleset, *options: str) -> Iterator[Phrase]:
    return (_rule(option) for option in options if getattr(rules, option))


def _board(rules: Ruleset) -> Iterator[Phrase]:
    board = rules.board
    if board != STANDARD_BOARD:
        sizes = {"arms": board.arms, "squares": board.track_length, "cells": board.column_length}
        yield _rule("board", **sizes)
    if board.full_lap:
        yield _rule("full_lap")


def _setting_up(rules: Ruleset) -> Iterator[Phrase]:
    each, out = rules.tokens_per_player, rules.tokens_out
    if 0 < out < each:
        yield _rule("some_tokens_out", tokens=each, out=out, waiting=each - out)
    elif each == 1:
        yield _rule("one_token_out" if out else "one_token")
    else:
        yield _rule("tokens_out" if out else "tokens", tokens=each)
    yield _rule("one_to_start" if rules.one_to_start else "six_to_start")
    yield from _switches(rules, "three_tries", "clear_start")


def _moving(rules: Ruleset) -> Iterator[Phrase]:
    yield _rule("moving")
    if rules.dice == 2:
        yield _rule("two_dice")
        yield _rule("both_dice")
    if not rules.board.shared_home:
        yield _rule("column_is_home")
    else:
        yield _rule("bounce_back" if rules.bounce_back else "exact_number")
    if not rules.stacking:
        yield _rule("no_stacking")
    if _has_stacks(rules):
        yield from _switches(rules, "blocks")
    if rules.jump_squares:
        yield _rule("jump_squares", squares=Either(sorted(rules.jump_squares)))
    yield from _switches(rules, "capture_first")


def _capturing(rules: Ruleset) -> Iterator[Phrase]:
    yield _rule("capturing")
    starts, stars = rules.board.start_squares, rules.board.star_squares
    usual = {starts | stars: "safe_starts_and_stars", starts: "safe_starts", stars: "safe_stars"}
    if not rules.safe_squares:
        yield _rule("nowhere_safe" if not rules.own_start_safe else "nowhere_else_safe")
    elif rules.safe_squares in usual:
        yield _rule(usual[rules.safe_squares])
    else:
        yield _rule("safe_squares", squares=Either(sorted(rules.safe_squares)))
    yield from _switches(rules, "own_start_safe")
    if _has_stacks(rules):
        if rules.safe_pairs:
            yield _rule("safe_pairs_but_on_start" if rules.own_start_safe else "safe_pairs")
        elif not (rules.blocks or rules.capturer_goes_home):
            yield _rule("stacks_are_captured")
    yield from _switches(rules, "repel", "capturer_goes_home")
    if rules.capturer_goes_home and rules.dice == 2:
        yield _rule("passing_over")


def _kicking(rules: Ruleset) -> Iterator[Phrase]:
    return _switches(rules, "back_kicks", "side_kicks", "home_kicks")


def _rolling(rules: Ruleset) -> Iterator[Phrase]:
    lucky = "six" if rules.dice == 1 else "either_six" if rules.either_six else "double_six"
    bonuses = {lucky: True, "capture": rules.capture_bonus, "home": rules.home_bonus}
    earned = Either(phrase(f"bonus.{why}") for why, is_on in bonuses.items() if is_on)
    yield _rule("extra_roll", reasons=earned)
    yield _rule(f"unplayable_{lucky}_{'counts' if rules.unplayable_six_rolls_again else 'is_lost'}")
    if rules.third_six_forfeits:
        yield _rule(f"third_{lucky}")
    yield _rule("off_board_loss" if rules.off_board_loss else "off_board_rethrow")


def _winning(rules: Ruleset) -> Iterator[Phrase]:
    goal = phrase("goal.one" if rules.tokens_per_player == 1 else "goal.all")
    if rules.tokens_to_win:
        goal = phrase("goal.some", tokens=rules.tokens_to_win)
    if rules.teams:
        yield _rule("teams")
    yield _rule("team_wins" if rules.teams else "first_wins", goal=goal)
    yield from _switches(rules, "play_for_places")


def _has_stacks(rules: Ruleset) -> bool:
    return rules.stacking and rules.tokens_per_player > 1
