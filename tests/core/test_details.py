"""The rarer refusals: which reason comes first, what it says, and what it gives a program."""

import attrs
import pytest

import ludo_rules as ludo
from ludo_rules import HOME, Ruleset, TokenMove
from ludo_rules.variants import GERMAN, JAMAICAN, NIGERIAN

from .table import board, on, refusal

TWO = Ruleset(dice=2)
LAPS = Ruleset(capture_first=True, stacking=False, dice=2)


def refused(function, *args, **kwargs):
    with pytest.raises(ludo.IllegalMoveError) as caught:
        function(*args, **kwargs)
    return caught.value.reason, str(caught.value), caught.value.details


def test_a_pass_with_a_target_names_the_player():
    assert refused(ludo.find_move, board(), 1, None, target=0)[2] == {"player": "red"}


def test_a_third_lucky_roll_is_not_called_a_six():
    assert refused(ludo.find_move, board(JAMAICAN, red=[1], sixes=2), (1, 6), 0) == (
        "third_six",
        "red's third roll of sixes in a row cannot be played",
        {"player": "red", "roll": [6, 1]},
    )


def test_the_die_that_is_named_decides_the_reason():
    assert refusal(ludo.find_move, board(TWO, red=[53]), (5, 2), 0, die=5) == (
        "overshoots",
        "red's token 0 is 3 from home and cannot move 5",
    )


def test_a_filter_comes_before_a_wrong_target():
    state = board(Ruleset(filters=[ludo.MUST_ENTER]), red=[10])
    assert refusal(ludo.find_move, state, 6, 0, target=3)[0] == "filtered"
    state = board(attrs.evolve(state.rules, dice=2), red=[10])
    assert refusal(ludo.find_move, state, (6, 6), 0, target=3)[0] == "mismatch"
    still = ludo.MoveFilter("still", lambda state, moves: [m for m in moves if m.token != 0])
    state = board(attrs.evolve(TWO, filters=[still]), red=[10, 20])
    assert refusal(ludo.find_move, state, (2, 1), 0, target=3)[0] == "filtered"


def test_a_wrong_target_gives_the_die_as_a_number_or_both_as_a_list():
    assert refused(ludo.find_move, board(red=[10]), 2, 0, target=3)[2]["roll"] == 2
    assert refused(ludo.find_move, board(TWO, red=[10]), (2, 1), 0, target=3)[2]["roll"] == [2, 1]


def test_a_token_of_ones_own_in_the_way_is_named_with_its_place():
    assert refused(ludo.find_move, board(GERMAN, yellow=[1, 3], turn="yellow"), 2, 0)[2] == {
        "player": "yellow",
        "token": 0,
        "roll": 2,
        "other_token": 1,
        "position": 3,
        "square": 23,
    }


@pytest.mark.parametrize(("has_captured", "target"), [([], 0), (["red"], 52)])
def test_the_reason_follows_the_way_that_the_colour_must_take(has_captured, target):
    state = board(LAPS, red=[50, target], has_captured=has_captured)
    assert refusal(ludo.find_move, state, (3, 2), 0, target=target) == (
        "own_token",
        "red's token 0 cannot move 2: it would land on token 1",
    )


def test_a_play_of_one_die_is_refused_with_its_token_and_the_whole_roll():
    half = TokenMove(player="red", roll=3, token=1, source=5, target=8, dice=(3, 2))
    reason, _, details = refused(ludo.apply, board(TWO, red=[1, 5]), half)
    assert (reason, details) == ("must_use_both", {"player": "red", "token": 1, "roll": [3, 2]})


@pytest.mark.parametrize("row", [[1], [HOME, 1]])
def test_a_second_target_alone_is_taken_for_the_first_tokens(row):
    token = len(row) - 1
    state = board(attrs.evolve(NIGERIAN, tokens_per_player=len(row)), red=row)
    assert refusal(ludo.find_move, state, (3, 2), token, then_target=9) == (
        "mismatch",
        f"with a 2, red's token {token} ends on position 6, not 9",
    )


def test_a_second_step_is_judged_with_the_token_passing_over_its_victim():
    state = board(NIGERIAN, red=[1], yellow=[on(4, "yellow")])
    assert refusal(ludo.find_move, state, (3, 2), 0, die=3, then_token=0, then_target=9) == (
        "mismatch",
        "with a 2, red's token 0 ends on position 6, not 9",
    )


def test_a_second_step_after_the_finish_is_refused_with_the_whole_roll():
    state = board(TWO, red=[53, HOME, HOME, HOME])
    details = refused(ludo.find_move, state, (3, 2), 0, die=3, then_token=0)[2]
    assert details == {"player": "red", "roll": [3, 2]}


def test_a_forged_second_step_is_named():
    state = board(TWO, red=[1])
    move = ludo.find_move(state, (3, 2), 0)
    assert refusal(ludo.apply, state, attrs.evolve(move, then="on"))[1] == "'on' is not a move"
    twice = attrs.evolve(move, then=attrs.evolve(move.then, roll=3, target=7))
    assert refusal(ludo.apply, state, twice) == ("mismatch", "red has 2 to play, not 3")


@pytest.mark.parametrize("token", [-1, 4])
def test_a_wrong_token_is_given_back_as_the_number_that_it_was(token):
    assert refused(ludo.find_move, board(), 1, token)[2]["token"] == token
