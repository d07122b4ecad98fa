"""A ruleset as phrases, in the order in which a new player meets its rules."""

from collections.abc import Iterator

from ..wording import Either, HouseRule, Phrase, phrase
from .board import SPANISH_BOARD, STANDARD_BOARD
from .options import Options, entry_rolls


def describe(rules: Options) -> Iterator[Phrase | HouseRule]:
    """Yield every rule in force."""
    for topic in _board, _setting_up, _moving, _capturing, _kicking, _rolling, _winning:
        yield from topic(rules)
    for kind, plugins in ("filter", rules.filters), ("extra_rule", rules.extra_rules):
        for rule in plugins:
            yield HouseRule(rule.name, rule.description or _rule(kind, name=rule.name))


def _rule(key: str, /, **fields: object) -> Phrase:
    return phrase(f"rule.{key}", **fields)


def _switches(rules: Options, *options: str) -> Iterator[Phrase]:
    return (_rule(option) for option in options if getattr(rules, option))


def _board(rules: Options) -> Iterator[Phrase]:
    board = rules.board
    if board != STANDARD_BOARD:
        sizes = {"arms": board.arms, "squares": board.track_length, "cells": board.column_length}
        yield _rule("board", **sizes)
    if board.full_lap:
        yield _rule("full_lap")
    if board.early_turn:
        yield _rule("early_turn", steps=board.entry)


def _setting_up(rules: Options) -> Iterator[Phrase]:
    each, out = rules.tokens_per_player, rules.tokens_out
    if 0 < out < each:
        yield _rule("some_tokens_out", tokens=each, out=out, waiting=each - out)
    elif each == 1:
        yield _rule("one_token_out" if out else "one_token")
    else:
        yield _rule("tokens_out" if out else "tokens", tokens=each)
    if rules.entry_roll == 6:
        yield _rule("one_to_start" if rules.one_to_start else "six_to_start")
    else:
        yield _rule("entry_roll", rolls=Either(entry_rolls(rules)))
    yield from _switches(rules, "three_tries", "clear_start")


def _moving(rules: Options) -> Iterator[Phrase]:
    yield _rule("moving_anticlockwise" if rules.board == SPANISH_BOARD else "moving")
    yield from _switches(rules, "six_counts_seven")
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
    if rules.barriers:
        yield from map(_rule, ("two_to_a_cell", "barriers", "opening_barriers"))
    if rules.jump_squares:
        yield _rule("jump_squares.stars", squares=Either(sorted(rules.jump_squares)))
    yield from _switches(rules, "capture_first")


def _capturing(rules: Options) -> Iterator[Phrase]:
    yield _rule("capture_to_start" if rules.capture_to_start else "capturing")
    yield _safe_squares(rules)
    yield from _switches(rules, "own_start_safe")
    if _has_stacks(rules):
        if rules.safe_pairs:
            yield _rule("safe_pairs_but_on_start" if rules.own_start_safe else "safe_pairs")
        elif not (rules.blocks or rules.barriers or rules.capturer_goes_home):
            yield _rule("stacks_are_captured")
    yield from _switches(rules, "repel", "capturer_goes_home")
    if rules.capturer_goes_home and rules.dice == 2:
        yield _rule("passing_over")
    if rules.barriers:
        yield _rule("entering_captures")


def _safe_squares(rules: Options) -> Phrase:
    """Name the safe squares by the mark that the picture gives them."""
    if not rules.safe_squares:
        return _rule("nowhere_else_safe" if rules.own_start_safe else "nowhere_safe")
    mark = (
        "circles" if rules.board == SPANISH_BOARD else "globes" if rules.jump_squares else "stars"
    )
    starts, stars = rules.board.start_squares, rules.board.star_squares
    usual = {starts | stars: "safe_starts_and_stars", starts: "safe_starts", stars: "safe_stars"}
    if mark == "stars" and rules.safe_squares in usual:
        return _rule(usual[rules.safe_squares])
    return _rule(f"safe_squares.{mark}", squares=Either(sorted(rules.safe_squares)))


def _kicking(rules: Options) -> Iterator[Phrase]:
    return _switches(rules, "back_kicks", "side_kicks", "home_kicks")


def _rolling(rules: Options) -> Iterator[Phrase]:
    for option in "capture_steps", "home_steps":
        if steps := getattr(rules, option):
            yield _rule(option, steps=steps)
    lucky = "six" if rules.dice == 1 else "either_six" if rules.either_six else "double_six"
    bonuses = {lucky: True, "capture": rules.capture_bonus, "home": rules.home_bonus}
    earned = Either(phrase(f"bonus.{why}") for why, is_on in bonuses.items() if is_on)
    yield _rule("extra_roll", reasons=earned)
    if rules.bank_sixes:
        yield from map(_rule, ("bank_sixes", "bank_is_lost"))
    else:
        fate = "counts" if rules.unplayable_six_rolls_again else "is_lost"
        yield _rule(f"unplayable_{lucky}_{fate}")
        if rules.third_six_forfeits:
            yield _rule(f"third_{lucky}")
    yield from _switches(rules, "third_six_returns")
    yield _rule("off_board_loss" if rules.off_board_loss else "off_board_rethrow")


def _winning(rules: Options) -> Iterator[Phrase]:
    goal = phrase("goal.one" if rules.tokens_per_player == 1 else "goal.all")
    if rules.tokens_to_win:
        goal = phrase("goal.some", tokens=rules.tokens_to_win)
    if rules.teams:
        yield _rule("teams")
    if rules.partner_tokens != "never":
        yield _rule(f"partner_tokens_{rules.partner_tokens}")
    yield _rule("team_wins" if rules.teams else "first_wins", goal=goal)
    yield from _switches(rules, "play_for_places")
    if rules.points:
        yield _rule("points", points=2 * rules.board.home)
    if rules.turn_limit:
        yield _rule("turn_limit", turns=rules.turn_limit)
        yield _rule("most_points_win" if rules.points else "nearest_wins")


def _has_stacks(rules: Options) -> bool:
    return rules.stacking and rules.tokens_per_player > 1
