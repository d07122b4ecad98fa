"""Captures, and all that prevents them: safe squares, pairs, blocks and partners."""

import pytest

import ludo_rules as ludo
from ludo_rules import YARD, Ruleset, block_positions

from .table import board, ludu, movable, on, play, refusal

BLOCKS = Ruleset(blocks=True)
PAIRS = Ruleset(safe_pairs=True)


def captured(state, roll, token):
    return ludo.captures(state, ludo.find_move(state, roll, token))


def test_landing_on_an_opponent_sends_it_to_its_yard():
    state = board(red=[2], yellow=[3, on(5, "yellow")])
    assert captured(state, 3, 0) == (("yellow", 1),)
    assert play(state, 3, 0).tokens["yellow"] == (3, YARD, YARD, YARD)


def test_passing_an_opponent_captures_nothing():
    assert captured(board(red=[2], yellow=[on(5, "yellow")]), 4, 0) == ()


def test_a_pass_captures_nothing():
    assert captured(board(), 4, None) == ()


def test_a_capture_works_across_the_wrap():
    assert captured(board(blue=[on(50, "blue")], red=[1], turn="blue"), 3, 0) == (("red", 0),)


@pytest.mark.parametrize("square", [8, 13, 21, 26, 34, 39, 47])
def test_nothing_is_captured_on_a_start_square_or_a_star(square):
    state = board(red=[square - 2], yellow=[on(square, "yellow")])
    assert play(state, 2, 0).tokens["yellow"] == state.tokens["yellow"]


def test_entering_captures_only_where_the_start_square_is_not_safe():
    assert captured(board(yellow=[on(0, "yellow")]), 6, 0) == ()
    assert captured(board(ludo.LUDU, yellow=[on(0, "yellow")]), 6, 0) == (("yellow", 0),)


def test_any_square_can_be_made_safe():
    rules = Ruleset(safe_squares=[5])
    yellow = [on(5, "yellow"), on(8, "yellow")]
    assert captured(board(rules, red=[2], yellow=yellow), 3, 0) == ()
    assert captured(board(rules, red=[2], yellow=yellow), 6, 0) == (("yellow", 1),)


def test_a_token_in_its_column_cannot_be_captured():
    # Had red's 51 and 53 been track positions, they would be squares 51 and 1.
    state = board(ludo.LUDU, red=[51, 53], yellow=[on(49, "yellow")], turn="yellow")
    assert captured(state, 2, 0) == captured(state, 4, 0) == ()


def test_a_token_in_its_column_captures_nothing():
    state = board(ludo.LUDU, red=[50], yellow=[on(51, "yellow"), on(1, "yellow"), 51, 53])
    assert captured(state, 1, 0) == captured(state, 3, 0) == ()


def test_without_blocks_a_whole_stack_is_captured():
    there = on(5, "yellow")
    state = board(red=[2], yellow=[there, 1, there, there])
    assert captured(state, 3, 0) == (("yellow", 0), ("yellow", 2), ("yellow", 3))
    assert play(state, 3, 0).tokens["yellow"] == (YARD, 1, YARD, YARD)


def test_a_safe_pair_is_not_captured_and_stops_nobody():
    state = board(PAIRS, red=[2], yellow=[on(5, "yellow")] * 2)
    assert play(state, 3, 0).tokens["yellow"] == state.tokens["yellow"]
    assert movable(state, 4) == [0]


def test_a_single_token_beside_a_safe_pair_is_captured():
    state = board(PAIRS, red=[2], yellow=[on(5, "yellow")] * 2, green=[on(5, "green")])
    assert captured(state, 3, 0) == (("green", 0),)


def test_a_block_can_be_neither_passed_nor_landed_on():
    state = board(ludo.LUDU, red=[2], yellow=[on(5, "yellow")] * 2)
    assert [roll for roll in range(1, 7) if 0 in movable(state, roll)] == [1, 2]


def test_three_tokens_are_a_block_too():
    assert movable(board(BLOCKS, red=[2], yellow=[on(5, "yellow")] * 3), 4) == []


def test_a_block_holds_on_a_safe_square():
    assert movable(board(BLOCKS, red=[6], yellow=[on(8, "yellow")] * 2), 2) == []


def test_a_block_on_the_start_square_bars_entry():
    assert movable(board(BLOCKS, yellow=[on(0, "yellow")] * 2), 6) == []


def test_a_block_just_past_the_start_square_does_not_bar_entry():
    assert movable(board(BLOCKS, yellow=[on(1, "yellow")] * 2), 6) == [0, 1, 2, 3]


def test_a_block_past_the_entry_to_the_column_does_not_bar_it():
    assert movable(board(BLOCKS, red=[49], yellow=[on(51, "yellow")] * 2), 4) == [0]


def test_two_colours_on_a_square_are_not_a_block():
    state = board(BLOCKS, red=[6], yellow=[on(8, "yellow")], green=[on(8, "green")])
    assert movable(state, 4) == [0]


def test_your_own_block_does_not_stop_you_and_may_be_split():
    assert movable(board(ludo.LUDU, red=[2, 5, 5]), 4) == [0, 1, 2]


def test_a_token_may_leave_a_square_that_it_shares_with_a_block():
    assert movable(board(BLOCKS, red=[8], yellow=[on(8, "yellow")] * 2), 1) == [0]


def test_a_block_stands_from_the_move_that_makes_it_to_the_move_that_splits_it():
    state = board(ludo.LUDU, red=[30, 28], yellow=[on(29, "yellow")])
    state = play(state, 2, 1)
    assert refusal(play, state, 2, 0)[0] == "blocked"
    state = play(play(state, 2), 5, 0)
    assert movable(state, 2) == [0]


def test_the_blocks_on_the_board_can_be_listed_for_a_picture():
    rows = {"red": [5, 0, 5, 5], "yellow": [53, 53, YARD, YARD], "blue": [2, 2, 7, 7]}
    assert list(block_positions(board(BLOCKS, **rows))) == [("red", 5), ("blue", 2), ("blue", 7)]
    assert list(block_positions(board(PAIRS, **rows))) == []


def test_partners_neither_capture_nor_block_each_other():
    rules = ludu(teams=True)
    state = board(
        rules, red=[2], yellow=[on(4, "yellow"), *[on(5, "yellow")] * 2], green=[], blue=[]
    )
    assert captured(state, 2, 0) == captured(state, 3, 0) == captured(state, 4, 0) == ()


def test_partners_on_one_square_are_no_block_and_are_both_captured():
    rules = ludu(teams=True)
    state = board(rules, red=[2], green=[on(5, "green")], blue=[YARD, on(5, "blue")])
    assert captured(state, 3, 0) == (("green", 0), ("blue", 1))
