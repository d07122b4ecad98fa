"""What the core tells pictures, bots and extra rules, and what a refusal tells a program."""

import json
import pickle

import attrs
import pytest

import ludo_rules as ludo
from ludo_rules import Ruleset
from ludo_rules.variants import CAPTURE_FIRST, DANISH, GERMAN, GHANAIAN

from .table import board, complaint, on

WALLS = board(ludo.LUDU, red=[2, 9], green=[on(6, "green")] * 2, yellow=[on(5, "yellow")] * 2)


def test_opponents_are_the_active_players_of_other_sides():
    state = board(green=[], blue=[], resigned=["green"])
    assert (state.active, ludo.opponents(state, "yellow")) == (
        ("red", "yellow", "blue"),
        ("red", "blue"),
    )


def test_a_forward_path_follows_the_colours_right_to_go_home():
    state = board(CAPTURE_FIRST, has_captured=["yellow"])
    assert [ludo.forward_path(state, color, 50, 2) for color in state.players] == [
        (57, 0),
        (51, 52),
    ]
    assert "58 is not a position" in complaint(
        ludo.InvalidStateError, ludo.forward_path, state, "red", 58, 1
    )
    assert complaint(ludo.InvalidRollError, ludo.forward_path, state, "red", 5, 7) == (
        "7 is not a die: a die shows 1 to 6"
    )


def test_kick_paths_need_no_victim():
    assert ludo.kick_paths(board(GHANAIAN), "yellow", 11, 2) == (
        ("back_kick", (10, 9)),
        ("side_kick", (12, 13, 9)),
        ("side_kick", (10, 9, 13)),
        ("home_kick", (58, 59)),
    )


def test_a_barred_path_runs_up_to_the_first_thing_in_the_way():
    assert ludo.barred_paths(WALLS, 5) == {0: (3, 4, 5)}
    assert ludo.barred_paths(board(GERMAN, red=[0, 2]), 2) == {0: (1, 2)}


def test_protection_depends_on_who_attacks():
    state = board(DANISH, yellow=[on(0, "yellow")] * 2 + [0, 53], green=[])
    assert [ludo.is_protected(state, "yellow", n, by="red") for n in range(4)] == [0, 0, 1, 1]
    assert ludo.is_protected(state, "yellow", 0, by="green")
    assert not ludo.is_protected(board(GHANAIAN, yellow=[53]), "yellow", 0, by="red")
    assert ludo.is_protected(WALLS, "yellow", 0, by="red")


def test_the_square_behind_a_start_is_safe_from_its_colour_once_that_has_stopped_lapping():
    lapping = board(CAPTURE_FIRST, red=[49], yellow=[on(51, "yellow")])
    assert ludo.captures(lapping, ludo.find_move(lapping, 2, 0)) == (("yellow", 0),)
    assert not ludo.is_protected(lapping, "yellow", 0, by="red")
    assert ludo.is_protected(attrs.evolve(lapping, has_captured=["red"]), "yellow", 0, by="red")


@pytest.mark.parametrize(
    ("call", "details"),
    [
        (
            (WALLS, 5, 0),
            {"token": 0, "roll": 5, "blocker": "yellow", "blockers": ["green", "yellow"]}
            | {"position": 5, "square": 5},
        ),
        ((WALLS, 5, 2), {"token": 2, "roll": 5, "needs": [6]}),
        ((WALLS, 5, 10**30), {"token": str(10**30), "tokens": [0, 1, 2, 3]}),
        ((WALLS, ludo.OFF_BOARD, 0), {"roll": "off_board"}),
        ((board(Ruleset(dice=2), red=[1]), (1, 2), None), {"roll": [2, 1]}),
        (
            (board(GERMAN, red=[1]), 6, 0),
            {"token": 0, "roll": 6, "filter": "must_enter"}
            | {"description": ludo.MUST_ENTER.description},
        ),
    ],
)
def test_a_refusal_gives_what_its_message_names_as_json(call, details):
    with pytest.raises(ludo.IllegalMoveError) as caught:
        ludo.find_move(*call)
    error = pickle.loads(pickle.dumps(caught.value))
    assert repr(error.details) == repr(json.loads(json.dumps(error.details)))
    assert error.details == {"player": "red", **details}


def test_states_of_boards_with_more_seats_have_equal_tokens():
    four, six = (
        ludo.new_game(["red", "green"]),
        ludo.new_game(["red", "green"], attrs.evolve(ludo.ONLINE, board=ludo.SIX_ARMS)),
    )
    assert (four.tokens, hash(four.tokens)) == (six.tokens, hash(six.tokens))
    assert four != six


@pytest.mark.parametrize(
    ("options", "is_safe"),
    [
        ({"blocks": True}, True),
        ({"safe_pairs": True, "repel": True}, True),
        ({"safe_pairs": True}, False),
    ],
)
def test_a_partners_pair_protects_a_token_beside_it_if_it_keeps_the_attacker_off(options, is_safe):
    rules = Ruleset(teams=True, **options)
    state = board(rules, red=[2], green=[on(5, "green")], blue=[on(5, "blue")] * 2)
    assert ludo.is_protected(state, "green", 0, by="red") is is_safe
    assert ludo.captures(state, ludo.legal_moves(state, 3)[0]) == (
        () if is_safe else (("green", 0),)
    )


def test_a_path_is_barred_by_a_token_of_ones_own_only_at_its_end():
    assert ludo.barred_paths(board(GERMAN, red=[1, 4]), 3) == {0: (2, 3, 4)}
    assert ludo.barred_paths(board(GERMAN, red=[1, 3]), 3) == {}
