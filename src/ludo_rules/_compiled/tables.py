"""A ruleset as the options and tables that compiled code reads, all asked of the core."""

from collections.abc import Callable
from itertools import product
from typing import Any, Final, TypeAlias
from weakref import WeakKeyDictionary

import numpy as np

from ludo_rules import MUST_CAPTURE, YARD, Color, InvalidRulesetError, Ruleset, new_game, opponents
from ludo_rules._internal import (
    FACES,
    as_roll,
    has_long_plays,
    is_lucky,
    listed,
    own_rules,
    paths,
    score,
    tokens_needed,
)
from ludo_rules._reach import reach_under

from .records import NOBODY, NOWHERE, ON_START, PLACES, SEATS, Array, Record, record_type, roll_code

# Each has one type and shape under all rules, so that a kernel is compiled only once.
Tables: TypeAlias = dict[str, Array]

# A step spends a *count*: a die from 1 to 6, or one of these bonuses.
CAPTURE_BONUS: Final = 7
HOME_BONUS: Final = 8
WAYS: Final = 5  # A step takes a *way*: first forwards, and then up to four kicks.
_GAITS: Final = 3

# What a play has done.
CAPTURED: Final = 1
ENTERED: Final = 2
CAME_HOME: Final = 4
FINISHED: Final = 8
FULL: Final = 16  # It leaves neither of two dice unused.

# The options that are read as they are. The others shape a table, or only the opening.
_OPTIONS: Final = (
    *("blocks", "stacking", "barriers", "clear_start", "safe_pairs", "own_start_safe", "repel"),
    *("capture_first", "capturer_goes_home", "capture_to_start", "capture_steps", "home_steps"),
    *("dice", "bank_sixes", "six_counts_seven", "third_six_forfeits", "third_six_returns"),
    *("off_board_loss", "unplayable_six_rolls_again", "three_tries", "tokens_per_player"),
    *("teams", "play_for_places", "points", "turn_limit"),
)

# A record lasts as long as its ruleset, so any number of rulesets can be in use at once.
_RECORDS: Final[WeakKeyDictionary[Ruleset, Record]] = WeakKeyDictionary()


def rules_record(rules: Ruleset) -> Record:
    """Return a record with a field for each of the options and tables below."""
    if (record := _RECORDS.get(rules)) is None:
        if why := refusal(rules):
            raise InvalidRulesetError(f"{why}. Use legal_moves and apply")
        tables = board_tables(rules) | _steps(rules) | _filters(rules)
        kind = record_type(**{name: (table.dtype, table.shape) for name, table in tables.items()})
        record = _RECORDS[rules] = np.array([tuple(tables.values())], kind)[0]
    return record


def refusal(rules: Ruleset) -> str | None:
    """Say why *rules* cannot be compiled, if they cannot."""
    if not (own := own_rules(rules)):
        return None
    return f"compiled code cannot run your own filters or rules: {listed(map(repr, own))}"


def board_tables(rules: Ruleset) -> Tables:
    """Return those that describe a position. They hold with the user's own rules too."""
    return _options(rules) | _places(rules) | _meetings(rules) | _reach(rules)


def _options(rules: Ruleset) -> Tables:
    board, always = rules.board, rules.partner_tokens == "always"
    kicks, walls = paths.has_kicks(rules), rules.blocks or rules.barriers
    rolls = FACES if rules.dice == 1 else product(FACES, FACES)
    lucky = [roll for roll in rolls if is_lucky(rules, as_roll(roll))]
    numbers = {option: getattr(rules, option) for option in _OPTIONS} | {
        "arms": board.arms,
        "home": board.home - YARD,
        "track_length": board.track_length,
        "shared_home": board.shared_home,
        "tokens_needed": tokens_needed(rules),
        "has_jumps": bool(rules.jump_squares),
        # Whether other tokens have a say in which steps there are, and in who can be captured.
        "has_obstacles": walls or kicks or rules.clear_start or not rules.stacking,
        "has_shelters": walls or rules.safe_pairs or rules.repel or rules.capture_first,
        "has_long_plays": has_long_plays(rules),
        "has_token_actions": not (has_long_plays(rules) or kicks or always),
        "moves_partner": rules.partner_tokens != "never",  # A player who has finished does.
        "always_moves_partner": always,
        "lucky_rolls": sum(1 << roll_code(roll) for roll in lucky),
        "earns_roll": CAPTURED * rules.capture_bonus | CAME_HOME * rules.home_bonus,
    }
    return {name: np.int64(number or 0) for name, number in numbers.items()}


def _filters(rules: Ruleset) -> Tables:
    """Return what a play must have done to be kept, by each filter in turn, and then zeros."""
    kept = [CAPTURED if rule == MUST_CAPTURE else ENTERED for rule in dict.fromkeys(rules.filters)]
    return {"filters": np.array([FULL] * (rules.dice == 2) + kept + [0] * 3, np.int64)[:3]}


def _places(rules: Ruleset) -> Tables:
    """Return the tables that run by place."""
    board, to_go = rules.board, rules.board.steps_to_go

    def table(kind: str, entry: Callable[[int], Any], otherwise: int = 0) -> Array:
        entries = [*map(entry, board.positions)]
        return np.array(entries + [otherwise] * (PLACES - len(entries)), kind)

    return {
        "to_go": table("i2", to_go, PLACES),
        "scores": table("i2", lambda at: score(rules, at)),
        "progress": table("f8", lambda at: 1 - to_go(at) / to_go(YARD)),
        # Lower for a place that is further on, and never equal.
        "lead": table("i2", lambda at: 2 * to_go(at) + (at > board.home), 2 * PLACES),
        "is_home": table("u1", board.is_home),
        "is_on_track": table("u1", lambda at: board.square(Color.RED, at) is not None),
        "is_cell": table("u1", lambda at: board.cell(Color.RED, at) is not None),
    }


def _meetings(rules: Ruleset) -> Tables:
    """Return the tables that run by seat, and mostly by place and then by another seat."""
    board, visited = rules.board, reach_under(rules).progress
    opening, sets = new_game(board.colors, rules), 1 << np.arange(SEATS)
    cells = np.full((SEATS, PLACES), -1, "i2")
    meets = np.full((SEATS, PLACES, SEATS), NOWHERE, "u1")
    is_rival = np.zeros((SEATS, 1, SEATS), np.bool_)
    for color, other in product(board.colors, repeat=2):
        is_rival[color.seat, 0, other.seat] = other in opponents(opening, color)
        for position in board.positions:
            if (cell := board.cell(color, position)) is not None:
                cells[color.seat, position - YARD] = cell
                if (theirs := board.position(other, cell)) is not None and theirs in visited:
                    meets[color.seat, position - YARD, other.seat] = theirs - YARD
    is_safe, is_start = np.isin(cells, list(rules.safe_squares)), meets == ON_START
    shelters = is_safe | rules.own_start_safe & (np.arange(PLACES) == ON_START)
    can_hit = (meets != NOWHERE) & (~shelters[..., None] | rules.barriers & is_start)
    return {
        "opponents": (is_rival[:, 0] @ sets).astype("i8"),
        "cells": cells,
        "is_safe": is_safe.astype("u1"),
        "meets": meets,  # The other's place on that cell, or NOWHERE.
        # The same, only where a landing has consequences.
        "prey": np.where(is_rival & (rules.repel | ~is_safe[..., None]), meets, NOWHERE),
        "start_of": np.where(is_start.any(2), is_start.argmax(2), NOBODY).astype("u1"),
        "exposed": ((is_rival & can_hit) @ sets).astype("i2"),  # Who can ever capture there.
    }


def _reach(rules: Ruleset) -> Tables:
    """Return the tables that run by gait, seat and place."""
    reach = reach_under(rules)
    jumps = np.zeros((_GAITS, SEATS, PLACES), "u1")  # Where a token goes on to. 0 for no jump.
    hits = np.zeros((*jumps.shape, PLACES), "i8")  # By source: the set of rolls that land there.
    for gait, color, position in product(reach.gaits, rules.board.colors, reach.progress):
        if (beyond := reach.jump(color, position, gait)) is not None:
            jumps[gait, color.seat, position - YARD] = beyond - YARD
        for target, rolls in reach.hits(color, position, gait).items():
            hits[gait, color.seat, target - YARD, position - YARD] = rolls
    return {"jumps": jumps, "hits": hits}


def _steps(rules: Ruleset) -> Tables:
    """Return the tables that run by step: by gait, count, source and way."""
    reach, shape = reach_under(rules), (_GAITS, HOME_BONUS + 1, PLACES, WAYS)
    targets = np.zeros(shape, "u1")  # 0 where there is no such step.
    between = np.zeros(shape, "u1")  # The cell that a side kick needs empty. 0 for none.
    crossed = np.zeros((*shape, PLACES), np.bool_)  # By place: whether a wall there bars it.
    bonuses = {CAPTURE_BONUS: rules.capture_steps, HOME_BONUS: rules.home_steps}
    for gait, position, count in product(reach.gaits, reach.progress, [*FACES, *bonuses]):
        is_bonus = count in bonuses
        walk = (position, bonuses[count], paths.BONUS) if is_bonus else (position, count, gait)
        kicks = [] if is_bonus else reach.kicks(*walk)
        for way, (name, path) in enumerate([("forward", reach.forward(*walk)), *kicks]):
            step = gait, count, position - YARD, way
            for at in path:
                targets[step] = at - YARD
                # A block in a column bars only a path that ends on it.
                is_on_track = rules.board.square(Color.RED, at) is not None
                crossed[step][at - YARD] = is_on_track or rules.barriers or at == path[-1]
            if name == "side_kick" and (across := paths.crossing(rules.board, path[-2])):
                between[step] = across.between - YARD
    return {
        "ways": np.packbits(targets, -1, "little")[..., 0],  # The set of those that exist.
        "targets": targets,
        "between": between,
        "crossed": np.packbits(crossed, -1, "little"),
    }
