import copy
import pickle
import subprocess
import sys

import attrs

import ludo_rules as ludo
from ludo_rules.formats import to_dict
from ludo_rules.referee import Entry, Match, _progress

from ..formats.helpers import complaint, keep_last
from .helpers import choosing, refusal

FULL = "the log is full at {:,} entries: only resigning can end this match"


def stalled(match, version):
    while match.version < version:
        match = match.skip(match.state.turn, version=None)
    return match


def test_a_full_log_still_ends_and_loads(monkeypatch):
    assert _progress.LAST_TURN == 99_990
    monkeypatch.setattr(_progress, "LAST_TURN", 1_000)  # The real one takes seconds to reach.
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


def test_the_longest_entry_fits_the_limit_a_hundred_thousand_times():
    move = ludo.TokenMove(player="yellow", roll=6, token=3, source=50, target=56)
    assert len(Entry(100_000, move, ()).to_json()) * 100_000 < 2**25 - 2**20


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
    assert len(repr(attrs.asdict(match))) < 2000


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
