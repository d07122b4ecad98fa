"""Boards of other shapes, and what they allow."""

import pickle

import attrs
import numpy as np
import pytest

import ludo_rules as ludo
from ludo_rules import (
    FIVE_ARMS,
    GERMAN_BOARD,
    SIX_ARMS,
    STANDARD_BOARD,
    YARD,
    Board,
    ReachedHome,
    Ruleset,
)
from ludo_rules.variants import ALL, GERMAN, GHANAIAN, SIX

from .table import board, complaint, events, movable, play, refusal, targets

NO_SHARED_HOME = Ruleset(board=GERMAN_BOARD, stacking=False)


@pytest.mark.parametrize(
    ("shape", "squares", "entry", "home"),
    [
        (STANDARD_BOARD, 52, 50, 56),
        (FIVE_ARMS, 65, 63, 69),
        (SIX_ARMS, 78, 76, 82),
        (GERMAN_BOARD, 40, 39, 43),
        (Board(arms=5, arm_length=7, full_lap=True, column_length=1), 35, 34, 36),
    ],
)
def test_a_board_knows_its_measures_and_each_cell_has_one_position(shape, squares, entry, home):
    assert (shape.track_length, shape.entry, shape.home) == (squares, entry, home)
    for color in shape.colors:
        cells = {at: cell for at in shape.positions if (cell := shape.cell(color, at)) is not None}
        assert set(range(squares)) <= set(cells.values())
        assert {shape.position(color, cell): cell for cell in cells.values()} == cells
        assert shape.square(color, 0) == shape.arm_length * color.seat
        assert shape.square(color, entry + 1) is None


def test_seats_4_and_5_are_orange_and_purple():
    assert SIX_ARMS.colors[4:] == (ludo.Color.ORANGE, ludo.Color("purple"))
    assert [color.seat for color in SIX_ARMS.colors] == [0, 1, 2, 3, 4, 5]


def test_only_arms_of_13_have_stars():
    assert FIVE_ARMS.star_squares == {8, 21, 34, 47, 60}
    assert (GERMAN_BOARD.start_squares, GERMAN_BOARD.star_squares) == ({0, 10, 20, 30}, set())


def test_the_standard_safe_squares_mean_any_boards_starts_and_stars():
    assert SIX.safe_squares == {0, 8, 13, 21, 26, 34, 39, 47, 52, 60, 65, 73}
    assert NO_SHARED_HOME.safe_squares == {0, 10, 20, 30}
    assert Ruleset(board=SIX_ARMS, safe_squares=[0, 8]).safe_squares == {0, 8}


@pytest.mark.parametrize(
    ("shape", "count", "seats"),
    [
        (FIVE_ARMS, 2, [0, 2]),
        (FIVE_ARMS, 3, [0, 1, 3]),
        (SIX_ARMS, 2, [0, 3]),
        (SIX_ARMS, 4, [0, 1, 3, 4]),
    ],
)
def test_players_are_spread_round_the_board(shape, count, seats):
    assert [color.seat for color in ludo.new_game(count, Ruleset(board=shape)).players] == seats


def test_the_turn_goes_round_all_six_seats():
    assert ludo.skip_turn(ludo.new_game(6, SIX, first="blue")).turn == "orange"
    assert ludo.skip_turn(ludo.new_game(6, SIX, first="purple")).turn == "red"


def test_a_board_seats_only_its_own_colours():
    assert complaint(ludo.InvalidStateError, ludo.new_game, 7, SIX) == (
        "players must be 2, 3, 4, 5, 6 or a list of colours, not 7"
    )
    wrong = "'orange' is not a colour of this board: choose red, green, yellow or blue"
    assert complaint(ludo.InvalidStateError, ludo.new_game, ["red", "orange"]) == wrong
    assert complaint(ludo.InvalidStateError, board, orange=[]) == wrong
    assert "orange" not in ludo.new_game().tokens


@pytest.mark.parametrize(
    ("position", "steps"), [(YARD, 57), (0, 56), (56, 0), (57, 57), (58, 46), (62, 50), (72, 24)]
)
def test_steps_to_go_count_the_way_back_from_off_the_usual_way(position, steps):
    assert STANDARD_BOARD.steps_to_go(position) == steps


def test_a_board_refuses_what_is_not_on_it():
    assert complaint(ludo.InvalidStateError, STANDARD_BOARD.square, "red", 73) == (
        "73 is not a position: they run from -1 (yard) to 56 (home), and on to 72 off the usual way"
    )
    assert complaint(ludo.InvalidStateError, GERMAN_BOARD.is_home, 44).endswith("to 43 (home)")
    assert complaint(ludo.InvalidStateError, GERMAN_BOARD.position, "red", 56) == (
        "56 is not a cell of this board"
    )
    assert GERMAN_BOARD.position("red", GERMAN_BOARD.cell("green", 40)) is None


def test_a_board_is_a_value():
    odd = Board(arms=np.int8(5), column_length=3)
    assert repr((odd, FIVE_ARMS, SIX)) == (
        "(Board(arms=5, column_length=3), FIVE_ARMS, Ruleset(board=SIX_ARMS))"
    )
    assert Ruleset(board={"arms": 5, "column_length": 3}).board == odd
    assert pickle.loads(pickle.dumps(dict(ALL))) == ALL


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"arms": 7}, "arms must be a whole number from 4 to 6, not 7"),
        ({"arms": 3}, "arms must be a whole number from 4 to 6, not 3"),
        ({"arm_length": 6}, "arm_length must be a whole number from 7 to 20, not 6"),
        ({"arm_length": 21}, "arm_length must be a whole number from 7 to 20, not 21"),
        ({"column_length": 0}, "column_length must be a whole number from 1 to 8, not 0"),
        ({"column_length": 9}, "column_length must be a whole number from 1 to 8, not 9"),
        ({"full_lap": 1}, "full_lap must be True or False, not 1"),
        ({"arm": 5}, "'arm' is not an option (did you mean 'arms'?)"),
    ],
)
def test_a_board_out_of_range_is_refused(options, message):
    assert complaint(ludo.InvalidRulesetError, Board, **options) == message


GERMAN_WITH = {"board": GERMAN_BOARD, "stacking": False}
NOT_STANDARD = "needs the standard board, or one that differs from it only in arms"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"board": "six"}, "board must be a Board or its options, not 'six'"),
        ({"dice": 3}, "dice must be 1 or 2, not 3"),
        ({"board": FIVE_ARMS, "teams": True}, "teams needs a board with 4 arms"),
        (
            GERMAN_WITH | {"safe_squares": [40]},
            "safe_squares holds 40, but a square is a whole number from 0 to 39",
        ),
        (
            {"jump_squares": [52]},
            "jump_squares holds 52, but a square is a whole number from 0 to 51",
        ),
        (
            {"safe_squares": range(10**9)},
            "safe_squares must be a short list, not range(0, 1000000000)",
        ),
        (
            {"stacking": False, "tokens_out": 2},
            "stacking=False cannot go with tokens_out above 1",
        ),
        ({"either_six": True}, "either_six needs dice=2"),
        (
            {"board": Board(column_length=4), "bounce_back": True},
            "bounce_back needs a column of 5 cells or more to bounce into",
        ),
        ({"jump_squares": [4, 13]}, "jump_squares cannot hold a start square, but it holds 13"),
        (
            {"capture_first": True, "safe_squares": range(51), "jump_squares": [51]},
            "capture_first needs a square that is neither safe nor a jump square",
        ),
        ({"board": GERMAN_BOARD}, "stacking needs a board with a shared home"),
        (GERMAN_WITH | {"jump_squares": [4]}, "jump_squares needs a board with a shared home"),
        (
            GERMAN_WITH | {"capturer_goes_home": True},
            "capturer_goes_home needs a board with a shared home",
        ),
        (
            {"board": Board(shared_home=False), "stacking": False, "bounce_back": True},
            "bounce_back needs a board with a shared home",
        ),
        (
            {"board": Board(shared_home=False, column_length=3), "stacking": False},
            "without a shared home, a column of 3 cannot hold 4 tokens: lower tokens_per_player",
        ),
        ({"board": Board(full_lap=True), "side_kicks": True}, f"side_kicks {NOT_STANDARD}"),
        ({"board": Board(column_length=6), "home_kicks": True}, f"home_kicks {NOT_STANDARD}"),
    ],
)
def test_options_that_make_no_game_are_refused(options, message):
    assert complaint(ludo.InvalidRulesetError, Ruleset, **options) == message


def test_kicks_work_on_six_arms():
    assert targets(board(attrs.evolve(GHANAIAN, board=SIX_ARMS), red=[62], purple=[77]), 2) == [
        64,
        104,
    ]


def test_with_a_full_lap_a_token_walks_the_square_behind_its_start():
    assert events(board(NO_SHARED_HOME, red=[38]), 2, 0)[0].path == (39, 40)
    assert GERMAN_BOARD.square("green", 39) == 9


def test_without_a_shared_home_a_token_reaches_home_on_entering_its_column():
    assert ReachedHome("red", 0) in events(board(NO_SHARED_HOME, red=[38]), 2, 0)
    assert ReachedHome("red", 0) not in events(board(NO_SHARED_HOME, red=[40]), 2, 0)
    assert play(board(NO_SHARED_HOME, red=[39, 41, 42, 43]), 1, 0).winner == "red"


def test_it_may_go_deeper_over_other_tokens_but_not_past_the_end():
    state = board(NO_SHARED_HOME, red=[40, 41, 43])
    assert targets(state, 2) == [42]
    assert refusal(play, state, 4, 0) == (
        "overshoots",
        "red's token 0 is 3 from the end of its column and cannot move 4",
    )
    assert refusal(play, state, 1, 2)[0] == "already_home"


def test_it_stays_there_if_its_owner_leaves():
    state = ludo.resign(board(NO_SHARED_HOME, green=[41, 39]), "green")
    assert state.tokens["green"] == (41, YARD, YARD, YARD)


@pytest.mark.parametrize(
    ("row", "turn"), [([43, 42], "red"), ([43, 41], "yellow"), ([42], "yellow")]
)
def test_three_tries_needs_every_deeper_cell_filled(row, turn):
    rules = attrs.evolve(NO_SHARED_HOME, three_tries=True)
    assert play(board(rules, red=row), 5).turn == turn
    if turn == "yellow":
        assert "tries must be 0" in complaint(
            ludo.InvalidStateError, board, rules, red=row, tries=1
        )


def test_without_stacking_a_token_does_not_land_on_its_own_colour_but_home_is_shared():
    state = board(Ruleset(stacking=False), red=[0, 3, 53, 56])
    assert movable(state, 3) == [1, 2]
    assert refusal(play, state, 3, 0) == (
        "own_token",
        "red's token 0 cannot move 3: it would land on token 1",
    )
    assert refusal(play, board(state.rules, red=[0]), 6, 1)[0] == "own_token"
    assert targets(board(Ruleset(stacking=False, bounce_back=True), red=[54]), 4) == [54]
    assert complaint(ludo.InvalidStateError, board, state.rules, red=[52, 52, 56, 56]) == (
        "red has two tokens on position 52, but stacking is off"
    )


def test_the_start_must_be_cleared_while_a_token_waits_if_it_can_be():
    assert movable(board(GERMAN, red=[9, 0]), 2) == [1]
    assert refusal(play, board(GERMAN, red=[9, 0]), 2, 0) == (
        "must_clear_start",
        "red's token 0 cannot move 2: token 1 must leave the start square first",
    )
    assert movable(board(GERMAN, red=[2, 0]), 2) == [0]
    assert movable(board(GERMAN, red=[9, 0, 20, 30]), 2) == [0, 1, 2, 3]
    assert movable(board(attrs.evolve(GERMAN, clear_start=False), red=[9, 0]), 2) == [0, 1]


def test_each_game_has_the_options_of_its_table():
    table = {"safe_squares": [], "capture_bonus": False, "home_bonus": False}
    table |= {"third_six_forfeits": False}
    ludu = table | {"blocks": True, "off_board_loss": True}
    table |= {"unplayable_six_rolls_again": True}
    danish = ["own_start_safe", "safe_pairs", "repel", "bounce_back", "three_tries"]
    expected = {
        "online": {},
        "ludu": ludu,
        "five": {"board": FIVE_ARMS},
        "six": {"board": SIX_ARMS},
        "capture_first": {"capture_first": True},
        "ghanaian": ludu | {"back_kicks": True, "side_kicks": True, "home_kicks": True},
        "nigerian": table | {"dice": 2, "capturer_goes_home": True},
        "jamaican": ludu | {"dice": 2, "either_six": True, "third_six_forfeits": True},
        "german": table
        | GERMAN_WITH
        | {"clear_start": True, "filters": [ludo.MUST_ENTER], "tokens_out": 1},
        "danish": table
        | dict.fromkeys(danish, True)
        | {"safe_squares": [8, 21, 34, 47], "jump_squares": [4, 11, 17, 24, 30, 37, 43, 50]},
        "banked": {"bank_sixes": True},
        "two_colors": table
        | {"dice": 2, "capturer_goes_home": True, "teams": True, "partner_tokens": "always"},
        "points": dict.fromkeys(["safe_pairs", "capture_to_start", "points"], True)
        | {"tokens_out": 4, "turn_limit": 24},
        "spanish": dict.fromkeys(["barriers", "six_counts_seven", "third_six_returns"], True)
        | {"board": {"arm_length": 17, "column_length": 7, "early_turn": 3}}
        | {"safe_squares": [0, 7, 12, 17, 24, 29, 34, 41, 46, 51, 58, 63]}
        | {"entry_roll": 5, "filters": [ludo.MUST_ENTER], "capture_steps": 20, "home_steps": 10}
        | {"unplayable_six_rolls_again": True, "capture_bonus": False, "home_bonus": False},
    }
    assert list(expected) == list(ALL)
    assert {name: Ruleset(**options) for name, options in expected.items()} == ALL
