"""A program written against 0.1.0 must not notice anything that came later."""

import hashlib
import json
from importlib.resources import files
from pathlib import Path

import attrs
import pytest
from hypothesis import given
from jsonschema import Draft202012Validator

import ludo_rules as ludo
from ludo_rules import Color, batch, formats, testing
from ludo_rules.view import Grid

from . import games

FORMAT_1 = Path(__file__).parents[1] / "data" / "format-1"
DIGESTS = json.loads((FORMAT_1 / "digests.json").read_text())
SCHEMA = (files(formats) / "schemas" / "format-1.json").read_text()
FOUR = ["red", "green", "yellow", "blue"]
EVENTS = {"moved", "captured", "reached_home", "passed", "extra_roll", "turn_changed"} | {
    *("finished", "resigned", "withdrawn", "game_over")
}
OPTIONS = list(json.loads((FORMAT_1 / "ruleset.json").read_text()))[2:]


def test_looping_over_color_gives_the_standard_four():
    assert (list(Color), len(Color), list(reversed(Color))) == (FOUR, 4, FOUR[::-1])
    assert list(ludo.new_game(list(Color)).players) == list(ludo.new_game(4).players) == FOUR


def test_the_presets_are_a_menu_of_two_games_for_one_die_and_a_grid():
    assert list(ludo.PRESETS) == ["online", "ludu"]
    for rules in ludo.PRESETS.values():
        assert len(Grid().tiles(rules)) == 15 * 15
        assert len(ludo.legal_moves(ludo.new_game(4, rules), 6)) == 4


def test_the_constants_describe_the_standard_board():
    assert (ludo.YARD, ludo.HOME, batch.PASS, Grid.SIZE) == (-1, 56, 4, 15)
    assert [ludo.square("blue", at) for at in (-1, 0, 13, 50, 51)] == [None, 39, 0, 37, None]
    assert [Grid().cell("red", at) for at in (0, 51, 56)] == [(6, 1), (7, 1), (7, 6)]


@given(testing.rulesets(), testing.states(over=None), testing.rolls())
def test_the_strategies_draw_nothing_new(rules, state, roll):
    for drawn in rules, state.rules:
        assert drawn == ludo.Ruleset(**{name: getattr(drawn, name) for name in OPTIONS})
    assert set(state.players) <= set(FOUR)
    assert formats.to_dict(state)["format"] == 1
    assert roll in (1, 2, 3, 4, 5, 6, ludo.OFF_BOARD)


@pytest.mark.parametrize("name", games.TABLES)
@pytest.mark.parametrize("kind", [games.documents, games.choices, games.observations])
def test_a_game_that_uses_nothing_new_is_the_same_to_the_byte(kind, name):
    assert games.digest(kind(name)) == DIGESTS[kind.__name__][name]


def test_the_format_1_schema_never_changes():
    assert (
        hashlib.sha256(SCHEMA.encode()).hexdigest()
        == "155049c8fdcd0a0e71608ed9981a1dd2bace995a001e2274a8934ce5dabd20cc"
    )


def test_such_a_game_fits_the_format_1_schema_and_has_no_new_event():
    validator, kinds = Draft202012Validator(json.loads(SCHEMA)), set()
    for text in games.documents("places"):
        if text.startswith("{"):
            validator.validate(document := json.loads(text))
            kinds |= {event["kind"] for event in document.get("events", ())}
    assert kinds == EVENTS


def test_a_subclass_of_dice_decides_the_rolls():
    class Loaded(ludo.Dice):
        def __init__(self):
            pass

        def roll(self):
            return 6

    from ludo_rules.referee import Match, Request

    match = Match.start(ludo.new_game(2)).handle(Request("roll", 0), player="red", dice=Loaded())
    assert match.since(0)[0].action.roll == 6


def test_values_go_through_asdict_and_isinstance():
    move = ludo.legal_moves(ludo.new_game(), 6)[0]
    assert ludo.Ruleset(**attrs.asdict(ludo.LUDU)) == ludo.LUDU
    assert ludo.TokenMove(**json.loads(json.dumps(attrs.asdict(move)))) == move
    assert [isinstance(value, ludo.Roll) for value in (3, ludo.OFF_BOARD, "3")] == [1, 1, 0]
