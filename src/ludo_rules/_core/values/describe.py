"""A ruleset as phrases, in the order in which a new player meets its rules."""

from collections.abc import Iterator

from ..wording import Either, HouseRule, Phrase, phrase
from .board import SPANISH_BOARD, STANDARD_BOARD
from .options import Options, entry_rolls


def describe(rules: Options) -> Iterator[Phrase | HouseRule]:
    """Yield every rule in force."""
    yield from filter(None, _rule_sheet(rules))
    for kind, plugins in ("filter", rules.filters), ("extra_rule", rules.extra_rules):
        for rule in plugins:
            yield HouseRule(rule.name, rule.description or phrase(f"rule.{kind}", name=rule.name))


def _rule(key: str, is_in_force: object = True, /, **fields: object) -> Phrase | None:
    return phrase(f"rule.{key}", **fields) if is_in_force else None


def _rule_sheet(rules: Options) -> Iterator[Phrase | None]:
    board, each, out = rules.board, rules.tokens_per_player, rules.tokens_out
    sizes = {"arms": board.arms, "squares": board.track_length, "cells": board.column_length}
    yield _rule("board", board != STANDARD_BOARD, **sizes)
    yield _rule("full_lap", board.full_lap)
    yield _rule("early_turn", board.early_turn, steps=board.entry)
    yield _rule("one_token_out" if out else "one_token", each == 1)
    yield _rule("tokens_out" if out else "tokens", each > 1 and out in (0, each), tokens=each)
    yield _rule("some_tokens_out", 0 < out < each, tokens=each, out=out, waiting=each - out)
    if out < each or not rules.capture_to_start or rules.third_six_returns or rules.extra_rules:
        # Otherwise no token is ever in a yard.
        usual = "one_to_start" if rules.one_to_start else "six_to_start"
        yield _rule(usual, rules.entry_roll == 6)
        yield _rule("entry_roll", rules.entry_roll != 6, rolls=Either(entry_rolls(rules)))
    yield _rule("three_tries", rules.three_tries)
    yield _rule("clear_start", rules.clear_start)

    has_stacks = rules.stacking and each > 1
    yield _rule("moving_anticlockwise" if board == SPANISH_BOARD else "moving")
    yield _rule("six_counts_seven", rules.six_counts_seven)
    yield from (_rule(key, rules.dice == 2) for key in ("two_dice", "both_dice"))
    yield _rule("bounce_back" if rules.bounce_back else "exact_number", board.shared_home)
    yield _rule("column_is_home", not board.shared_home)
    yield _rule("no_stacking", not rules.stacking)
    yield _rule("blocks", rules.blocks and has_stacks)
    for key in "two_to_a_cell", "barriers", "opening_barriers":
        yield _rule(key, rules.barriers)
    jumps = Either(sorted(rules.jump_squares))
    yield _rule("jump_squares.stars", jumps, squares=jumps)
    yield _rule("capture_first", rules.capture_first)

    pairs = "safe_pairs_but_on_start" if rules.own_start_safe else "safe_pairs"
    spares_stacks = rules.safe_pairs or rules.blocks or rules.barriers or rules.capturer_goes_home
    yield _rule("capture_to_start" if rules.capture_to_start else "capturing")
    yield _safe_squares(rules)
    yield _rule("own_start_safe", rules.own_start_safe)
    yield _rule(pairs, has_stacks and rules.safe_pairs)
    yield _rule("stacks_are_captured", has_stacks and not spares_stacks)
    yield _rule("repel", rules.repel)
    yield _rule("capturer_goes_home", rules.capturer_goes_home)
    yield _rule("passing_over", rules.capturer_goes_home and rules.dice == 2)
    yield _rule("entering_captures", rules.barriers)
    yield from (_rule(k, getattr(rules, k)) for k in ("back_kicks", "side_kicks", "home_kicks"))

    lucky = "six" if rules.dice == 1 else "either_six" if rules.either_six else "double_six"
    earns = {lucky: True, "capture": rules.capture_bonus, "home": rules.home_bonus}
    fate = "counts" if rules.unplayable_six_rolls_again else "is_lost"
    yield _rule("capture_steps", rules.capture_steps, steps=rules.capture_steps)
    yield _rule("home_steps", rules.home_steps, steps=rules.home_steps)
    yield _rule("extra_roll", reasons=Either(phrase(f"bonus.{why}") for why in earns if earns[why]))
    yield _rule("bank_sixes" if rules.bank_sixes else f"unplayable_{lucky}_{fate}")
    yield _rule("bank_is_lost" if rules.bank_sixes else f"third_{lucky}", rules.third_six_forfeits)
    yield _rule("third_six_returns", rules.third_six_returns)
    yield _rule("off_board_loss" if rules.off_board_loss else "off_board_rethrow")

    some = rules.tokens_to_win and phrase("goal.some", tokens=rules.tokens_to_win)
    goal = some or phrase("goal.one" if each == 1 else "goal.all")
    yield _rule("teams", rules.teams)
    yield _rule(f"partner_tokens_{rules.partner_tokens}", rules.partner_tokens != "never")
    yield _rule("team_wins" if rules.teams else "first_wins", goal=goal)
    yield _rule("play_for_places", rules.play_for_places)
    yield _rule("points", rules.points, points=2 * board.home)
    yield _rule("turn_limit", rules.turn_limit, turns=rules.turn_limit)
    yield _rule("most_points_win" if rules.points else "nearest_wins", rules.turn_limit)


def _safe_squares(rules: Options) -> Phrase | None:
    """Name the safe squares by the mark that the picture gives them."""
    board, safe = rules.board, rules.safe_squares
    if not safe:
        return _rule("nowhere_else_safe" if rules.own_start_safe else "nowhere_safe")
    mark = "circles" if board == SPANISH_BOARD else "globes" if rules.jump_squares else "stars"
    starts, stars = board.start_squares, board.star_squares
    usual = {starts | stars: "safe_starts_and_stars", starts: "safe_starts", stars: "safe_stars"}
    if mark == "stars" and safe in usual:
        return _rule(usual[safe])
    return _rule(f"safe_squares.{mark}", squares=Either(sorted(safe)))
