"""The edges of colours, boards, rolls, notes and states."""

import attrs
import pytest

import ludo_rules as ludo
from ludo_rules import STANDARD_BOARD, Board, Color, MoveFilter, Ruleset
from ludo_rules._internal import typed_by_color

from .table import board, complaint, play

NOT_HERE = "'orange' is not a colour of this board: choose red, green, yellow or blue"


def test_a_mapping_by_colour_takes_names():
    assert typed_by_color({Color.RED: 1})["red"] == 1


@pytest.mark.parametrize(
    "call",
    [
        lambda: STANDARD_BOARD.cell("orange", 0),
        lambda: STANDARD_BOARD.position("orange", 0),
        lambda: ludo.opponents(board(), "orange"),
        lambda: ludo.barred_paths(board(), 1, "orange"),
        lambda: ludo.new_game(first="orange"),
    ],
)
def test_a_colour_of_a_larger_board_is_refused_with_those_of_this_one(call):
    assert complaint(ludo.InvalidStateError, call) == NOT_HERE


@pytest.mark.parametrize("color", ["", 0])
def test_only_none_stands_for_the_colour_of_the_player_to_move(color):
    assert "not a colour" in complaint(ludo.InvalidStateError, ludo.barred_paths, board(), 1, color)


def test_kicks_across_a_column_need_arms_of_the_standard_length():
    assert complaint(
        ludo.InvalidRulesetError, Ruleset, board=Board(arm_length=12), side_kicks=True
    ) == ("side_kicks needs the standard board, or one that differs from it only in arms")


@pytest.mark.parametrize("roll", [(7, 1), (1, 7)])
def test_neither_of_two_dice_shows_a_7(roll):
    assert complaint(ludo.InvalidRollError, ludo.legal_moves, board(Ruleset(dice=2)), roll)


def test_a_path_may_be_asked_for_each_face():
    assert [ludo.forward_path(board(), "red", 0, die)[-1] for die in range(1, 7)] == [*range(1, 7)]


def test_notes_may_take_3000_characters_of_compact_json():
    notes = {"a": 1, "b": "x" * (3000 - len('{"a":1,"b":""}'))}
    assert board(notes=notes).notes == notes
    assert "too long" in complaint(ludo.InvalidStateError, board, notes=notes | {"a": 10})


def test_states_that_differ_only_in_notes_spread_over_a_table():
    assert len({hash(board(notes={"count": count})) for count in range(5)}) == 5


@pytest.mark.parametrize(
    "change",
    [
        "m['a'] = 2",
        "del m['a']",
        "m.clear()",
        "m.pop('a')",
        "m.popitem()",
        "m.update(a=2)",
        "m.setdefault('b')",
    ],
)
def test_notes_cannot_be_changed_in_any_way(change):
    with pytest.raises(TypeError, match="cannot be changed"):
        exec(change, {"m": board(notes={"a": 1}).notes})


def test_adding_to_notes_makes_a_new_mapping():
    state = board(notes={"a": 1})
    notes = state.notes
    notes |= {"a": True}
    assert repr((state.notes, notes)) == "({'a': 1}, {'a': True})"
    assert state.notes != board(notes=notes).notes


def test_a_note_keeps_half_a_surrogate_pair():
    assert board(notes={"name": "\ud83d"}).notes["name"] == "\ud83d"


def test_a_wrong_note_is_told_what_a_note_may_be():
    assert complaint(ludo.InvalidStateError, board, notes={"share": 0.5}) == (
        "note 'share' holds 0.5, but a note is None, a boolean, text, "
        "a whole number below 2**53, or a tuple of those"
    )


def test_all_tokens_but_one_may_be_enough_to_win():
    assert Ruleset(tokens_to_win=3).tokens_to_win == 3


def test_wrong_squares_are_refused_under_the_name_of_each_option():
    assert complaint(ludo.InvalidRulesetError, Ruleset, jump_squares=4) == (
        "jump_squares must be a list, not 4"
    )
    assert complaint(ludo.InvalidRulesetError, Ruleset, safe_squares=[52], jump_squares=[-1]) == (
        "safe_squares holds 52, but a square is a whole number from 0 to 51; "
        "jump_squares holds -1, but a square is a whole number from 0 to 51"
    )


def test_a_wrong_colour_is_refused_under_the_name_of_its_list():
    assert complaint(ludo.InvalidStateError, board, final_ranking=["red", "pink"]) == (
        "final_ranking: 'pink' is not a colour: choose red, green, yellow or blue"
    )


def test_a_state_with_no_ruleset_still_has_its_other_faults_listed():
    assert complaint(ludo.InvalidStateError, attrs.evolve, board(), rules="ludu", turn="pink") == (
        "rules must be a Ruleset, such as ONLINE or LUDU, not 'ludu'; "
        "turn: 'pink' is not a colour: choose red, green, yellow or blue"
    )


def test_a_filter_sees_the_counts_of_sixes_and_tries():
    shown = []
    watching = MoveFilter("watching", lambda state, moves: shown.append(state) or moves)
    ludo.legal_moves(board(Ruleset(three_tries=True, filters=[watching]), sixes=1, tries=2), 6)
    assert shown == [board(Ruleset(three_tries=True), sixes=1, tries=2)]


def test_each_reason_is_sent_as_its_name_in_lower_case():
    assert [reason.value for reason in ludo.Reason] == [r.name.lower() for r in ludo.Reason]


def test_a_note_holds_any_number_that_javascript_reads_rightly():
    assert board(notes={"n": 2**53 - 1}).notes == {"n": 2**53 - 1}


@pytest.mark.parametrize(
    "action",
    [
        ludo.TokenMove(player="red", roll=6, token=0, source=-1, target=0),
        ludo.Pass(player="red", roll=1),
        ludo.Resign(player="red"),
        ludo.Skip(player="red"),
    ],
)
def test_an_action_turns_a_name_into_its_colour(action):
    assert action.player is Color.RED


@pytest.mark.parametrize("name", ["STANDARD_BOARD", "FIVE_ARMS", "SIX_ARMS", "GERMAN_BOARD"])
def test_a_board_that_has_a_name_is_shown_by_it(name):
    assert repr(getattr(ludo, name)) == name


def test_under_either_six_a_6_is_lucky_beside_any_other_die():
    state = board(Ruleset(dice=2, either_six=True))
    assert {play(state, (6, other), 0).turn for other in range(1, 7)} == {"red"}


@pytest.mark.parametrize(
    "name", ["back_kick", "side_kick", "home_kick", "jump", "repel", "capturer_goes_home"]
)
def test_a_rule_cannot_take_the_name_of_a_built_in_one(name):
    assert complaint(ludo.InvalidRulesetError, ludo.Rule, name) == (
        f"the name {name!r} is reserved for the built-in rule"
    )


def test_a_rules_description_takes_no_part_in_equality():
    assert ludo.Rule("mine", description="Mine.") == ludo.Rule("mine")
