"""Finishing, resigning, winning and ranking."""

import ludo_rules as ludo
from ludo_rules import HOME, YARD, Ruleset

from .table import board, play

PLACES = Ruleset(play_for_places=True)
TEAMS = Ruleset(teams=True)
ALMOST = [50, HOME, HOME, HOME]  # A 6 finishes.
DONE = [HOME] * 4


def test_a_game_in_progress_has_no_winner():
    state = board(red=ALMOST)
    assert (state.is_over, state.winner, state.winners) == (False, None, ())


def test_the_first_to_bring_every_token_home_wins_and_does_not_roll_again():
    state = play(board(red=ALMOST, yellow=[9], green=[], sixes=1), 6, 0)
    assert (state.is_over, state.winner, state.winners) == (True, "red", ("red",))
    assert state == board(red=DONE, yellow=[9], green=[], finished=["red"])
    assert [ludo.legal_moves(state, roll) for roll in (1, 6, ludo.OFF_BOARD)] == [(), (), ()]
    assert ludo.successors(state, 6) == ()


def test_a_quick_game_ends_when_enough_tokens_are_home_and_the_board_stays():
    state = play(board(Ruleset(tokens_to_win=2), red=[55, HOME, 20]), 1, 0)
    assert (state.winner, state.tokens["red"]) == ("red", (HOME, HOME, 20, YARD))


def test_a_game_ends_when_all_but_one_have_left():
    state = ludo.resign(ludo.new_game(3), "green")
    assert not state.is_over
    state = ludo.resign(state, "red")
    assert (state.winner, state.ranking) == ("yellow", ("yellow", "red", "green"))


def test_resigning_on_your_turn_passes_it_and_withdraws_your_tokens():
    state = ludo.resign(board(red=[3, 53, HOME], green=[], sixes=1), "red")
    assert state == board(red=[YARD, YARD, HOME], green=[], turn="green", resigned=["red"])


def test_resigning_out_of_turn_leaves_the_turn_and_its_counts():
    rules = Ruleset(three_tries=True)
    state = ludo.resign(board(rules, green=[7], sixes=1, tries=1), "green")
    assert state == board(rules, green=[], sixes=1, tries=1, resigned=["green"])


def test_a_resignation_that_ends_the_game_leaves_the_board_and_the_turn():
    rules = Ruleset(three_tries=True)
    state = ludo.resign(board(rules, yellow=[7], sixes=1, tries=1), "yellow")
    assert state == board(rules, yellow=[7], resigned=["yellow"])


def test_those_who_have_left_get_no_turn():
    state = board(PLACES, green=DONE, blue=[], finished=["green"], resigned=["yellow"])
    assert play(state, 2).turn == "blue"


def test_playing_for_places_goes_on_without_the_finisher():
    rules = Ruleset(play_for_places=True, tokens_to_win=1)
    state = play(board(rules, red=[50, 12], green=[]), 6, 0)
    assert state == board(rules, red=[HOME], green=[], turn="green", finished=["red"])
    assert not state.is_over


def test_playing_for_places_ends_when_one_is_left_and_the_first_finisher_wins():
    state = play(board(PLACES, red=ALMOST, green=DONE, finished=["green"]), 6, 0)
    assert (state.winners, state.ranking) == (("green",), ("green", "red", "yellow"))


def test_a_team_wins_only_when_both_partners_have_finished():
    state = play(
        board(TEAMS, red=ALMOST, green=DONE, yellow=ALMOST, blue=[], finished=["green"]), 6, 0
    )
    assert (state.is_over, state.turn) == (False, "yellow")
    assert state.ranking == ("green", "red", "yellow", "blue")
    state = play(state, 6, 0)
    assert (state.winner, state.winners) == ("red", ("red", "yellow"))
    assert state.ranking == ("red", "yellow", "green", "blue")


def test_a_resignation_loses_the_game_for_the_team():
    state = ludo.resign(
        board(TEAMS, red=DONE, green=[], blue=[5], turn="green", finished=["red"]), "yellow"
    )
    assert (state.winners, state.ranking) == (("blue", "green"), ("blue", "green", "red", "yellow"))


def test_in_mid_game_players_rank_by_steps_to_go():
    state = board(red=[20], green=[10, 10], yellow=[HOME], blue=[0])
    assert state.ranking == ("yellow", "green", "red", "blue")


def test_the_yard_is_57_steps_from_home_and_ties_go_by_seat():
    assert board(red=[1], yellow=[0, 0]).ranking == ("red", "yellow")
    assert board(red=[0, 0], yellow=[1]).ranking == ("red", "yellow")
    assert board(red=[1], yellow=[0, 0, 0]).ranking == ("yellow", "red")


def test_only_the_tokens_needed_to_win_count_towards_the_ranking():
    rows = {"red": [30, 30, 30, 30], "yellow": [YARD, YARD, 31]}
    assert board(**rows).ranking == ("red", "yellow")
    assert board(Ruleset(tokens_to_win=1), **rows).ranking == ("yellow", "red")


def test_finishers_rank_first_and_leavers_last_whatever_they_have_home():
    state = board(PLACES, green=[HOME] * 3, blue=DONE, finished=["blue"], resigned=["green"])
    assert state.ranking == ("blue", "red", "yellow", "green")
