"""Each refusal has the right reason, and a message that a player could be shown."""

import contextlib
import pickle

import attrs
import numpy as np
import pytest

import ludo_rules as ludo
from ludo_rules import HOME, OFF_BOARD, YARD, Pass, Ruleset, TokenMove
from ludo_rules._core import finding

from .table import board, complaint, on, play, refusal

STATE = board(red=[10, YARD, 53, HOME])
MOVE = TokenMove(player="red", roll=1, token=0, source=10, target=11)
OVER = ludo.resign(STATE, "yellow")
TAKE_A_MOVE = [ludo.apply, ludo.captures, ludo.events_for]
NOT_ROLLS = [0, 7, -1, True, 2.0, "3", "off_board", None, [], np.True_, np.float64(2)]


@pytest.mark.parametrize(
    ("state", "roll", "token", "reason", "message"),
    [
        (OVER, 1, 9, "game_over", "the game is over: red won"),
        (STATE, OFF_BOARD, 4, "no_such_token", "red has no token 4: choose 0, 1, 2 or 3"),
        (STATE, 1, -1, "no_such_token", "red has no token -1: choose 0, 1, 2 or 3"),
        (STATE, 1, True, "no_such_token", "red has no token True: choose 0, 1, 2 or 3"),
        (STATE, 1, "0", "no_such_token", "red has no token '0': choose 0, 1, 2 or 3"),
        (
            board(Ruleset(tokens_per_player=1)),
            6,
            1,
            "no_such_token",
            "red has no token 1: choose 0",
        ),
        (STATE, OFF_BOARD, 3, "off_board", "red's die left the board, so no token can move"),
        (board(red=[HOME], sixes=2), 6, 0, "third_six", "red's third 6 in a row cannot be played"),
        (STATE, 5, None, "must_move", "red can play the 5, and so cannot pass"),
        (STATE, 5, 3, "already_home", "red's token 3 is already home"),
        (STATE, 5, 1, "needs_entry_roll", "red's token 1 is in the yard and needs a 6, not a 5"),
        (
            board(Ruleset(one_to_start=True)),
            5,
            1,
            "needs_entry_roll",
            "red's token 1 is in the yard and needs a 1 or a 6, not a 5",
        ),
        (STATE, 5, 2, "overshoots", "red's token 2 is 3 from home and cannot move 5"),
        (
            board(
                ludo.LUDU,
                red=[2, 4, 4],
                green=[on(9, "green")] * 2,
                blue=[on(5, "blue")] * 2,
                yellow=[on(7, "yellow")] * 2,
            ),
            5,
            0,
            "blocked",
            "red's token 0 cannot move 5: it is blocked by yellow and blue",
        ),
    ],
)
def test_find_move_says_why_not(state, roll, token, reason, message):
    assert refusal(ludo.find_move, state, roll, token) == (reason, message)


def test_find_move_checks_a_target_if_given():
    assert ludo.find_move(STATE, 1, 0, target=11) == MOVE
    assert refusal(ludo.find_move, STATE, 1, 0, target=0) == (
        "mismatch",
        "with a 1, red's token 0 ends on position 11, not 0",
    )
    assert refusal(ludo.find_move, board(), 1, None, target=0) == (
        "mismatch",
        "a pass moves no token, so it has no target",
    )


@pytest.mark.parametrize("function", TAKE_A_MOVE)
@pytest.mark.parametrize(
    ("change", "reason", "message"),
    [
        ({"player": "yellow", "token": 9}, "not_your_turn", "it is red's turn, not yellow's"),
        ({"player": "pink"}, "not_your_turn", "it is red's turn, not that of 'pink'"),
        ({"player": []}, "not_your_turn", "it is red's turn, not that of []"),
        ({"token": None}, "no_such_token", "red has no token None: choose 0, 1, 2 or 3"),
        ({"token": False}, "no_such_token", "red has no token False: choose 0, 1, 2 or 3"),
        ({"token": -4}, "no_such_token", "red has no token -4: choose 0, 1, 2 or 3"),
        ({"source": 9}, "mismatch", "with a 1, red's token 0 starts from position 10, not 9"),
        ({"target": 56}, "mismatch", "with a 1, red's token 0 ends on position 11, not 56"),
        ({"target": 11.0}, "mismatch", "with a 1, red's token 0 ends on position 11, not 11.0"),
    ],
)
def test_a_forged_move_is_refused(function, change, reason, message):
    assert refusal(function, STATE, attrs.evolve(MOVE, **change)) == (reason, message)


@pytest.mark.parametrize("function", TAKE_A_MOVE)
@pytest.mark.parametrize("value", [None, 0, "r0", (0, 1)])
def test_something_that_is_not_a_move_is_refused(function, value):
    assert refusal(function, STATE, value) == ("mismatch", f"{value!r} is not a move")
    assert refusal(function, OVER, value)[0] == "game_over"


def test_a_resignation_is_not_a_move():
    assert refusal(ludo.apply, STATE, ludo.Resign(player="red"))[0] == "mismatch"


@pytest.mark.parametrize(
    ("later", "reason"),
    [
        (OVER, "game_over"),
        (board(red=[10], yellow=[10], turn="yellow"), "not_your_turn"),
        (board(red=[10], sixes=2), "third_six"),
        (board(Ruleset(blocks=True), red=[10], yellow=[on(12, "yellow")] * 2), "blocked"),
        (board(Ruleset(filters=[ludo.MUST_ENTER]), red=[10]), "filtered"),
        (board(red=[11]), "mismatch"),
    ],
)
def test_a_move_that_was_legal_elsewhere_is_checked_again(later, reason):
    assert refusal(ludo.apply, later, ludo.legal_moves(STATE, 6)[0])[0] == reason


@pytest.mark.parametrize(
    ("later", "reason"),
    [(OVER, "game_over"), (board(turn="yellow"), "not_your_turn"), (STATE, "must_move")],
)
def test_a_pass_that_was_legal_elsewhere_is_checked_again(later, reason):
    assert refusal(ludo.apply, later, ludo.legal_moves(board(), 1)[0])[0] == reason


@pytest.mark.parametrize(
    "state",
    [
        board(red=[10], yellow=[on(12, "yellow")] * 2, sixes=1),
        board(ludo.LUDU, red=[10, 12, 12], yellow=[on(14, "yellow")] * 2),
    ],
)
def test_a_listed_move_is_spared_the_full_check(state, monkeypatch):
    monkeypatch.setattr(finding, "check_turn", lambda *args: pytest.fail("checked in full"))
    for roll in 1, 5, 6, OFF_BOARD:
        moves = ludo.legal_moves(state, roll)
        assert [ludo.captures(state, move) for move in moves] == [()] * len(moves)


def test_a_move_built_by_hand_is_as_good_as_a_listed_one():
    assert ludo.apply(STATE, MOVE) == play(STATE, 1, 0)
    assert ludo.apply(board(), Pass(player="red", roll=1)) == board(turn="yellow")


def test_numpy_integers_are_accepted_and_never_stored():
    move = TokenMove(
        player="red", roll=np.int64(1), token=np.uint8(0), source=np.int8(10), target=np.int8(11)
    )
    assert repr(ludo.apply(STATE, move)) == repr(play(STATE, 1, 0))
    assert repr(ludo.legal_moves(STATE, np.int64(1))[0]) == repr(MOVE)


@pytest.mark.parametrize("state", [STATE, OVER])
@pytest.mark.parametrize("roll", NOT_ROLLS)
def test_a_bad_roll_is_refused_before_anything_else(state, roll):
    for call in (
        (ludo.legal_moves, state, roll),
        (ludo.successors, state, roll),
        (ludo.find_move, state, roll, 0),
        (ludo.apply, state, attrs.evolve(MOVE, roll=roll)),
        (ludo.apply, state, Pass(player="yellow", roll=roll)),
    ):
        assert complaint(ludo.InvalidRollError, *call) == (
            f"{roll!r} is not a roll: a die shows 1 to 6, or is OFF_BOARD"
        )


@pytest.mark.parametrize("roll", [True, 1.0, 7, np.int64(1)])
def test_a_forged_roll_is_never_entered_in_the_shared_tables(roll):
    rules = Ruleset(jump_squares=[1, 2, 3, 5, 8])  # Its tables are its own.
    with contextlib.suppress(ludo.InvalidRollError):
        ludo.apply(board(rules, red=[10]), attrs.evolve(MOVE, roll=roll))
    assert repr(ludo.legal_moves(board(rules, red=[10]), 1)) == repr((MOVE,))


def test_a_number_too_long_to_print_is_still_refused_in_words():
    assert complaint(ludo.InvalidRollError, ludo.legal_moves, STATE, 10**5000).startswith(
        "a huge number is not a roll"
    )


@pytest.mark.parametrize("value", ["x" * 10**6, [[[[[[[[0] * 999]]]]]]]], ids=type)
def test_a_huge_value_makes_a_short_message(value):
    assert len(complaint(ludo.InvalidRollError, ludo.legal_moves, STATE, value)) < 120


@pytest.mark.parametrize(
    "call",
    [
        (ludo.legal_moves, 4, 1),
        (ludo.apply, 4, MOVE),
        (ludo.find_move, 4, 1, 0),
        (ludo.resign, 4, "red"),
        (ludo.skip_turn, 4),
        (ludo.events_for, 4, MOVE),
    ],
)
def test_something_that_is_not_a_state_is_refused(call):
    assert complaint(ludo.InvalidStateError, *call) == (
        "expected a State, such as new_game() gives, not 4"
    )


def test_nobody_resigns_or_is_skipped_after_the_end():
    assert refusal(ludo.resign, OVER, "blue")[0] == "game_over"
    assert refusal(ludo.skip_turn, OVER)[0] == "game_over"


@pytest.mark.parametrize(
    ("player", "name"), [("green", "green"), ("blue", "blue"), (7, "7"), ("x", "'x'")]
)
def test_only_an_active_player_can_resign(player, name):
    assert refusal(ludo.resign, board(green=[], resigned=["green"]), player) == (
        "not_playing",
        f"{name} is not playing, and so cannot resign",
    )


def test_a_finisher_cannot_resign():
    state = board(Ruleset(play_for_places=True), green=[HOME] * 4, finished=["green"])
    assert refusal(ludo.resign, state, "green")[0] == "not_playing"


def test_errors_are_value_errors_that_pickle():
    error = ludo.IllegalMoveError("no", ludo.Reason.BLOCKED)
    error.add_note("game 7")
    copy = pickle.loads(pickle.dumps(error))
    assert (str(copy), copy.reason, copy.__notes__) == ("no", "blocked", ["game 7"])
    for kind in (
        ludo.InvalidRollError,
        ludo.InvalidStateError,
        ludo.InvalidRulesetError,
        ludo.FormatError,
    ):
        copy = pickle.loads(pickle.dumps(kind("no")))
        assert (type(copy), str(copy), kind.__module__) == (kind, "no", "ludo_rules")
        assert isinstance(copy, ludo.LudoError)
    assert issubclass(ludo.LudoError, ValueError)
