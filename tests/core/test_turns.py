"""Who rolls next."""

import pytest

import ludo_rules as ludo
from ludo_rules import HOME, OFF_BOARD, Ruleset

from .table import board, ludu, movable, on, play

TRIES = Ruleset(three_tries=True)
STUCK = [53, HOME, HOME, HOME]  # Cannot play a 4, 5 or 6.


def who(state):
    return state.turn, state.sixes, state.tries


def test_turns_go_clockwise():
    state, turns = ludo.new_game(4), []
    for _ in range(5):
        state = play(state, 2)
        turns.append(state.turn)
    assert turns == ["green", "yellow", "blue", "red", "green"]


def test_empty_seats_are_passed_over():
    assert play(ludo.new_game(["green", "red"], first="green"), 2).turn == "red"


def test_a_six_earns_another_roll_and_is_counted():
    once = play(board(), 6, 0)
    assert who(once) == ("red", 1, 0)
    assert who(play(once, 6, 0)) == ("red", 2, 0)


def test_a_third_six_is_not_played_and_earlier_moves_stand():
    state = play(play(board(), 6, 0), 6, 0)
    assert movable(state, 6) == []
    assert play(state, 6) == board(red=[6], turn="yellow")


def test_any_other_roll_after_two_sixes_is_played():
    assert play(board(red=[6], sixes=2), 5, 0) == board(red=[11], turn="yellow")


def test_in_ludu_sixes_have_no_limit():
    state = board(ludo.LUDU)
    for _ in range(5):
        state = play(state, 6, 0)
    assert state == board(ludo.LUDU, red=[24])


@pytest.mark.parametrize(("bonus", "turn"), [(True, "red"), (False, "yellow")])
def test_a_capture_earns_a_roll_under_capture_bonus(bonus, turn):
    state = board(Ruleset(capture_bonus=bonus), red=[2], yellow=[on(5, "yellow")])
    assert play(state, 3, 0).turn == turn


@pytest.mark.parametrize(("bonus", "turn"), [(True, "red"), (False, "yellow")])
def test_reaching_home_earns_a_roll_under_home_bonus(bonus, turn):
    assert play(board(Ruleset(home_bonus=bonus), red=[53]), 3, 0).turn == turn


def test_a_bonus_roll_breaks_a_run_of_sixes():
    assert who(play(board(red=[53], sixes=2), 3, 0)) == ("red", 0, 0)


def test_two_reasons_earn_one_extra_roll():
    state = play(board(red=[1], yellow=[on(7, "yellow")]), 6, 0)
    assert state.turn == "red"
    assert play(state, 2, 0).turn == "yellow"


@pytest.mark.parametrize("rules", [ludo.ONLINE, ludo.LUDU])
def test_a_six_that_cannot_be_played_ends_the_turn(rules):
    assert who(play(board(rules, red=STUCK), 6)) == ("yellow", 0, 0)


def test_an_unplayable_six_may_roll_again_and_counts_towards_three():
    state = board(Ruleset(unplayable_six_rolls_again=True), red=STUCK)
    assert who(play(state, 5)) == ("yellow", 0, 0)
    assert who(state := play(state, 6)) == ("red", 1, 0)
    assert who(state := play(state, 6)) == ("red", 2, 0)
    assert who(play(state, 6)) == ("yellow", 0, 0)


def test_a_die_off_the_board_is_thrown_again_and_changes_nothing():
    state = board(red=[6], sixes=2)
    assert movable(state, OFF_BOARD) == []
    assert play(state, OFF_BOARD) == state


def test_under_off_board_loss_it_ends_the_turn_and_undoes_nothing():
    state = play(board(ludo.LUDU), 6, 0)
    assert play(state, OFF_BOARD) == board(ludo.LUDU, red=[0], turn="yellow")


def test_a_lost_throw_forfeits_the_tries_that_are_left():
    assert who(play(board(ludu(three_tries=True), tries=1), OFF_BOARD)) == ("yellow", 0, 0)


@pytest.mark.parametrize("red", [[], [HOME, HOME]])
def test_a_player_with_nothing_in_play_has_three_tries(red):
    state = board(TRIES, red=red)
    assert who(state := play(state, 2)) == ("red", 0, 1)
    assert who(state := play(state, 5)) == ("red", 0, 2)
    assert who(play(state, 1)) == ("yellow", 0, 0)


def test_a_token_in_the_column_leaves_one_try():
    assert play(board(TRIES, red=[55]), 3).turn == "yellow"


def test_entering_resets_the_tries():
    assert who(play(board(TRIES, tries=2), 6, 0)) == ("red", 1, 0)


def test_a_six_blocked_at_the_start_uses_a_try_and_counts_as_a_six():
    state = board(Ruleset(three_tries=True, blocks=True), yellow=[on(0, "yellow")] * 2)
    assert who(state := play(state, 6)) == ("red", 1, 1)
    assert who(play(state, 3)) == ("red", 0, 2)
    assert who(state := play(state, 6)) == ("red", 2, 2)
    assert who(play(state, 6)) == ("yellow", 0, 0)


@pytest.mark.parametrize(("again", "then"), [(True, ("red", 1, 2)), (False, ("yellow", 0, 0))])
def test_a_six_blocked_on_the_last_try_is_an_unplayable_six(again, then):
    rules = Ruleset(three_tries=True, blocks=True, unplayable_six_rolls_again=again)
    assert who(play(board(rules, yellow=[on(0, "yellow")] * 2, tries=2), 6)) == then


def test_a_third_six_ends_the_turn_with_tries_to_spare():
    state = board(Ruleset(three_tries=True), sixes=2)
    assert who(play(state, 6)) == ("yellow", 0, 0)


def test_skipping_passes_the_turn_and_clears_the_counts():
    assert ludo.skip_turn(board(TRIES, sixes=1, tries=1)) == board(TRIES, turn="yellow")
