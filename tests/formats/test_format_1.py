"""Files written by the first release. They must load for good: never edit or regenerate them."""

import json

import attrs

import ludo_rules as ludo
from ludo_rules import formats
from ludo_rules.referee import Entry, Match, verify_dice

from .helpers import FORMAT_1

RULES = attrs.evolve(ludo.LUDU, safe_squares=[0, 26], tokens_to_win=2, filters=[ludo.MUST_CAPTURE])
STATE = ludo.State(
    tokens={"red": [54, 10, -1, 56], "green": [-1] * 4, "yellow": [56] * 4, "blue": [0, 0, 3, -1]},
    turn="blue",
    sixes=1,
    finished=["yellow"],
    resigned=["green"],
    rules=ludo.Ruleset(play_for_places=True),
)


def read(name):
    return (FORMAT_1 / name).read_bytes()


def holds(now, then):
    """Tell whether a document of today says all that an old one did. It may have new keys."""
    if isinstance(then, dict):
        return all(key in now and holds(now[key], value) for key, value in then.items())
    return now == then


def test_a_ruleset_loads():
    assert formats.ruleset_from_json(read("ruleset.json")) == RULES
    assert holds(formats.to_dict(RULES), json.loads(read("ruleset.json")))


def test_a_state_loads():
    assert formats.state_from_json(read("state.json")) == STATE
    assert holds(formats.to_dict(STATE), json.loads(read("state.json")))


def test_a_position_loads():
    assert formats.parse_position(read("position.txt"), STATE.rules) == STATE


def test_moves_load():
    assert list(map(formats.move_from_json, read("moves.jsonl").splitlines())) == [
        ludo.TokenMove(player="red", roll=6, token=2, source=-1, target=0),
        ludo.Pass(player="blue", roll=ludo.OFF_BOARD),
    ]


def test_a_match_loads_and_its_dice_verify():
    match = Match.from_json(read("match.json"))
    assert match.state.tokens == {"red": (56, 56), "green": (-1, -1), "yellow": (-1, 53)}
    assert (match.version, match.state.ranking) == (16, ("red", "yellow", "green"))
    assert match.seeds == {"red": "ama 29", "yellow": "Kɔfi"}
    assert verify_dice(match, bytes(range(32)).hex()) == 7
    assert holds(formats.to_dict(match), json.loads(read("match.json")))


def test_entries_with_every_action_and_event_load_and_replay():
    match, lines = Match.from_json(read("match.json")), read("entries.jsonl").splitlines()
    entries = list(map(Entry.from_json, lines))
    assert len({type(entry.action) for entry in entries}) == 5
    assert len({event.kind for entry in entries for event in entry.events}) == 10
    assert [entry.to_json().encode() for entry in entries] == lines
    assert Match.replay(match.initial_state, lines).state == match.state
