import pickle

import attrs
import numpy as np
import pytest

import ludo_rules as ludo
from ludo_rules import HOME, OFF_BOARD, ExtraRoll, Moved, Ruleset, TokenMove
from ludo_rules.variants import JAMAICAN, NIGERIAN

from .table import board, complaint, events, on, play, refusal

TWO = Ruleset(dice=2)
DONE = [HOME] * 3


def y(square):
    return on(square, "yellow")


def plays(state, roll):
    """Each play as its steps, and each step as a die, a token and a target."""
    moves = ludo.legal_moves(state, roll)
    return [[(s.roll, s.token, s.target) for s in move.steps] for move in moves]


def test_plays_are_listed_by_die_then_by_first_move_then_by_second():
    assert plays(board(TWO, red=[1, 20]), (2, 3)) == [
        [(3, 0, 4), (2, 0, 6)],
        [(3, 0, 4), (2, 1, 22)],
        [(3, 1, 23), (2, 0, 3)],
        [(3, 1, 23), (2, 1, 25)],
        [(2, 0, 3), (3, 0, 6)],
        [(2, 0, 3), (3, 1, 23)],
        [(2, 1, 22), (3, 0, 4)],
        [(2, 1, 22), (3, 1, 25)],
    ]
    assert plays(board(TWO, red=[1]), (2, 2)) == [[(2, 0, 3), (2, 0, 5)]]


@pytest.mark.parametrize("roll", [(2, 3), (3, 2), [2, 3], np.array([2, 3])])
def test_a_play_holds_the_pair_high_first_and_its_second_step(roll):
    move = ludo.legal_moves(board(TWO, red=[1]), roll)[0]
    assert repr(move) == (
        "TokenMove(player='red', roll=3, token=0, source=1, target=4, dice=(3, 2), "
        "then=TokenMove(player='red', roll=2, token=0, source=4, target=6))"
    )
    assert (move.steps, move.throw) == ((move, move.then), (3, 2))
    (passing,) = ludo.legal_moves(board(TWO), roll)
    assert (passing, passing.steps, passing.throw) == (
        ludo.Pass(player="red", roll=roll),
        (),
        (3, 2),
    )


@pytest.mark.parametrize(
    "roll", [3, (3,), (1, 2, 3), (0, 3), (True, 3), (3, OFF_BOARD), "33", {3, 4}]
)
def test_anything_but_a_pair_is_no_roll(roll):
    assert complaint(ludo.InvalidRollError, ludo.legal_moves, board(TWO), roll) == (
        f"{roll!r} is not a roll: two dice show a pair such as (6, 3), or are OFF_BOARD"
    )
    assert "a die shows" in complaint(ludo.InvalidRollError, ludo.legal_moves, board(), (6, 3))


def test_throw_rolls_once_for_each_die_and_either_may_leave_the_board():
    class Loaded(ludo.Dice):
        def __init__(self, *rolls):
            self.rolls = list(rolls)

        def roll(self):
            return self.rolls.pop(0)

    dice = Loaded(2, 5, 3, OFF_BOARD, 1, 4, OFF_BOARD)
    assert [dice.throw(r) for r in (TWO, ludo.ONLINE, TWO, TWO)] == [
        (2, 5),
        3,
        OFF_BOARD,
        OFF_BOARD,
    ]
    assert (
        complaint(ludo.InvalidRulesetError, dice.throw, "two") == "throw takes a Ruleset, not 'two'"
    )


def test_only_a_die_enters_a_token_and_never_a_sum():
    assert plays(board(TWO), (4, 2)) == [[]]
    assert plays(board(TWO), (6, 2))[0] == [(6, 0, 0), (2, 0, 2)]


def test_the_second_die_is_played_on_the_board_that_the_first_leaves():
    state = board(JAMAICAN, red=[1], yellow=[y(3)] * 2)
    assert plays(state, (4, 1)) == [[(1, 0, 2)]]
    assert plays(board(attrs.evolve(TWO, jump_squares=[4, 11]), red=[1]), (3, 3)) == [
        [(3, 0, 4), (3, 0, 14)]
    ]


def test_both_dice_must_be_played_if_they_can_and_otherwise_either_may_be():
    state = board(TWO, red=[52, 54, HOME, HOME])
    assert plays(state, (3, 2)) == [[(3, 0, 55), (2, 1, 56)], [(2, 1, 56), (3, 0, 55)]]
    assert refusal(play, state, (3, 2), 0, die=2) == (
        "must_use_both",
        "red can play both dice, and so cannot play only one",
    )
    half = TokenMove(player="red", roll=3, token=0, source=52, target=55, dice=(3, 2))
    assert refusal(ludo.apply, state, half)[0] == "must_use_both"
    assert plays(board(TWO, red=[52, *DONE]), (3, 2)) == [[(3, 0, 55)], [(2, 0, 54)]]


def test_a_first_move_that_finishes_is_a_full_play_and_nothing_follows_it():
    state = board(attrs.evolve(TWO, tokens_to_win=1), red=[54, 9])
    assert [play for play in plays(state, (3, 2)) if len(play) == 1] == [[(2, 0, 56)]]
    assert refusal(play, state, (3, 2), 0, die=2, then_token=1) == (
        "mismatch",
        "red's move ends with its first step, so it has no second",
    )
    assert plays(board(TWO, red=[53, *DONE]), (3, 2)) == [[(3, 0, 56)]]


@pytest.mark.parametrize(
    ("rules", "roll", "turn"),
    [
        (TWO, (6, 6), "red"),
        (TWO, (6, 5), "yellow"),
        (TWO, (5, 5), "yellow"),
        (JAMAICAN, (1, 6), "red"),
    ],
)
def test_a_lucky_roll_earns_another_and_is_counted(rules, roll, turn):
    after = play(board(rules, red=[1]), roll, 0)
    assert (after.turn, after.sixes) == (turn, int(turn == "red"))


def test_the_third_lucky_roll_is_forfeited_and_an_unplayable_one_may_count():
    state = board(JAMAICAN, red=[1], sixes=2)
    assert events(state, (6, 1))[0] == ludo.Passed("red", "third_six")
    assert refusal(play, state, (6, 1), 0)[0] == "third_six"
    assert play(board(NIGERIAN, red=[55, *DONE]), (6, 6)).turn == "red"
    assert play(board(NIGERIAN, red=[55, *DONE]), (6, 5)).turn == "yellow"
    assert play(state, OFF_BOARD).turn == "yellow"


def test_either_move_earns_its_bonus_after_the_whole_play():
    state = board(TWO, red=[1, 54], yellow=[y(4)])
    assert events(state, (3, 2), 0, then_token=1) == [
        Moved("red", 0, 1, (2, 3, 4)),
        ludo.Captured("yellow", 0, y(4), "red"),
        Moved("red", 1, 54, (55, 56)),
        ludo.ReachedHome("red", 1),
        ExtraRoll("red", ["capture", "home"]),
    ]


def test_a_capture_with_the_first_die_opens_the_column_to_the_second():
    state = board(attrs.evolve(TWO, capture_first=True), red=[1, 50], yellow=[y(4)])
    assert ludo.find_move(state, (3, 2), 0, then_token=1).then.target == 52
    assert ludo.find_move(state, (3, 2), 1, die=2).target == 0


def test_a_token_that_plays_both_dice_passes_over_the_cell_between():
    state = board(NIGERIAN, red=[1], yellow=[y(4)])
    assert plays(state, (3, 2))[0] == [(3, 0, 4), (2, 0, 6)]
    assert play(state, (3, 2), 0).tokens == board(red=[6], yellow=[y(4)]).tokens
    guarded = attrs.evolve(NIGERIAN, repel=True, safe_squares=[4], jump_squares=[3, 9])
    for die in 2, 3:
        assert play(attrs.evolve(state, rules=guarded), (3, 2), 0, die=die).tokens["red"][0] == 6


def test_so_it_captures_with_the_first_die_only_if_another_plays_the_second_or_none_can():
    state = board(NIGERIAN, red=[1, 20], yellow=[y(4)])
    assert play(state, (3, 2), 0, then_token=1).tokens["red"][:2] == (HOME, 22)
    walled = board(attrs.evolve(NIGERIAN, blocks=True), red=[1], yellow=[y(3), y(4), y(4)])
    assert plays(walled, (5, 2)) == [[(2, 0, 3)]]
    assert play(walled, (5, 2), 0).tokens["red"][0] == HOME


def test_a_capture_that_would_finish_is_not_full_and_the_same_token_must_go_on():
    assert plays(board(NIGERIAN, red=[1, *DONE], yellow=[y(4)]), (3, 3)) == [[(3, 0, 4), (3, 0, 7)]]
    state = board(attrs.evolve(NIGERIAN, tokens_to_win=1), red=[1, 20], yellow=[y(4)])
    assert refusal(play, state, (3, 3), 0, then_token=1) == (
        "mismatch",
        "red's move ends with its first step, so it has no second",
    )


def test_a_kick_does_not_pass_over():
    state = board(attrs.evolve(NIGERIAN, back_kicks=True), red=[7, 20], yellow=[y(4)])
    assert [play for play in plays(state, (3, 3)) if play[0] == (3, 0, 4)] == [
        [(3, 0, 4), (3, 1, 23)]
    ]


def test_the_start_is_cleared_with_each_die():
    state = board(attrs.evolve(TWO, clear_start=True), red=[9])
    assert [play for play in plays(state, (6, 2)) if play[0] == (6, 1, 0)] == [
        [(6, 1, 0), (2, 1, 2)]
    ]
    assert refusal(play, state, (6, 2), 1, then_token=0)[0] == "must_clear_start"


def test_filters_get_whole_plays():
    state = board(attrs.evolve(TWO, filters=[ludo.MUST_CAPTURE]), red=[1], yellow=[y(6)])
    assert len(plays(state, (3, 2))) == 2
    rules = attrs.evolve(TWO, filters=[ludo.MUST_ENTER], tokens_per_player=2)
    assert [(1, 0, 2), (6, 1, 0)] in plays(board(rules, red=[1]), (6, 1))
    assert refusal(play, board(rules, red=[1]), (6, 1), 0, then_token=0) == (
        "filtered",
        "red's token 0 cannot move 6 and 1 under the rule 'must_enter': "
        "A player who can bring a token out of the yard must.",
    )


def test_plays_that_come_to_the_same_are_one_choice():
    lone, hunting = board(TWO, red=[1]), board(TWO, red=[1], yellow=[y(4)])
    moves = ludo.legal_moves(lone, (3, 2))
    assert len(moves) == 2
    assert moves == ludo.legal_moves(hunting, (3, 2))  # So the moves alone cannot tell.
    for same in moves, pickle.loads(pickle.dumps(moves)):
        assert ludo.forced_move(same, lone) == moves[0]
        assert ludo.forced_move(same, hunting) is ludo.forced_move(same) is None
    reached = [
        after.tokens["red"][:2] for _, after in ludo.successors(board(TWO, red=[1, 1]), (3, 2))
    ]
    assert reached == [(6, 1), (4, 3)]


def test_find_move_and_apply_can_name_every_play():
    state = board(attrs.evolve(TWO, back_kicks=True), red=[7, 20], yellow=[y(4), y(5), y(18)])
    for move in ludo.legal_moves(state, (3, 2)):
        second = {"then_token": move.then.token, "then_target": move.then.target}
        found = ludo.find_move(
            state, (2, 3), move.token, target=move.target, die=move.roll, **second
        )
        by_hand = attrs.evolve(move, dice=[2, 3], then=attrs.evolve(move.then, dice=(3, 2)))
        assert found == by_hand == move
        assert ludo.apply(state, by_hand) == ludo.apply(state, move)


STATE = board(JAMAICAN, red=[1, 52], yellow=[y(6)] * 2)
PLAY = ludo.find_move(STATE, (3, 2), 0, then_token=1)


@pytest.mark.parametrize(
    ("details", "reason", "message"),
    [
        ({"die": 4}, "mismatch", "red has 3 and 2 to play, not 4"),
        ({"target": 9}, "mismatch", "with a 3 or 2, red's token 0 ends on position 4 or 3, not 9"),
        ({"then_token": 0}, "blocked", "red's token 0 cannot move 2: it is blocked by yellow"),
        ({"then_token": 7}, "no_such_token", "red has no token 7: choose 0, 1, 2 or 3"),
        (
            {"then_token": 2},
            "needs_entry_roll",
            "red's token 2 is in the yard and needs a 6, not a 2",
        ),
        (
            {"then_token": 1, "then_target": 9},
            "mismatch",
            "with a 2, red's token 1 ends on position 54, not 9",
        ),
    ],
)
def test_the_moves_of_a_play_are_checked_in_order(details, reason, message):
    assert refusal(ludo.find_move, STATE, (3, 2), 0, **details) == (reason, message)


def test_a_target_shows_which_die_was_meant():
    assert refusal(ludo.find_move, STATE, (5, 2), 0, target=6)[0] == "blocked"
    assert refusal(ludo.find_move, STATE, (5, 2), 2)[0] == "needs_entry_roll"
    assert refusal(ludo.find_move, STATE, (5, 2), None) == (
        "must_move",
        "red can play the 5 and 2, and so cannot pass",
    )


@pytest.mark.parametrize(
    ("then", "reason"),
    [
        (attrs.evolve(PLAY.then, roll=3, target=55), "mismatch"),
        (attrs.evolve(PLAY.then, source=51), "mismatch"),
        (attrs.evolve(PLAY.then, player="yellow"), "not_your_turn"),
        (attrs.evolve(PLAY.then, then=PLAY.then), "mismatch"),
        ("next", "mismatch"),
    ],
)
def test_a_forged_second_step_is_refused(then, reason):
    assert refusal(ludo.apply, STATE, attrs.evolve(PLAY, then=then))[0] == reason


def test_one_die_has_no_second_step():
    state = board(red=[1, 52])
    assert refusal(ludo.apply, state, attrs.evolve(PLAY, dice=None))[0] == "mismatch"
    assert ludo.find_move(state, 3, 0, die=3).steps == (ludo.legal_moves(state, 3)[0],)
