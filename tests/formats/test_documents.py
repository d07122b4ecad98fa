import json

import attrs
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import ludo_rules as ludo
from ludo_rules import testing, variants
from ludo_rules.formats import (
    event_from_json,
    format_position,
    move_from_json,
    parse_position,
    ruleset_from_json,
    state_from_json,
    to_dict,
    to_json,
)

from .helpers import LEADER_ONLY, complaint, is_plain, validator, without

STATE = to_dict(ludo.new_game(2))
MOVE = {"kind": "move", "player": "red", "roll": 6, "token": 0, "source": -1, "target": 0}
COLOURS = "is not a colour: choose red, green, yellow, blue, orange or purple"
POSITIONS = "is not a position: they run from -1 (yard) to 56 (home)"
ANY_POSITION = "is not a position: they run from -1 (yard) to 128 on the largest board"
STEP = without(MOVE, "kind")


@settings(max_examples=40)
@given(testing.states(testing.rulesets(), over=None), st.data())
def test_every_value_comes_back_as_it_was_and_fits_the_schema(state, data):
    moves = ludo.legal_moves(state, data.draw(testing.rolls(dice=state.rules.dice)))[-4:]
    assert parse_position(format_position(state), state.rules) == state
    values = [
        ("ruleset", ruleset_from_json, state.rules),
        ("state", state_from_json, state),
        *(("move", move_from_json, move) for move in moves),
        *(("event", event_from_json, e) for m in moves[:1] for e in ludo.events_for(state, m)),
    ]
    for kind, read, value in values:
        document = to_dict(value)
        assert is_plain(document)
        assert json.loads(to_json(value)) == document
        assert read(document) == read(to_json(value)) == value
        validator(kind).validate(document)


def test_a_ruleset_names_every_option_so_that_a_client_needs_no_defaults():
    assert list(to_dict(ludo.ONLINE)) == ["format", "kind", *attrs.fields_dict(ludo.Ruleset)]
    assert to_dict(ludo.Ruleset(dice=2)) == to_dict(ludo.ONLINE) | {"format": 2, "dice": 2}


def test_json_is_one_line_of_ascii_unless_indented():
    rules = ludo.Ruleset(filters=[ludo.MoveFilter("ɔ", LEADER_ONLY.keep)])
    assert to_json(rules).count('"filters": ["\\u0254"]') == 1
    assert to_json(ludo.Skip(player="red"), indent=1) == (
        '{\n "format": 2,\n "kind": "skip",\n "player": "red"\n}'
    )


def test_a_missing_option_takes_its_default():
    assert ruleset_from_json({}) == ludo.ONLINE
    assert ruleset_from_json({"blocks": True}) == ludo.Ruleset(blocks=True)
    assert state_from_json(STATE | {"rules": {}}) == ludo.new_game(2)


def test_a_state_needs_only_its_tokens_turn_and_rules():
    brief = without(STATE, "format", "kind", "sixes", "tries", "finished", "resigned")
    assert state_from_json(brief) == ludo.new_game(2)
    for key in "tokens", "turn", "rules":
        assert complaint(state_from_json, without(STATE, key)) == f"'{key}' is missing"


def test_the_counters_of_a_state_are_kept():
    state = attrs.evolve(ludo.new_game(2, ludo.Ruleset(three_tries=True)), sixes=1, tries=2)
    assert state_from_json(to_json(state)) == state


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (
            {"format": 3, "dice": 2},
            "format: 3 is newer than this release reads (2): upgrade ludo-rules",
        ),
        ({"format": 0}, "format: expected a whole number from 1 up, not 0"),
        ({"format": True}, "format: expected a whole number from 1 up, not True"),
        ({"format": "1"}, "format: expected a whole number from 1 up, not '1'"),
        ({"kind": "ruleset"}, "kind: expected 'state', not 'ruleset'"),
        ({"kind": []}, "kind: expected 'state', not []"),
        ({"Turn": "red"}, "unknown key 'Turn' (did you mean 'turn'?)"),
        ({"is_over": True}, "unknown key 'is_over'"),
        ({7: 7}, "unknown key 7"),
        ({"turn": 0}, f"turn: 0 {COLOURS}"),
        ({"turn": "blue"}, "turn: blue is not in this game"),
        ({"tokens": []}, "tokens: expected a JSON object, not []"),
        ({"tokens": {"pink": []}}, f"tokens: 'pink' {COLOURS}"),
        ({"tokens": {"red": "0000"}}, "tokens: red: expected a list, not '0000'"),
        ({"tokens": {"red": [57]}}, f"tokens: red: 57 {POSITIONS}"),
        ({"tokens": {"red": [-2]}}, f"tokens: red: -2 {POSITIONS}"),
        ({"tokens": {"red": [2.5]}}, f"tokens: red: 2.5 {POSITIONS}"),
        ({"tokens": {"red": [0] * 257}}, "tokens: red: too long: 257 items, and the limit is 256"),
        (
            {"tokens": {"red": [1] * 4, "yellow": [27] * 4}},
            "red and yellow share square 1, which is not safe",
        ),
        ({"sixes": True}, "sixes must be 0, 1 or 2, not True"),
        ({"tries": None}, "tries must be 0, 1 or 2, not None"),
        ({"finished": None}, "finished: expected a list, not None"),
        ({"resigned": [1]}, f"resigned: 1 {COLOURS}"),
        ({"rules": "ludu"}, "rules: expected a JSON object, not 'ludu'"),
        ({"rules": {"kind": "state"}}, "rules: kind: expected 'ruleset', not 'state'"),
        ({"rules": {"block": True}}, "rules: unknown key 'block' (did you mean 'blocks'?)"),
        ({"rules": {"blocks": "no"}}, "rules: blocks must be True or False, not 'no'"),
        ({"rules": {"filters": [3]}}, "rules: filters: expected the name of a filter, not 3"),
    ],
)
def test_a_bad_state_is_refused_by_field_and_cause(change, message):
    assert complaint(state_from_json, STATE | change) == message


def test_a_list_may_hold_256_items():
    rules = ludo.Ruleset(filters=[ludo.MoveFilter(str(n), LEADER_ONLY.keep) for n in range(256)])
    assert ruleset_from_json(to_json(rules), filters=rules.filters) == rules


@pytest.mark.parametrize(
    ("move", "message"),
    [
        (without(MOVE, "kind"), "'kind' is missing: expected 'move' or 'pass'"),
        (without(MOVE, "target"), "'target' is missing"),
        (MOVE | {"kind": "resign"}, "kind: expected 'move' or 'pass', not 'resign'"),
        (MOVE | {"kind": "pass"}, "unknown key 'token'"),
        (MOVE | {"player": "Red"}, f"player: 'Red' {COLOURS}"),
        (MOVE | {"roll": 0}, "roll: expected a whole number from 1 to 20, not 0"),
        (MOVE | {"roll": 21}, "roll: expected a whole number from 1 to 20, not 21"),
        (MOVE | {"roll": "6"}, "roll: expected a whole number from 1 to 20, not '6'"),
        (MOVE | {"token": -1}, "token: expected a whole number from 0 up, not -1"),
        (MOVE | {"source": 129}, f"source: 129 {ANY_POSITION}"),
        (MOVE | {"target": None}, f"target: None {ANY_POSITION}"),
    ],
)
def test_a_bad_move_is_refused_by_field_and_cause(move, message):
    assert complaint(move_from_json, move) == message


def test_an_event_with_an_unknown_reason_is_refused():
    assert complaint(event_from_json, {"kind": "passed", "player": "red", "reason": "six"}) == (
        "reason: expected 'no_move', 'third_six', 'off_board', 'skipped' or 'banked', not 'six'"
    )


def test_a_move_of_numpy_integers_is_written_as_plain_numbers():
    move = ludo.TokenMove(player="red", roll=np.int8(6), token=np.int64(0), source=-1, target=0)
    assert to_json(move) == json.dumps({"format": 2} | MOVE)


def test_what_could_not_be_read_is_not_written():
    assert complaint(to_json, ludo.Pass(player="pink", roll=1)) == f"player: 'pink' {COLOURS}"
    assert complaint(to_json, {"a": 1}) == (
        "{'a': 1} has no JSON form: "
        "give a ruleset, state, action, event, refusal, log entry or match"
    )


def test_a_filter_is_stored_by_name_and_handed_back_in():
    state = ludo.new_game(
        2, ludo.Ruleset(filters=[ludo.MUST_ENTER, LEADER_ONLY, ludo.MUST_CAPTURE])
    )
    assert to_dict(state)["rules"]["filters"] == ["must_enter", "leader_only", "must_capture"]
    assert state_from_json(to_json(state), filters=iter([LEADER_ONLY])) == state
    assert ruleset_from_json(to_json(state.rules), filters=state.rules.filters) == state.rules
    assert ruleset_from_json({}, filters=[LEADER_ONLY]) == ludo.ONLINE


@pytest.mark.parametrize(
    ("name", "filters", "message"),
    [
        (
            "os.getcwd",
            [],
            "filters: no filter is named 'os.getcwd': a program hands in its own with filters=",
        ),
        (
            "must-enter",
            [],
            "filters: no filter is named 'must-enter' (did you mean 'must_enter'?): "
            "a program hands in its own with filters=",
        ),
        ("x", None, "filters= takes a list of MoveFilters, not None"),
        ("x", "x", "filters= takes a list of MoveFilters, not 'x'"),
        ("x", ["x"], "filters= holds 'x', which is not a MoveFilter"),
        (
            "x",
            [ludo.MoveFilter("x", min), ludo.MoveFilter("x", max)],
            "filters= holds two filters named 'x'",
        ),
    ],
)
def test_a_filter_that_was_not_handed_in_is_refused(name, filters, message):
    assert complaint(ruleset_from_json, {"filters": [name]}, filters=filters) == message


def test_a_placing_needs_a_reason():
    document = to_dict(ludo.Placed("red", 0, 4, 11, "jump")) | {"reason": ""}
    assert complaint(event_from_json, document) == "reason: expected the name of a rule, not ''"


def test_a_rule_that_was_not_handed_in_is_refused_by_name():
    assert complaint(ruleset_from_json, {"extra_rules": ["count"]}) == (
        "extra_rules: no rule is named 'count': a program hands in its own with extra_rules="
    )


@pytest.mark.parametrize(
    "value",
    [
        ludo.Ruleset(extra_rules=[ludo.Rule("x" * 2**20)]),
        ludo.ReachedHome("red", 10**4300),
        ludo.TokenMove(**STEP | {"roll": ludo.OFF_BOARD}),
        ludo.TokenMove(**STEP, dice=(7, 3)),
        ludo.TokenMove(**STEP, then="next"),
    ],
    ids=lambda value: type(value).__name__,
)
def test_a_value_past_what_readers_take_is_not_written(value):
    assert complaint(to_json, value)


@pytest.mark.parametrize("indent", ["2", 2.0, 10**9])
def test_an_indent_that_would_spoil_the_json_is_refused(indent):
    assert complaint(to_json, ludo.ONLINE, indent=indent).startswith("indent is a number")
    for fine in "\t", True, 20:
        assert json.loads(to_json(ludo.ONLINE, indent=fine)) == to_dict(ludo.ONLINE)


def test_the_standard_eight_safe_squares_stay_eight_on_another_board_if_they_were_meant_so():
    rules = ludo.Ruleset(board=ludo.SIX_ARMS, safe_squares=[0, 8, 13, 21, 26, 34, 39, 47])
    assert len(rules.safe_squares) == 8
    assert ruleset_from_json(to_json(rules)) == rules
    state = ludo.new_game(6, rules)
    assert parse_position(format_position(state, with_rules=True), None) == state
    assert "exact_squares" not in to_dict(variants.SIX) | to_dict(ludo.ONLINE)


def test_a_state_remembers_all_that_the_longer_games_need():
    tokens = {"red": [3, 9, -1, -1], "green": [51, -1, -1, -1], "yellow": [34, -1, -1, -1]}
    remembered = {"last_moved": ("red", 1), "later_arrivals": {"red": "yellow"}, "sixes": 1}
    spanish = ludo.State(tokens=tokens, turn="red", rules=variants.SPANISH, **remembered)
    assert to_dict(spanish)["last_moved"] == {"color": "red", "token": 1}
    assert to_dict(spanish)["later_arrivals"] == {"red": "yellow"}
    assert format_position(spanish).endswith(" sixes:1 last_moved:red,1 later_arrivals:red,yellow")
    tie = ludo.end_game(ludo.skip_turn(ludo.new_game(2, variants.POINTS)))
    assert (to_dict(tie)["turns"], to_dict(tie)["tied"]) == ({"red": 1, "yellow": 0}, True)
    assert format_position(tie).endswith(" final_ranking:red,yellow tied:yes turns:1,0")
    for state in spanish, tie:
        validator("state").validate(to_dict(state))
        assert state_from_json(to_json(state)) == state
        assert parse_position(format_position(state), state.rules) == state


def test_a_step_says_its_colour_and_the_throw_only_where_they_differ():
    later = ludo.TokenMove(**STEP | {"roll": 20}, color="yellow")
    move = ludo.TokenMove(**STEP, thrown=3, then=ludo.TokenMove(**STEP, then=later))
    last = STEP | {"roll": 20, "color": "yellow"}
    assert to_dict(move) == {"format": 2, **MOVE, "thrown": 3, "then": STEP | {"then": last}}
    assert move_from_json(to_json(move)) == move
    validator("move").validate(to_dict(move))


def test_a_play_too_long_to_nest_is_neither_written_nor_read():
    move, circle = None, dict(MOVE)
    circle["then"] = circle
    for _ in range(12):
        move = ludo.TokenMove(**STEP, then=move)
    assert move_from_json(to_json(move)) == move
    assert complaint(to_json, ludo.TokenMove(**STEP, then=move)).endswith("at most 12 steps")
    assert complaint(move_from_json, circle).endswith("at most 12 steps")


def test_json_has_one_kind_of_number():
    rules = attrs.evolve(variants.GERMAN, dice=2, jump_squares=[], safe_squares=[3])
    state = attrs.evolve(ludo.new_game(2, rules), notes={"deep": ((((1,),),),)})
    move = ludo.legal_moves(state, (6, 3))[0]
    values = [(state_from_json, state), (move_from_json, move)]
    for read, value in [*values, *((event_from_json, e) for e in ludo.events_for(state, move))]:
        floats = json.loads(to_json(value), parse_int=float)
        assert to_json(read(floats)) == to_json(read(json.dumps(floats))) == to_json(value)
    assert complaint(move_from_json, MOVE | {"token": 1e300}).endswith("not 1e+300")


def test_a_refusal_has_a_json_form_for_clients():
    with pytest.raises(ludo.IllegalMoveError) as caught:
        ludo.find_move(ludo.new_game(2), 5, 2)
    document = to_dict(caught.value)
    assert is_plain(document)
    validator("refusal").validate(document)
    assert (document["kind"], document["reason"]) == ("refusal", "needs_entry_roll")
    assert (document["message"], document["details"]) == (str(caught.value), caught.value.details)
    assert json.loads(to_json(caught.value)) == document
