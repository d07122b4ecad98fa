"""Protection, repelling, jumps, laps, and capturers that go home."""

import attrs
import pytest

import ludo_rules as ludo
from ludo_rules import HOME, YARD, Captured, ExtraRoll, Moved, Placed, ReachedHome, Ruleset
from ludo_rules.variants import CAPTURE_FIRST, DANISH

from .table import board, complaint, events, ludu, on, play, targets


def y(square):
    return on(square, "yellow")


def test_a_token_on_its_own_start_is_protected_and_no_other_is():
    rules = ludu(own_start_safe=True)
    assert play(board(rules, red=[24], yellow=[0]), 2, 0).tokens["yellow"][0] == 0
    assert play(board(rules, red=[11], yellow=[y(13)]), 2, 0).tokens["yellow"][0] == YARD
    assert "share square 13" in complaint(
        ludo.InvalidStateError, board, rules, red=[13], yellow=[y(13)]
    )


def test_on_your_own_start_no_opposing_pair_is_safe_from_you():
    assert play(board(DANISH, yellow=[y(0)] * 2), 6, 0).tokens["yellow"] == (YARD,) * 4
    only_pairs = Ruleset(safe_pairs=True, safe_squares=[])
    assert play(board(only_pairs, yellow=[y(0)] * 2), 6, 0).tokens["yellow"][0] == y(0)


@pytest.mark.parametrize(("source", "yellow"), [(6, [y(8)]), (24, [0]), (1, [y(3), y(3)])])
def test_a_token_that_lands_on_a_protected_opponent_goes_to_its_own_yard(source, yellow):
    state = board(DANISH, red=[source], yellow=yellow)
    assert ludo.find_move(state, 2, 0).target == source + 2
    assert events(state, 2, 0)[1] == Placed("red", 0, source + 2, YARD, "repel")
    assert play(state, 2, 0) == board(DANISH, yellow=yellow, turn="yellow")


def test_one_protected_opponent_saves_the_others_on_its_cell():
    state = board(DANISH, red=[24], yellow=[0], green=[13])
    assert play(state, 2, 0).tokens["green"][0] == 13


def test_a_repelled_6_still_rolls_again():
    assert events(board(DANISH, red=[2], yellow=[y(8)]), 6, 0)[-1] == ExtraRoll("red", ["six"])


def test_an_empty_safe_square_repels_nobody():
    assert play(board(DANISH, red=[6]), 2, 0).tokens["red"][0] == 8


def test_a_token_jumps_once_to_the_next_jump_square_and_captures_at_both():
    state = board(DANISH, red=[2], yellow=[y(4), y(11), y(7)])
    assert events(state, 2, 0)[:-1] == [
        Moved("red", 0, 2, (3, 4)),
        Captured("yellow", 0, y(4), "red"),
        Placed("red", 0, 4, 11, "jump"),
        Captured("yellow", 1, y(11), "red"),
    ]
    assert ludo.captures(state, ludo.find_move(state, 2, 0)) == (("yellow", 0), ("yellow", 1))


def test_a_jump_is_repelled_at_either_end():
    assert events(board(DANISH, red=[2], yellow=[y(4)] * 2), 2, 0)[1].reason == "repel"
    late = events(board(DANISH, red=[2], yellow=[y(11)] * 2), 2, 0)
    assert late[1:3] == [Placed("red", 0, 4, 11, "jump"), Placed("red", 0, 11, YARD, "repel")]


def test_a_jump_goes_over_a_block_but_not_onto_one_nor_onto_its_own_without_stacking():
    rules = ludu(jump_squares=[4, 11])
    assert play(board(rules, red=[2], yellow=[y(7)] * 2), 2, 0).tokens["red"][0] == 11
    assert play(board(rules, red=[2], yellow=[y(11)] * 2), 2, 0).tokens["red"][0] == 4
    lonely = attrs.evolve(rules, stacking=False)
    assert play(board(lonely, red=[2, 11]), 2, 0).tokens["red"][0] == 4


def test_from_the_last_jump_square_a_token_goes_home_and_earns_the_bonus():
    assert events(board(Ruleset(jump_squares=[4, 11]), red=[9]), 2, 0)[1:] == [
        Placed("red", 0, 11, HOME, "jump"),
        ReachedHome("red", 0),
        ExtraRoll("red", ["home"]),
    ]


def test_a_kick_does_not_jump():
    rules = ludu(jump_squares=[4, 11], back_kicks=True)
    assert play(board(rules, red=[6], yellow=[y(4)]), 2, 0, target=4).tokens["red"][0] == 4


def test_a_colour_laps_until_it_has_captured():
    assert events(board(CAPTURE_FIRST, red=[49]), 4, 0)[0].path == (50, 57, 0, 1)
    assert targets(board(CAPTURE_FIRST, red=[49], has_captured=["red"]), 4) == [53]
    assert targets(board(CAPTURE_FIRST, red=[49], has_captured=["yellow"]), 2) == [57]


def test_with_a_full_lap_it_steps_straight_to_its_start():
    rules = Ruleset(board=ludo.GERMAN_BOARD, stacking=False, capture_first=True)
    assert events(board(rules, red=[38]), 3, 0)[0].path == (39, 0, 1)
    assert "44 is not a position" in complaint(ludo.InvalidStateError, board, rules, red=[44])


def test_a_token_behind_its_start_goes_round_again_even_once_its_colour_has_captured():
    assert targets(board(CAPTURE_FIRST, red=[57], has_captured=["red"]), 1) == [0]


def test_it_can_capture_there_be_captured_there_and_be_blocked_there():
    after = play(board(CAPTURE_FIRST, red=[50], yellow=[y(51)]), 1, 0)
    assert (after.tokens["yellow"][0], after.has_captured) == (YARD, ("red",))
    state = board(CAPTURE_FIRST, red=[57], yellow=[y(50)], turn="yellow")
    assert play(state, 1, 0).tokens["red"][0] == YARD
    assert targets(board(ludu(capture_first=True), red=[50], yellow=[y(51)] * 2), 3) == []


def test_the_right_is_kept_in_seat_order_and_outlasts_the_capturer():
    state = board(CAPTURE_FIRST, red=[2], yellow=[y(3), y(1)], has_captured=["yellow"])
    state = ludo.skip_turn(play(state, 1, 0))
    assert play(state, 2, 1).has_captured == ("red", "yellow")


def test_a_lapping_token_ranks_as_if_it_need_not_and_goes_to_the_yard_with_its_owner():
    assert board(CAPTURE_FIRST, red=[57], yellow=[0]).ranking == ("yellow", "red")
    assert board(CAPTURE_FIRST, red=[50], yellow=[49], has_captured=["yellow"]).ranking[0] == "red"
    assert ludo.resign(board(CAPTURE_FIRST, red=[57], green=[]), "red").tokens["red"][0] == YARD


def test_a_colour_that_must_lap_stays_on_the_last_jump_square_unless_it_captures_there():
    rules = ludu(jump_squares=[4, 11, 51], capture_first=True)
    assert play(board(rules, red=[9]), 2, 0).tokens["red"][0] == 11
    assert play(board(rules, red=[9], yellow=[y(11)]), 2, 0).tokens["red"][0] == HOME
    assert play(board(rules, red=[50]), 1, 0).tokens["red"][0] == 4


@pytest.mark.parametrize(
    ("position", "message"),
    [
        ({"has_captured": ["red"]}, "has_captured must be empty without capture_first"),
        ({"red": [57]}, "red's token 0: 57 is not a position"),
        ({"rules": CAPTURE_FIRST, "has_captured": ["blue"]}, "has_captured: blue is not in this"),
        (
            {"rules": CAPTURE_FIRST, "red": [51]},
            "red has a token in its column or home, but is not",
        ),
        (
            {"rules": CAPTURE_FIRST, "red": [56]},
            "red has a token in its column or home, but is not",
        ),
    ],
)
def test_a_state_at_odds_with_capture_first_is_refused(position, message):
    assert complaint(ludo.InvalidStateError, board, **position).startswith(message)


GOES_HOME = Ruleset(capturer_goes_home=True, jump_squares=[5, 9])


def test_a_capturer_takes_the_lowest_token_goes_home_and_does_not_jump():
    assert events(board(GOES_HOME, red=[2], yellow=[YARD, y(5), y(5)]), 3, 0)[1:] == [
        Captured("yellow", 1, y(5), "red"),
        Placed("red", 0, 5, HOME, "capturer_goes_home"),
        ReachedHome("red", 0),
        ExtraRoll("red", ["capture", "home"]),
    ]


def test_of_two_colours_it_takes_the_lower_seat_and_it_may_finish_so():
    rules = attrs.evolve(GOES_HOME, teams=True)
    state = board(rules, red=[2, *[HOME] * 3], green=[YARD, on(3, "green")], blue=[on(3, "blue")])
    assert ludo.captures(state, ludo.find_move(state, 1, 0)) == (("green", 1),)
    assert play(state, 1, 0).finished == ("red",)
