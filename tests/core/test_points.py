"""Points, captures that send a token to its start, and the limit on turns."""

import attrs
import pytest

import ludo_rules as ludo
from ludo_rules import HOME, YARD, Captured, Placed, Ruleset, ScoreChanged
from ludo_rules.variants import POINTS

from .table import board, complaint, events, on, play

THREE_TURNS = Ruleset(turn_limit=3)


def test_a_token_scores_its_steps_and_double_at_home():
    assert board(POINTS, red=[HOME, 55, 10, 0], yellow=[YARD]).scores == {"red": 177, "yellow": 0}
    raiding = Ruleset(points=True, home_kicks=True, capture_first=True)
    assert board(raiding, red=[58, 57]).scores["red"] == 10  # One back out to position 11.
    assert board(red=[5]).scores == {}


def test_a_captured_token_goes_to_its_start_and_both_scores_are_told():
    state = board(POINTS, red=[1, 26], yellow=[on(3, "yellow")])
    assert events(state, 2, 0)[1:] == [
        Captured("yellow", 0, 29, by="red"),
        Placed("yellow", 0, YARD, 0, "capture_to_start"),
        ScoreChanged("red", 29),
        ScoreChanged("yellow", 0),
        ludo.ExtraRoll("red", ["capture"]),
    ]
    assert play(state, 2, 0).tokens["red"][1] == 26  # It captures nothing on its start.


def test_points_rank_by_score_where_steps_would_not():
    rows = {"red": [40, 40, 0, 0], "yellow": [HOME, 0, 0, 0]}
    assert board(**rows).ranking == ("red", "yellow")
    assert board(POINTS, **rows).ranking == ("yellow", "red")


def test_a_turn_counts_when_it_passes_by_a_skip_too_and_extra_rolls_do_not():
    state = play(board(THREE_TURNS), 6, 0)
    assert state.turns == {"red": 0, "yellow": 0}
    assert ludo.skip_turn(play(state, 1, 0)).turns == {"red": 1, "yellow": 1}


def test_a_player_who_always_times_out_does_not_stretch_the_game():
    state, turns = ludo.new_game(2, POINTS), 0
    while not state.is_over:
        state = play(state, 1, 0) if state.turn == "red" else ludo.skip_turn(state)
        turns += 1
    assert (turns, state.turn, state.winners) == (48, "yellow", ("red",))


@pytest.mark.parametrize("rules", [THREE_TURNS, attrs.evolve(THREE_TURNS, points=True)])
def test_players_who_are_level_when_the_turns_run_out_share_the_win(rules):
    turns = {"red": 3, "green": 3, "yellow": 2}
    state = board(rules, red=[5], green=[2], yellow=[4], turn="yellow", turns=turns)
    assert events(state, 1, 0)[-1] == ludo.GameOver(["red", "yellow"], ["red", "yellow", "green"])
    assert (play(state, 1, 0).turn, play(state, 2, 0).winners) == ("yellow", ("yellow",))


def test_a_finish_on_the_last_turn_wins_alone():
    state = board(
        THREE_TURNS, yellow=[55, *[HOME] * 3], turn="yellow", turns={"red": 3, "yellow": 2}
    )
    assert play(state, 1, 0).winners == ("yellow",)


def test_a_resignation_can_run_the_turns_out_and_then_the_board_stays():
    turns = {"red": 3, "green": 3, "yellow": 2}
    state = board(THREE_TURNS, green=[], yellow=[9], turn="yellow", turns=turns)
    ended = ludo.resign(state, "yellow")
    assert (ended.winners, ended.tokens, ended.turn) == (("red", "green"), state.tokens, "yellow")
    assert attrs.evolve(ended) == ended


def test_a_player_who_is_given_further_turns_stays_at_the_limit():
    state = board(THREE_TURNS, turns={"red": 3})
    assert play(state, 1).turns == {"red": 3, "yellow": 0}


def test_end_game_shares_a_tie_under_points_unless_it_is_given_a_ranking():
    state = board(POINTS, red=[5], green=[1], yellow=[5])
    assert ludo.end_game(state).winners == ("red", "yellow")
    assert ludo.end_game(state, state.ranking).winners == ("red",)
    assert ludo.end_game(board(red=[5], yellow=[5])).winners == ("red",)


@pytest.mark.parametrize(
    ("rules", "given", "message"),
    [
        (ludo.ONLINE, {"turns": {"red": 1}}, "turns must be empty without turn_limit"),
        (THREE_TURNS, {"turns": {"red": 4}}, "turns must be from 0 to turn_limit (3), not 4"),
        (THREE_TURNS, {"turns": {"blue": 1}}, "turns: blue is not in this game"),
        (
            THREE_TURNS,
            {"turns": 2},
            "turns must map colours to the turns that they have had, not 2",
        ),
        (POINTS, {"tied": 1}, "tied must be True or False, not 1"),
        (POINTS, {"tied": True}, "tied needs points, and a final ranking that begins with"),
        (ludo.ONLINE, {"tied": True, "final_ranking": ["red", "yellow"]}, "tied needs points"),
    ],
)
def test_a_state_that_no_game_reaches_is_refused(rules, given, message):
    assert complaint(ludo.InvalidStateError, board, rules, **given).startswith(message)
