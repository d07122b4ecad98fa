import copy
import json
import pickle
import subprocess
import sys
from itertools import count, islice

import attrs
import pytest

import ludo_rules as ludo
from ludo_rules import _json, variants
from ludo_rules.formats import to_dict
from ludo_rules.referee import DieRoll, Entry, Match, _log, _match

from ..formats.helpers import complaint, keep_last, without
from .helpers import at, choosing, refusal

FULL = "the log is full at {:,} entries: only resigning can end this match"


def stalled(match, version):
    while match.version < version:
        match = match.skip(match.state.turn, version=None)
    return match


def test_a_full_log_still_ends_and_loads(monkeypatch):
    assert _log.LAST_TURN == 99_990
    monkeypatch.setattr(_log, "LAST_TURN", 1_000)  # The real one takes seconds to reach.
    match = stalled(Match.start(choosing().state), 999).roll("red", 6, version=None)
    assert refusal(match.skip, "red", version=None) == ("log_full", FULL.format(1_000))
    match = match.move("red", 0, version=None)
    assert refusal(match.roll, "red", 1, version=None) == ("log_full", FULL.format(1_001))
    assert refusal(match.roll, "green", 1, version=None)[0] == "not_your_turn"
    one_more = [*match.since(0), Entry(1_002, ludo.Skip(player="red"), ())]
    assert complaint(Match.replay, match.initial_state, one_more) == (
        f"entry 1002: log_full: {FULL.format(1_001)}"
    )
    match = match.resign("red", version=None).resign("green", version=None)
    assert match.state.winner == "yellow"
    assert Match.from_json(match.to_json()) == match


def test_too_long_a_log_is_refused_before_any_entry_is_read():
    record = to_dict(choosing())
    state = choosing().state
    assert complaint(Match.replay, state, [None] * 100_001) == (
        "the log is too long: 100,001 entries, and the limit is 100,000"
    )
    assert complaint(Match.from_json, record | {"entries": [None] * 100_001}) == (
        "entries: too long: 100,001 items, and the limit is 100,000"
    )
    assert complaint(Match.from_json, record | {"entries": [None] * 100_000}).startswith("entry 1:")


def test_a_record_may_take_32_mebibytes():
    assert complaint(Match.from_json, b" " * (2**25 + 1)) == (
        "the text is too long: 33,554,433 bytes, and the limit is 33,554,432"
    )


def test_a_match_that_could_not_be_loaded_does_not_start():
    rules = ludo.Ruleset(filters=[ludo.MoveFilter("x" * 2**20, keep_last)])
    assert complaint(Match.start, ludo.new_game(2, rules)).startswith(
        "this match could not be loaded again: the text is too long"
    )


def test_nothing_recurses_down_the_log():
    length = 3 * sys.getrecursionlimit()
    match, twin = stalled(choosing(), length), stalled(choosing(), length)
    assert match == twin == pickle.loads(pickle.dumps(match)) == copy.deepcopy(match)
    assert hash(match) == hash(twin)
    assert len(match.since(0)) == length
    assert len(repr(match)) < 200
    assert len(repr(attrs.asdict(match))) < len(repr(attrs.asdict(match.at(0)))) + 20


FREEING = """
import threading
import ludo_rules as ludo
from ludo_rules.formats import to_dict
from ludo_rules.referee import Match

def play():
    match = Match.start(ludo.new_game())
    for _ in range(30_000):
        match = match.skip(match.state.turn, version=None)
    del match
    print("freed")

threading.stack_size(2**20)
threading.Thread(target=play).start()
"""


def test_a_long_log_is_freed_on_a_small_stack():
    assert subprocess.check_output([sys.executable, "-c", FREEING], text=True) == "freed\n"


@pytest.mark.slow
def test_amendments_fill_a_log_before_it_could_not_be_read_and_the_game_goes_on():
    match, keys = choosing(), (f"{n:x}" for n in count())
    with pytest.raises(ludo.IllegalMoveError, match="the log is full"):  # noqa: PT012
        while True:
            notes = dict.fromkeys(islice(keys, 290), 0)  # As many new keys as a state can hold.
            match = match.amend(attrs.evolve(match.state, notes=notes), version=None)
    match = match.roll("red", 3, version=None).move("red", 0, version=None)
    assert Match.from_json(match.to_json()) == match


def test_an_amendment_that_does_not_fit_is_refused_and_the_game_goes_on(monkeypatch):
    monkeypatch.setattr(_log, "MAX_EXTRA", 1_500)
    match = choosing().amend(choosing().state, version=1)
    assert refusal(match.amend, match.state, version=2)[0] == "log_full"
    assert match.roll("red", 3, version=2).moves


def test_the_further_steps_of_long_plays_count_towards_a_full_log(monkeypatch):
    monkeypatch.setattr(_log, "MAX_EXTRA", 100)
    match = at("red:1,9,y,y yellow:y,y,y,y turn:red sixes:2", variants.BANKED)
    match = match.roll("red", 3, version=0).move("red", 0, version=1)
    assert refusal(match.roll, "yellow", 3, version=2)[0] == "log_full"


def test_plays_beyond_the_usual_number_fill_a_log_so_that_any_record_loads_in_seconds(monkeypatch):
    # Four tokens play 6, 6 and 3, in any of three orders: 3 * 4**3 plays, or 160 beyond 32.
    monkeypatch.setattr(_log, "MAX_PLAYS", 2 * 160 - 1)
    first = at("red:1,2,3,4 yellow:y,y,y,y turn:red sixes:2", variants.BANKED)
    match = first.roll("red", 3, version=0).move("red", 0, version=1).amend(first.state, version=2)
    match = match.roll("red", 3, version=3).move("red", 0, version=4)
    assert refusal(match.amend, first.state, version=5) == ("log_full", FULL.format(5))
    assert Match.from_json(match.resign("red").to_json()).state.winner == "yellow"
    one_more = [*match.since(0), Entry(6, DieRoll(player="yellow", roll=1), ())]
    assert complaint(Match.replay, first.state, one_more) == f"entry 6: log_full: {FULL.format(5)}"


def test_plays_that_a_filter_removes_fill_a_log_too(monkeypatch):
    monkeypatch.setattr(_log, "MAX_PLAYS", 159)
    rules = attrs.evolve(variants.BANKED, filters=[ludo.MoveFilter("last", keep_last)])
    match = at("red:1,2,3,4 yellow:y,y,y,y turn:red sixes:2", rules).roll("red", 3, version=0)
    assert len(match.moves) == 192 // 4
    match = match.move("red", 3, version=1)
    assert refusal(match.roll, "yellow", 1, version=2) == ("log_full", FULL.format(2))


def test_the_limits_of_a_log_keep_any_record_within_those_of_the_reader():
    step = {"player": "purple", "roll": 6, "token": 3, "source": 120, "target": 126}
    step |= {"rule": "side_kick"}
    play = ludo.TokenMove(**step, dice=(6, 6), then=ludo.TokenMove(**step))
    pair = [
        Entry(100_000, DieRoll(player="purple", roll=(6, 6), given=True), ()),
        Entry(100_000, play, (), checksum="0" * 8),
    ]
    usual = json.dumps([without(to_dict(entry), "format", "kind", "events") for entry in pair])
    pairs, extra = _log.MAX_ENTRIES // 2, _log.MAX_EXTRA + _match.MAX_META
    # An amendment is charged a fixed sum, and its state takes less than four times that.
    assert len(usual) * pairs + 4 * extra + 2 * _json.MAX_SIZE < _json.LARGEST_RECORD
    assert sum(map(usual.count, ",[{")) * pairs + extra < _json.MAX_VALUES
    assert sum(map(usual[1:].count, "[{")) * pairs + extra * 4 / len("[[[[]]]], ") < (
        _json.MAX_CONTAINERS
    )
    assert extra / len('"ab": 0, ') < _json.MAX_KEYS
