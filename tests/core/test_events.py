import typing

import pytest

import ludo_rules as ludo
from ludo_rules import (
    HOME,
    OFF_BOARD,
    YARD,
    Captured,
    ExtraRoll,
    Finished,
    GameOver,
    Moved,
    Passed,
    ReachedHome,
    Resign,
    Resigned,
    Ruleset,
    Skip,
    TurnChanged,
    Withdrawn,
)

from .table import board, events, on, refusal


def test_every_event_has_its_own_stable_kind():
    assert {event.__name__: event.kind for event in typing.get_args(ludo.Event)} == {
        "Moved": "moved",
        "Captured": "captured",
        "Placed": "placed",
        "ReachedHome": "reached_home",
        "BonusEarned": "bonus_earned",
        "ScoreChanged": "score_changed",
        "Passed": "passed",
        "ExtraRoll": "extra_roll",
        "TurnChanged": "turn_changed",
        "Finished": "finished",
        "Resigned": "resigned",
        "Withdrawn": "withdrawn",
        "GameOver": "game_over",
    }


def test_names_in_events_and_actions_become_colours():
    assert Captured("red", 0, 4, "blue").by is ludo.Color.BLUE
    assert GameOver(["red"], ["red", "blue"]).ranking[1] is ludo.Color.BLUE
    assert Resign(player="green").player is ludo.Color.GREEN


def test_lists_in_events_become_tuples():
    assert Moved("red", 0, 1, [2, 3]) == Moved("red", 0, 1, (2, 3))
    assert ExtraRoll("red", ["six"]) == ExtraRoll("red", ("six",))


def test_a_plain_move():
    assert events(board(red=[YARD, 4]), 2, 1) == [Moved("red", 1, 4, (5, 6)), TurnChanged("yellow")]


def test_a_capture_with_a_six_gives_both_reasons():
    assert events(board(red=[1], yellow=[YARD, 33]), 6, 0) == [
        Moved("red", 0, 1, (2, 3, 4, 5, 6, 7)),
        Captured("yellow", 1, 33, by="red"),
        ExtraRoll("red", ("six", "capture")),
    ]


def test_reaching_home_with_a_six_gives_both_reasons():
    assert events(board(red=[YARD, 50]), 6, 1)[1:] == [
        ReachedHome("red", 1),
        ExtraRoll("red", ("six", "home")),
    ]


def test_a_winner_gets_no_extra_roll():
    assert events(board(red=[50, HOME, HOME, HOME]), 6, 0)[1:] == [
        ReachedHome("red", 0),
        Finished("red"),
        GameOver(("red",), ("red", "yellow")),
    ]


def test_a_finisher_withdraws_from_a_game_that_goes_on():
    rules = Ruleset(play_for_places=True, tokens_to_win=1)
    assert events(board(rules, red=[55, YARD, 12], green=[]), 1, 0)[2:] == [
        Finished("red"),
        Withdrawn("red", 2, 12),
        TurnChanged("green"),
    ]


@pytest.mark.parametrize(
    ("state", "roll", "why", "then"),
    [
        (board(), 3, "no_move", TurnChanged("yellow")),
        (board(sixes=2), 3, "no_move", TurnChanged("yellow")),
        (board(sixes=2), 6, "third_six", TurnChanged("yellow")),
        (board(ludo.LUDU), OFF_BOARD, "off_board", TurnChanged("yellow")),
        (board(), OFF_BOARD, "off_board", ExtraRoll("red", ("rethrow",))),
        (board(Ruleset(three_tries=True)), 3, "no_move", ExtraRoll("red", ("another_try",))),
        (
            board(
                Ruleset(blocks=True, unplayable_six_rolls_again=True), yellow=[on(0, "yellow")] * 2
            ),
            6,
            "no_move",
            ExtraRoll("red", ("six",)),
        ),
    ],
)
def test_a_pass_says_why_and_who_is_next(state, roll, why, then):
    assert events(state, roll) == [Passed("red", why), then]


def test_a_skipped_turn():
    assert ludo.events_for(board(), Skip(player="red")) == (
        Passed("red", "skipped"),
        TurnChanged("yellow"),
    )


def test_only_the_player_to_move_can_be_skipped():
    assert refusal(ludo.events_for, board(), Skip(player="yellow"))[0] == "not_your_turn"


def test_resigning_out_of_turn_changes_no_turn():
    state = board(green=[HOME, 52, 3], blue=[], resigned=["blue"])
    assert ludo.events_for(state, Resign(player="green")) == (
        Resigned("green"),
        Withdrawn("green", 1, 52),
        Withdrawn("green", 2, 3),
    )


def test_resigning_on_your_turn_changes_it():
    assert ludo.events_for(board(green=[]), Resign(player="red")) == (
        Resigned("red"),
        TurnChanged("green"),
    )


def test_a_resignation_that_ends_the_game_withdraws_nothing():
    assert ludo.events_for(board(red=[3]), Resign(player="red")) == (
        Resigned("red"),
        GameOver(("yellow",), ("yellow", "red")),
    )
