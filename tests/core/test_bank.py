"""Banked sixes."""

import attrs
import pytest

import ludo_rules as ludo
from ludo_rules import HOME, OFF_BOARD, ExtraRoll, Passed, TokenMove
from ludo_rules.variants import BANKED

from .table import board, events, on, play, plays, refusal


def test_a_six_is_kept_and_the_player_throws_again():
    state = board(BANKED, red=[1])
    assert events(state, 6) == [Passed("red", "banked"), ExtraRoll("red", ["six"])]
    assert play(play(state, 6), 6) == board(BANKED, red=[1], sixes=2)
    assert refusal(ludo.find_move, state, 6, 0) == (
        "banked",
        "red's 6 is kept, and is played with the next roll",
    )


def test_a_third_six_a_lost_throw_and_a_skip_lose_the_bank():
    state = board(attrs.evolve(BANKED, off_board_loss=True), red=[1], sixes=2)
    lost = board(state.rules, red=[1], turn="yellow")
    assert play(state, 6) == play(state, OFF_BOARD) == ludo.skip_turn(state) == lost
    assert refusal(ludo.find_move, state, 6, 0)[0] == "third_six"


def test_the_next_roll_is_played_with_the_bank_in_any_order_and_the_higher_die_first():
    state = board(BANKED, red=[1, HOME, HOME, HOME], sixes=2)
    assert plays(state, 2) == [
        [(6, 0, 7), (6, 0, 13), (2, 0, 15)],
        [(6, 0, 7), (2, 0, 9), (6, 0, 15)],
        [(2, 0, 3), (6, 0, 9), (6, 0, 15)],
    ]
    assert {move.throw for move in ludo.legal_moves(state, 2)} == {2}
    assert play(state, 2, 0).turn == "yellow"  # The kept 6s earn no further roll.


def test_a_play_need_not_use_as_many_dice_as_it_could():
    state = board(BANKED, red=[46, 1, HOME, HOME], sixes=1)
    lone = board(BANKED, red=[48, HOME, HOME, HOME], sixes=1)
    assert plays(lone, 3) == [[(6, 0, 54)], [(3, 0, 51)]]
    assert [(6, 0, 52), (5, 1, 6)] in plays(state, 5)


def test_a_bank_that_cannot_be_played_passes_the_turn():
    state = board(
        attrs.evolve(BANKED, unplayable_six_rolls_again=True), red=[55, *[HOME] * 3], sixes=1
    )
    assert events(state, 3) == [Passed("red", "no_move"), ludo.TurnChanged("yellow")]


def test_a_capture_by_any_step_earns_a_roll_with_an_empty_bank():
    state = board(BANKED, red=[1], yellow=[on(7, "yellow")], sixes=1)
    after = play(state, 2, 0, die=6)
    assert (after.tokens["red"][0], after.turn, after.sixes) == (9, "red", 0)


def test_a_play_ends_when_the_player_has_finished():
    rules = attrs.evolve(BANKED, tokens_to_win=1)
    assert [(6, 0, HOME)] in plays(board(rules, red=[50, 3], sixes=2), 1)


def test_a_play_that_stops_early_or_goes_on_too_long_is_refused():
    state = board(BANKED, red=[1, HOME, HOME, HOME], sixes=1)
    half = TokenMove(player="red", roll=6, thrown=2, token=0, source=1, target=7)
    assert refusal(ludo.apply, state, half) == (
        "play_unfinished",
        "red can still play a 2, and so cannot stop",
    )
    assert refusal(ludo.find_move, state, 2, 0, then=[{}, {}]) == (
        "mismatch",
        "red's move ends after 2 steps, so it has no more",
    )
    assert refusal(ludo.find_move, state, 2, 0, die=3) == (
        "mismatch",
        "red has 6 or 2 to play, not 3",
    )
    assert refusal(ludo.find_move, state, 2, 0, die=6, then=[{"die": 6}]) == (
        "mismatch",
        "red has 2 to play, not 6",
    )


def test_only_the_first_step_of_a_play_holds_the_roll():
    move = ludo.find_move(board(BANKED, red=[1], sixes=2), 2, 0)
    assert [step.thrown for step in move.steps] == [2, None, None]
    assert attrs.evolve(move, then=attrs.evolve(move.then, thrown=2)) == move


def test_plays_with_one_result_are_one_choice():
    state = board(BANKED, red=[1, HOME, HOME, HOME], sixes=2)
    moves = ludo.legal_moves(state, 2)
    assert [move for move, _ in ludo.successors(state, 2)] == [ludo.forced_move(moves, state)]


@pytest.mark.parametrize(
    ("named", "message"),
    [
        ({"then": [3]}, "then must list mappings with the keys token, target, die or color"),
        ({"then": [{"roll": 6}]}, "then must list mappings"),
        ({"then": [{}], "then_token": 0}, "name the second step by then, or by then_token"),
    ],
)
def test_later_steps_that_are_badly_named_are_refused(named, message):
    with pytest.raises(ludo.LudoError, match=message):
        ludo.find_move(board(BANKED, red=[1], sixes=1), 2, 0, **named)


def test_a_play_that_is_partly_named_is_refused_for_the_reading_that_gets_furthest():
    state = board(BANKED, red=[10], sixes=1)
    assert ludo.find_move(state, 3, 0, then=[{"token": 1}]).roll == 3
    assert refusal(ludo.find_move, state, 3, 0, then=[{"token": 1}, {"token": 0}]) == (
        "mismatch",
        "red's move ends after 2 steps, so it has no more",
    )


def test_a_move_of_two_dice_has_no_bank():
    state = board(ludo.Ruleset(dice=2), red=[10])
    forged = attrs.evolve(ludo.find_move(state, (3, 2), 0), thrown=1)
    assert refusal(ludo.apply, state, forged)[0] == "mismatch"
