"""Documents that are within the limit on size, but would take far more memory than any match."""

import json

import pytest

import ludo_rules as ludo
from ludo_rules import _json, variants
from ludo_rules.referee import Match

from .helpers import complaint


@pytest.mark.slow
@pytest.mark.parametrize(
    ("items", "excess"),
    [
        (["[]"] * 1_700_000, "values: the limit is 3,200,000"),
        (["[" * 10 + "]" * 10] * 100_001, "lists and objects: the limit is 1,000,000"),
        ([f'{{"{n}" :0}}' for n in range(200_001)], "different keys: the limit is 200,000"),
    ],
    ids=["values", "lists", "keys"],
)
def test_a_crowded_record_is_refused_before_it_is_parsed(items, excess, monkeypatch):
    monkeypatch.setattr(_json, "json", None)
    record = f'{{"kind": "match", "entries": [{",".join(items)}]}}'
    assert complaint(Match.from_json, record) == f"the text holds too many {excess}"


@pytest.mark.slow
def test_notes_that_look_like_keys_are_no_keys():
    notes = [f'"{n}": [{{"{n}": 0}}]' for n in range(201_000)]
    assert _json.parsed(json.dumps(notes), _json.LARGEST_RECORD) == notes


@pytest.mark.parametrize("rules", [ludo.ONLINE, variants.NIGERIAN])
def test_the_longest_log_has_room_for_its_events(rules):
    match, dice = Match.start(ludo.new_game(4, rules)), ludo.Dice(1)
    while not match.state.is_over:
        if match.moves:
            match = match.play(match.moves[0], version=None)
        else:
            match = match.roll(match.state.turn, dice.throw(rules), version=None)
    log = "".join(entry.to_json() for entry in match.since(0))
    assert sum(map(log.count, "[{")) / match.version * 100_000 < _json.MAX_CONTAINERS
