import attrs
import pytest
from hypothesis import given, settings

import ludo_rules as ludo
from ludo_rules import testing, variants
from ludo_rules.formats import format_position, parse_position

from .helpers import COUNT, complaint

LINE = "red:54,10,yard,home blue:0,3,3,3 turn:blue sixes:2"
STATE = ludo.State(tokens={"red": [54, 10, -1, 56], "blue": [0, 3, 3, 3]}, turn="blue", sixes=2)
POSITIONS = "is not a position: they run from -1 (yard) to 56 (home)"
NAME = "expected a name and a colon, such as 'red:', not"


@pytest.mark.slow
@settings(max_examples=40)
@given(testing.states(over=None))
def test_every_state_comes_back_from_its_line(state):
    assert parse_position(format_position(state), state.rules) == state


def test_a_line_leaves_out_what_is_zero_or_empty():
    assert format_position(STATE) == LINE


def test_a_line_keeps_tries_and_the_order_of_leaving():
    rules = ludo.Ruleset(tokens_per_player=1, three_tries=True, play_for_places=True)
    opening = ludo.new_game(4, rules)
    home = {**opening.tokens, "blue": [56], "green": [56]}
    for changes, end in [
        ({"resigned": ["blue", "green"], "tries": 2}, " turn:red tries:2 resigned:blue,green"),
        ({"finished": ["blue", "green"], "tokens": home}, " turn:red finished:blue,green"),
    ]:
        state = attrs.evolve(opening, **changes)
        assert format_position(state).endswith(end)
        assert parse_position(format_position(state), rules) == state


@pytest.mark.parametrize(
    "typed",
    [
        LINE.upper(),
        f"\ufeff  {LINE}\r\n",
        f"`{LINE}`",
        f'"{LINE}"',
        LINE.encode("utf-16"),
        LINE.replace(" ", "\xa0"),
        LINE.ljust(4096),
        "Sixes = 2; Turn : Blue; Blue: 0 3 3 03;\tRed: 54 , 10, Y, H,",
        "red:54,10,-1,56\nblue:0,3,3,3\nturn:blue sixes:2 tries:0 finished: resigned:",
    ],
    ids=lambda typed: repr(typed)[:30],
)
def test_a_line_reads_the_same_however_it_was_typed(typed):
    assert parse_position(typed, ludo.ONLINE) == STATE


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "'turn' is missing: a position looks like 'red:0,14,yard,home blue:y,y,y,y turn:red'"),
        ("Red 1,2", f"column 1: {NAME} 'Red'"),
        ("red::1", f"column 5: {NAME} ':'"),
        ("red:1 yelow:2", "column 7: unknown field 'yelow' (did you mean 'yellow'?)"),
        ("trun:red", "column 1: unknown field 'trun' (did you mean 'turn'?)"),
        ("notes:3", 'column 7: notes are one JSON object, as in notes:{"turns":3}'),
        ('notes:{"a":}', "column 7: notes: line 1, column 6: not valid JSON: expecting value"),
        ('notes:{"a":1} x:1', "column 15: unknown field 'x'"),
        (
            "rules:ludu ludu",
            "column 7: this position has its own rules, which differ in blocks, off_board_loss, "
            "safe_squares, capture_bonus, home_bonus and third_six_forfeits",
        ),
        ("red:1 RED:2", "column 7: red is given twice"),
        ("red:1,57", f"column 7: 57 {POSITIONS}"),
        ("red:-2", f"column 5: -2 {POSITIONS}"),
        ("red:1.0", f"column 5: '1.0' {POSITIONS}"),
        ("red:1_0", f"column 5: '1_0' {POSITIONS}"),
        ("red:²", f"column 5: '²' {POSITIONS}"),
        (
            "turn:pink",
            "column 6: 'pink' is not a colour: choose red, green, yellow, blue, orange or purple",
        ),
        (" turn:", "column 2: turn takes one value, not 0"),
        (LINE + " turns:1", "turns has the wrong number of values: give one for each player"),
        (LINE + " later_arrivals:red", "later_arrivals has the wrong number of values: give pairs"),
        (LINE + " tied:1", "column 57: expected 'yes' or 'no', not '1'"),
        ("turn:red,blue", "column 1: turn takes one value, not 2"),
        ("red:1,2,3,4 turn:red", "a game has 2 to 4 players, not 1"),
        (LINE + " tries:two", "tries must be 0, 1 or 2, not 'two'"),
        (
            LINE.replace("10", "1 0"),
            "red has the wrong number of tokens: 5, where tokens_per_player is 4",
        ),
        (LINE.replace("10", "42"), "red and blue share square 42, which is not safe"),
        (LINE.ljust(4097), "the text is too long: 4,097 characters, and the limit is 4,096"),
        (None, "expected text or bytes, not None"),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_a_bad_line_is_refused_by_column_and_cause(text, message):
    assert complaint(parse_position, text, ludo.ONLINE) == message


def test_arguments_of_the_wrong_type_are_named():
    assert complaint(parse_position, LINE, "ludu") == (
        "rules must be a Ruleset, such as ONLINE or LUDU, not 'ludu'"
    )
    assert complaint(format_position, 3, error=ludo.InvalidStateError).endswith("gives, not 3")


def test_the_longest_notes_fit_a_line():
    state = attrs.evolve(ludo.new_game(6, variants.SIX), notes={"a": '}"{' + "x" * 2988})
    assert parse_position(format_position(state, with_rules=True), None) == state


@pytest.mark.parametrize("name", variants.ALL)
def test_a_line_with_rules_keeps_its_game_or_is_refused(name):
    state = ludo.new_game(4, variants.ALL[name])
    line = format_position(state, with_rules=True)
    assert line == f"{format_position(state)} rules:{name}"
    assert parse_position(line, None) == parse_position(line.upper(), state.rules) == state
    other = attrs.evolve(state.rules, one_to_start=True)
    assert complaint(parse_position, line, other).endswith("which differ in one_to_start")


def test_rules_without_a_name_are_spelt_out_beside_the_notes():
    rules = attrs.evolve(variants.GERMAN, tokens_per_player=2)
    state = attrs.evolve(ludo.new_game(2, rules), notes={"rules:{": "notes:{}"})
    assert parse_position(format_position(state, with_rules=True), None) == state


def test_a_line_names_a_rule_of_ones_own_which_must_be_handed_in():
    state = ludo.new_game(2, ludo.Ruleset(extra_rules=[COUNT]))
    line = format_position(state, with_rules=True)
    assert parse_position(line, state.rules) == state
    assert "no rule is named 'count'" in complaint(parse_position, line, None)
    long = ludo.new_game(2, ludo.Ruleset(extra_rules=[ludo.Rule("x" * 4096)]))
    assert "too long" in complaint(format_position, long, with_rules=True)


def test_a_line_that_names_no_rules_is_online_only_if_none_are_given():
    assert parse_position(LINE, None) == STATE
    assert "expected 'online', 'ludu', " in complaint(parse_position, f"{LINE} rules:chess", None)


def test_a_line_must_be_text():
    assert complaint(parse_position, 7, ludo.ONLINE) == "expected text or bytes, not 7"
