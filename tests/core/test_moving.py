"""Entering, walking round, and getting home."""

import copy

import attrs
import pytest

import ludo_rules as ludo
from ludo_rules import HOME, YARD, Pass, Ruleset, TokenMove

from .table import board, complaint, events, movable, play, refusal

BOUNCE = Ruleset(bounce_back=True)


def test_a_six_puts_a_token_on_its_start_square():
    assert play(board(), 6, 2).tokens["red"] == (YARD, YARD, 0, YARD)


@pytest.mark.parametrize("roll", [1, 2, 3, 4, 5])
def test_no_other_roll_enters(roll):
    assert ludo.legal_moves(board(), roll) == (Pass(player="red", roll=roll),)


def test_with_one_to_start_a_one_enters_but_earns_no_roll():
    state = board(Ruleset(one_to_start=True))
    assert [roll for roll in range(1, 7) if movable(state, roll)] == [1, 6]
    after = play(state, 1, 0)
    assert (after.tokens["red"][0], after.turn) == (0, "yellow")


def test_moves_are_listed_in_token_order():
    assert ludo.legal_moves(board(red=[30, YARD, 4, HOME]), 3) == (
        TokenMove(player="red", roll=3, token=0, source=30, target=33),
        TokenMove(player="red", roll=3, token=2, source=4, target=7),
    )


def test_no_square_is_skipped_at_the_entry_to_the_column():
    assert events(board(red=[48]), 5, 0)[0].path == (49, 50, 51, 52, 53)


@pytest.mark.parametrize(("roll", "target"), [(1, 54), (2, 55), (3, HOME)])
def test_a_token_three_from_home_moves_on_one_two_or_three(roll, target):
    assert play(board(red=[53]), roll, 0).tokens["red"][0] == target


def test_a_lone_token_that_would_overshoot_passes_the_turn():
    assert play(board(red=[53, HOME, HOME, HOME]), 4).turn == "yellow"


def test_an_overshooting_six_is_refused():
    move = TokenMove(player="red", roll=6, token=0, source=51, target=57)
    assert refusal(ludo.apply, board(red=[51]), move)[0] == "overshoots"


def test_a_six_from_the_last_track_square_reaches_home():
    assert play(board(red=[50]), 6, 0).tokens["red"][0] == HOME


def test_tokens_of_one_colour_share_any_position():
    assert play(board(red=[53, 53, 53, 51]), 2, 3).tokens["red"] == (53, 53, 53, 53)


@pytest.mark.parametrize(
    ("source", "roll", "path"),
    [(54, 4, (55, 56, 55, 54)), (55, 6, (56, 55, 54, 53, 52, 51)), (54, 2, (55, 56))],
)
def test_with_bounce_back_spare_pips_are_walked_backwards(source, roll, path):
    state = board(BOUNCE, red=[source])
    assert events(state, roll, 0)[0].path == path
    assert play(state, roll, 0).tokens["red"][0] == path[-1]


def test_bouncing_off_home_is_not_reaching_it():
    assert [event.kind for event in events(board(BOUNCE, red=[54]), 4, 0)] == [
        "moved",
        "turn_changed",
    ]


def test_a_token_at_home_never_bounces_out():
    assert movable(board(BOUNCE, red=[HOME]), 3) == []


def test_asking_for_moves_does_not_change_the_state():
    state = board(red=[3, 50], yellow=[30], sixes=2)
    before = copy.copy(state)
    for roll in (*range(1, 7), ludo.OFF_BOARD):
        for move in ludo.legal_moves(state, roll):
            ludo.apply(state, move)
    assert state == before == board(red=[3, 50], yellow=[30], sixes=2)


def test_a_move_is_frozen_and_says_whether_it_is_a_pass():
    (passing,), (moving, *_) = ludo.legal_moves(board(), 1), ludo.legal_moves(board(), 6)
    assert (passing.is_pass, passing.token, moving.is_pass) == (True, None, False)
    with pytest.raises(attrs.exceptions.FrozenInstanceError):
        moving.target = 9


@pytest.mark.parametrize(
    ("red", "roll", "forced"),
    [([], 6, 0), ([], 3, None), ([YARD, 9, 9], 3, 1), ([YARD, YARD, 9], 3, 2)],
)
def test_tokens_on_one_position_are_one_choice(red, roll, forced):
    state = board(red=red)
    assert ludo.forced_move(ludo.legal_moves(state, roll)) == ludo.find_move(state, roll, forced)


def test_nothing_is_forced_when_there_is_a_choice_or_no_move():
    assert ludo.forced_move(ludo.legal_moves(board(red=[9]), 6)) is None
    assert ludo.forced_move(()) is None


def test_forced_move_takes_any_iterable_of_moves_and_nothing_else():
    (passing,) = ludo.legal_moves(board(), 1)
    assert ludo.forced_move(iter([passing])) is passing
    assert refusal(ludo.forced_move, (passing, 3)) == ("mismatch", "3 is not a move")
    assert complaint(ludo.LudoError, ludo.forced_move, passing) == (
        "expected the moves that legal_moves gives, not Pass(player='red', roll=1)"
    )


def test_two_tokens_that_bounce_to_one_target_are_two_choices():
    moves = ludo.legal_moves(board(BOUNCE, red=[55, 51]), 3)
    assert [move.target for move in moves] == [54, 54]
    assert ludo.forced_move(moves) is None


def test_successors_merge_interchangeable_moves():
    state = board(red=[9, YARD, 9, YARD])
    assert [(move.token, after.tokens["red"]) for move, after in ludo.successors(state, 6)] == [
        (0, (15, YARD, 9, YARD)),
        (1, (9, 0, 9, YARD)),
    ]
