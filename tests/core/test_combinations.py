"""Where one option meets another."""

import attrs
import pytest

import ludo_rules as ludo
from ludo_rules import HOME, Rule, Ruleset
from ludo_rules.variants import GHANAIAN, JAMAICAN

from .table import board, complaint, events, on, play, targets

LAPPING_KICKS = Ruleset(side_kicks=True, safe_squares=[], capture_first=True)


def offering(*path, name="mine", token=0):
    return Rule(name, moves=lambda state, die: [(token, path)])


@pytest.mark.parametrize(("has_captured", "expected"), [([], [1, 47]), (["red"], [53])])
def test_a_side_kick_follows_the_lap_until_the_colour_has_captured(has_captured, expected):
    state = board(LAPPING_KICKS, red=[50], yellow=[on(47, "yellow")], has_captured=has_captured)
    assert targets(state, 3) == expected
    assert [path[-1] for _, path in ludo.kick_paths(state, "red", 50, 3)] == expected[1:]


def test_a_colour_that_has_captured_goes_home_from_the_last_jump_square():
    state = board(Ruleset(capture_first=True, jump_squares=[4]), red=[1], has_captured=["red"])
    assert play(state, 3, 0).tokens["red"][0] == HOME


def test_only_a_capture_opens_the_column_and_only_under_capture_first():
    assert play(board(Ruleset(capture_first=True, jump_squares=[4, 9]), red=[1]), 3, 0) == board(
        Ruleset(capture_first=True, jump_squares=[4, 9]), red=[9], turn="yellow"
    )
    state = board(JAMAICAN, red=[1], yellow=[on(4, "yellow")])
    shown = []
    watching = Rule("watching", moves=lambda state, die: shown.append(state.has_captured) or [])
    ludo.legal_moves(
        attrs.evolve(state, rules=attrs.evolve(JAMAICAN, extra_rules=[watching])), (3, 2)
    )
    assert set(shown) == {()}


def test_a_rule_sees_the_count_of_sixes_between_two_dice():
    shown = []
    watching = Rule("watching", moves=lambda state, die: shown.append(state.sixes) or [])
    ludo.legal_moves(board(Ruleset(dice=2, extra_rules=[watching]), red=[1], sixes=1), (3, 2))
    assert set(shown) == {1}


@pytest.mark.parametrize(("squares", "end"), [([4, 5], 5), ([4, 50], 50), ([4, 51], HOME)])
def test_the_next_jump_square_is_anywhere_up_to_the_entry(squares, end):
    assert play(board(Ruleset(jump_squares=squares), red=[1]), 3, 0).tokens["red"][0] == end


def test_a_back_kick_stops_at_the_start():
    state = board(GHANAIAN)
    assert [dict(ludo.kick_paths(state, "red", 2, die)).get("back_kick") for die in (2, 3)] == [
        (1, 0),
        None,
    ]


def test_no_side_kick_crosses_the_square_before_a_column():
    assert ludo.kick_paths(board(Ruleset(side_kicks=True)), "red", 9, 1) == ()


def test_no_home_kick_goes_into_ones_own_column():
    assert ludo.kick_paths(board(Ruleset(home_kicks=True)), "red", 49, 3) == ()


def test_a_kick_onto_ones_own_start_takes_a_pair_under_own_start_safe():
    rules = Ruleset(back_kicks=True, safe_squares=[], safe_pairs=True, own_start_safe=True)
    assert targets(board(rules, red=[2], yellow=[on(0, "yellow")] * 2), 2) == [4, 0]


def test_kicks_and_the_moves_of_each_rule_are_all_listed_in_that_order():
    rules = Ruleset(back_kicks=True, extra_rules=[offering(20), offering(30, name="other")])
    assert targets(board(rules, red=[5], yellow=[on(3, "yellow")]), 2) == [7, 3, 20, 30]


def test_a_token_near_a_shared_home_ends_the_three_tries():
    state = board(Ruleset(three_tries=True), red=[55, HOME])
    assert play(state, 2).turn == "yellow"


def test_a_play_of_one_die_is_still_a_play_of_the_whole_roll():
    half = ludo.find_move(board(Ruleset(dice=2), red=[52]), (5, 2), 0)
    last = ludo.find_move(board(Ruleset(dice=2), red=[54, HOME, HOME, HOME]), (5, 2), 0)
    assert [(move.dice, move.roll, move.then) for move in (half, last)] == [((5, 2), 2, None)] * 2


@pytest.mark.parametrize("tokens_to_win", [None, 1])
def test_plays_of_one_die_by_tokens_on_one_position_are_one_choice(tokens_to_win):
    moves = ludo.legal_moves(
        board(Ruleset(dice=2, tokens_to_win=tokens_to_win), red=[54, 54]), (5, 2)
    )
    assert len(moves) == 2
    assert ludo.forced_move(moves) is moves[0]


def test_a_capture_by_the_first_die_opens_the_column_when_the_play_is_applied():
    rules = Ruleset(dice=2, capture_first=True, jump_squares=[50])
    state = board(rules, red=[45], yellow=[on(48, "yellow")])
    assert play(state, (3, 2), 0, die=3).tokens["red"][0] == HOME


@pytest.mark.parametrize("leaver", ["green", "blue"])
def test_red_and_yellow_win_when_either_opponent_resigns(leaver):
    state = ludo.resign(ludo.new_game(4, Ruleset(teams=True)), leaver)
    assert state.winners == ("red", "yellow")


@pytest.mark.parametrize(("has_captured", "target"), [([], 50), ([], 57), (["red"], HOME)])
def test_a_rule_may_take_a_lapping_token_anywhere_on_the_track(has_captured, target):
    rules = Ruleset(capture_first=True, extra_rules=[offering(target)])
    assert targets(board(rules, has_captured=has_captured), 1) == [target]


@pytest.mark.parametrize("target", [51, HOME])
def test_but_not_into_its_column_or_home(target):
    state = board(Ruleset(capture_first=True, extra_rules=[offering(target)]))
    assert complaint(ludo.InvalidRulesetError, ludo.legal_moves, state, 1) == (
        "rule 'mine' took red into its column before it has captured"
    )


def test_a_rule_may_move_the_last_token_along_the_longest_path():
    state = board(Ruleset(extra_rules=[offering(*[1, 2] * 128, token=3)]))
    assert len(events(state, 1, 3)[0].path) == 256


def test_a_token_behind_its_start_ends_the_three_tries():
    rules = Ruleset(three_tries=True, capture_first=True)
    assert complaint(ludo.InvalidStateError, board, rules, red=[57], tries=1) == (
        "tries must be 0, because red has a token in play"
    )


def test_a_kick_takes_both_partners_on_one_square():
    rules = Ruleset(teams=True, back_kicks=True)
    state = board(rules, red=[5], green=[on(3, "green")], blue=[on(3, "blue")])
    kick = ludo.find_move(state, 2, 0, target=3)
    assert ludo.captures(state, kick) == (("green", 0), ("blue", 0))
