import json

import attrs
import pytest

import ludo_rules as ludo
from ludo_rules import formats, variants
from ludo_rules.referee import Entry, Match

from .helpers import FORMAT_2, complaint


def read(name):
    return (FORMAT_2 / name).read_bytes()


def test_a_rule_that_was_not_handed_in_is_refused_by_name():
    assert complaint(formats.ruleset_from_json, read("ruleset.json")) == (
        "extra_rules: no rule is named 'count': a program hands in its own with extra_rules="
    )


STEP = {"player": "red", "roll": 3, "token": 0, "source": 9, "target": 12}
ONLINE = Match.start(ludo.new_game(2))


@pytest.mark.parametrize(
    ("value", "version"),
    [
        (ludo.TokenMove(**STEP), 1),
        (ludo.TokenMove(**STEP, rule="back_kick"), 2),
        (ludo.TokenMove(**STEP | {"target": 58}), 2),
        (ludo.Pass(player="red", roll=(1, 2)), 2),
        (ludo.TurnChanged("orange"), 2),
        (ludo.ExtraRoll("red", ["rule"]), 2),
        (ludo.Placed("red", 0, 4, 11, "jump"), 2),
        (Entry(1, ludo.Skip(player="red"), [ludo.TurnChanged("purple")]), 2),
        (Entry(1, ludo.Skip(player="red"), [], "timeout"), 2),
        (ludo.end_game(ONLINE.state), 2),
        (attrs.evolve(ONLINE.state, notes={"a": None}), 2),
        (ludo.new_game(2, variants.GHANAIAN), 2),
        (ONLINE.resign("red"), 1),
        (ONLINE.resign("red", note="left"), 2),
        (ONLINE.end(version=0), 2),
        (Match.start(ONLINE.state, meta={"id": 1}), 2),
    ],
    ids=repr,
)
def test_a_document_is_format_2_only_if_it_needs_to_be(value, version):
    assert formats.to_dict(value)["format"] == version


def test_a_part_that_needs_format_2_says_so_and_can_be_read_alone():
    entry = json.loads(read("entries.jsonl").splitlines()[1])
    assert formats.move_from_json(entry["action"]).then
    assert (
        complaint(formats.move_from_json, entry["action"] | {"format": 1}) == "unknown key 'dice'"
    )


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("notes:3", "column 31: notes are one JSON object"),
        ('notes:{"a":}', "notes: line 1, column 6: not valid JSON"),
        ('notes:{"a":1.5}', "note 'a' holds 1.5"),
        ('notes:{"a":1} x:1', "column 45: unknown field 'x'"),
    ],
)
def test_bad_notes_in_a_position_are_refused(line, message):
    rules = ludo.Ruleset(tokens_per_player=2)
    text = f"red:y,y blue:y,y turn:red     {line}"
    assert complaint(formats.parse_position, text, rules).startswith(message)


def test_the_longest_notes_fit_a_position():
    state = attrs.evolve(ludo.new_game(6, variants.SIX), notes={"a": "x" * 2992})
    assert formats.parse_position(formats.format_position(state), state.rules) == state


@pytest.mark.parametrize(
    "value",
    [
        ludo.Ruleset(extra_rules=[ludo.Rule(str(n)) for n in range(257)]),
        ludo.Ruleset(extra_rules=[ludo.Rule("x" * 2**20)]),
        ludo.ReachedHome("red", 10**4300),
        ludo.TokenMove(**STEP | {"roll": ludo.OFF_BOARD}),
        ludo.TokenMove(**STEP, dice=(7, 3)),
        ludo.TokenMove(**STEP, then="next"),
    ],
    ids=lambda value: type(value).__name__,
)
def test_what_could_not_be_read_again_is_not_written(value):
    assert complaint(formats.to_json, value)


@pytest.mark.parametrize("indent", ["2", 2.0, 10**9])
def test_an_indent_that_would_spoil_the_json_is_refused(indent):
    assert complaint(formats.to_json, ludo.ONLINE, indent=indent).startswith("indent is a number")
    for fine in "\t", True, 20:
        assert json.loads(formats.to_json(ludo.ONLINE, indent=fine)) == formats.to_dict(ludo.ONLINE)


def test_a_text_of_millions_of_values_is_refused_before_it_is_parsed(monkeypatch):
    monkeypatch.setattr(json, "loads", lambda *args, **kwargs: pytest.fail("parsed"))
    text = '{"kind":"match","entries":[' + "[]," * 2**21 + "[]]}"
    assert complaint(Match.from_json, text).startswith("the text holds too many values")
