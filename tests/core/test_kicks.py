"""Kicks. Red's positions are the squares, and 58, 63 and 68 begin the other three columns."""

import attrs
import pytest

import ludo_rules as ludo
from ludo_rules import YARD, Captured, Moved, Ruleset
from ludo_rules.variants import GHANAIAN

from .table import board, complaint, events, ludu, on, play, refusal, targets


def yellow_on(*squares, rules=GHANAIAN, **rest):
    return board(rules, yellow=[on(square, "yellow") for square in squares], **rest)


def test_a_tokens_moves_are_listed_forward_back_side_backwards_side_and_home():
    state = yellow_on(5, 7, 17, red=[10], green=[54])
    assert [(move.target, move.rule) for move in ludo.legal_moves(state, 5)] == [
        (15, None),
        (5, "back_kick"),
        (7, "side_kick"),
        (17, "side_kick"),
        (61, "home_kick"),
    ]


def test_a_token_with_two_moves_can_play_either():
    state = yellow_on(7, red=[10])
    forward, back = ludo.legal_moves(state, 3)
    assert ludo.find_move(state, 3, 0) == forward
    assert ludo.find_move(state, 3, 0, target=7) == back
    by_hand = ludo.TokenMove(player="red", roll=3, token=0, source=10, target=7)
    assert by_hand == back
    assert ludo.apply(state, by_hand) == board(GHANAIAN, red=[7], turn="yellow")
    assert ludo.events_for(state, by_hand)[:2] == (
        Moved("red", 0, 10, (9, 8, 7)),
        Captured("yellow", 0, on(7, "yellow"), "red"),
    )
    assert refusal(play, state, 3, 0, target=8) == (
        "mismatch",
        "with a 3, red's token 0 ends on position 13 or 7, not 8",
    )


def test_a_kick_exists_only_if_it_captures():
    assert targets(yellow_on(red=[10]), 3) == [13]
    assert targets(yellow_on(7, red=[10], rules=ludu(back_kicks=True, safe_squares=[7])), 3) == [13]
    partners = ludu(back_kicks=True, teams=True)
    assert targets(yellow_on(7, red=[10], green=[], blue=[], rules=partners), 3) == [13]


def test_a_kick_is_a_move_so_a_player_who_has_no_other_must_make_it():
    assert targets(yellow_on(7, 11, 11, red=[10]), 3) == [7]
    assert refusal(play, yellow_on(7, 11, 11, red=[10]), 3)[0] == "must_move"


def test_a_back_kick_may_end_on_the_start_but_not_go_past_it():
    assert targets(yellow_on(0, red=[3]), 3) == [6, 0]
    assert targets(yellow_on(51, red=[3]), 4) == [7]


def test_only_a_token_on_the_track_kicks():
    assert targets(yellow_on(49, red=[51]), 2) == [53]
    assert targets(yellow_on(10, red=[58]), 2) == [12]


def test_a_block_bars_a_kick_too():
    assert targets(yellow_on(7, 8, 8, red=[10]), 3) == [13]


@pytest.mark.parametrize(("depth", "one", "other"), [(1, 13, 9), (3, 15, 7), (5, 17, 5)])
def test_a_side_kick_crosses_a_column_either_way(depth, one, other):
    rules = ludu(side_kicks=True)
    assert events(yellow_on(other, red=[one - 2], rules=rules), 2, 0, target=other)[0].path == (
        one - 1,
        one,
        other,
    )
    assert targets(yellow_on(one, red=[other - 2], rules=rules), 2) == [other, one]
    assert targets(yellow_on(one, red=[other - 2], green=[50 + depth], rules=rules), 2) == [other]


def test_a_side_kick_across_your_own_column_is_a_shortcut():
    assert play(yellow_on(47, red=[0]), 1, 0, target=47).tokens["red"][0] == 47
    assert targets(yellow_on(47, red=[0, 52]), 1) == [1]


def test_a_side_kick_captures_nothing_where_it_leaves_from():
    after = play(yellow_on(9, 13, red=[7]), 2, 0, target=13)
    assert after.tokens["yellow"][:2] == (on(9, "yellow"), YARD)


def test_a_backwards_side_kick_needs_both_options():
    assert targets(yellow_on(9, red=[19]), 6) == [25, 9]
    assert targets(yellow_on(9, red=[19], rules=ludu(side_kicks=True)), 6) == [25]


def test_of_two_ways_to_one_target_only_the_first_that_is_not_barred_is_listed():
    (_, kick) = ludo.legal_moves(yellow_on(9, red=[11]), 2)
    assert (kick.target, kick.rule) == (9, "back_kick")
    moves = ludo.legal_moves(yellow_on(9, 10, 10, red=[11]), 2)
    assert [(move.target, move.rule) for move in moves] == [(13, None), (9, "side_kick")]


def test_a_home_kick_walks_to_the_entry_and_in_with_the_pips_left():
    state = yellow_on(red=[9], green=[53])
    assert events(state, 5, 0, target=60)[:2] == [
        Moved("red", 0, 9, (10, 11, 58, 59, 60)),
        Captured("green", 0, 53, "red"),
    ]
    assert targets(state, 4) == [13]


@pytest.mark.parametrize(
    ("color", "entry", "first"), [("green", 11, 58), ("yellow", 24, 63), ("blue", 37, 68)]
)
def test_a_token_on_an_entry_goes_in_with_one_to_five_pips(color, entry, first):
    state = board(GHANAIAN, red=[entry], **{color: [51, 55, 56]})
    assert [targets(state, die)[1:] for die in (1, 5, 6)] == [[first], [first + 4], []]


def test_a_raider_walks_out_the_way_it_came_and_goes_on():
    assert events(board(GHANAIAN, red=[60]), 5, 0)[0].path == (59, 58, 11, 12, 13)
    assert targets(board(GHANAIAN, red=[72]), 2) == [70]


def test_the_owner_of_a_column_captures_a_raider_and_so_does_another_raider():
    assert play(board(GHANAIAN, red=[49], yellow=[64]), 3, 0).tokens["yellow"][0] == YARD
    assert play(board(GHANAIAN, red=[60], green=[52]), 1, 0).tokens["green"][0] == YARD
    assert targets(board(GHANAIAN, red=[11], yellow=[68]), 1) == [12, 58]


def test_a_block_in_a_column_cannot_be_landed_on_but_can_be_passed():
    state = board(GHANAIAN, red=[11], green=[52, 52, 53])
    assert (targets(state, 2), targets(state, 3)) == ([13], [14, 60])
    raided = board(GHANAIAN, red=[51], yellow=[64, 64])
    assert (refusal(play, raided, 1, 0)[0], targets(raided, 2)) == ("blocked", [53])
    assert ludo.block_positions(raided) == (("yellow", 64),)
    assert ludo.block_positions(board(ludo.LUDU, red=[52, 52])) == ()


def test_a_cell_of_a_column_is_never_a_safe_square():
    rules = Ruleset(home_kicks=True, safe_squares=range(52))
    assert targets(board(rules, red=[11], green=[51]), 1) == [12, 58]


def test_a_raider_goes_to_the_yard_if_its_owner_leaves():
    assert ludo.resign(board(GHANAIAN, red=[60], green=[]), "red").tokens["red"][0] == YARD


def test_a_raider_ranks_by_the_way_back():
    assert board(GHANAIAN, red=[72], yellow=[33]).ranking == ("yellow", "red")
    assert board(GHANAIAN, red=[72], yellow=[31]).ranking == ("red", "yellow")


def test_a_raider_needs_home_kicks_and_shares_no_cell():
    assert "60 is not a position" in complaint(ludo.InvalidStateError, board, ludo.LUDU, red=[60])
    assert complaint(ludo.InvalidStateError, board, GHANAIAN, red=[60], green=[53]) == (
        "red and green share a cell of a column, which is not safe"
    )
    assert complaint(ludo.InvalidStateError, board, GHANAIAN, red=[57]) == (
        "red's token 0: 57 is the square behind the start, where only capture_first takes a token"
    )


def test_a_token_behind_its_start_is_on_the_track_and_kicks():
    rules = attrs.evolve(GHANAIAN, capture_first=True)
    assert events(yellow_on(49, red=[57], rules=rules), 2, 0, target=49)[0].path == (50, 49)
    assert events(yellow_on(47, red=[50], rules=rules), 3, 0)[0].path == (57, 0, 1)
    assert targets(yellow_on(47, red=[57], rules=rules), 2) == [1, 47]


def test_must_capture_makes_a_kick_compulsory():
    state = yellow_on(7, red=[10], rules=ludu(back_kicks=True, filters=[ludo.MUST_CAPTURE]))
    assert ludo.find_move(state, 3, 0).target == 7
    assert refusal(play, state, 3, 0, target=13)[0] == "filtered"
