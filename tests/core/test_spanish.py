"""Parchís: its board, bonuses, the 6 that counts 7, the third 6, and barriers."""

import attrs
import pytest

import ludo_rules as ludo
from ludo_rules import SPANISH_BOARD, YARD, BonusEarned, Captured, Moved, Placed, Ruleset, TokenMove
from ludo_rules.variants import SPANISH

from .table import board, complaint, events, movable, play, plays, refusal, targets

HOME = 71
TEAMS = attrs.evolve(SPANISH, teams=True)


def at(square, color):
    return SPANISH_BOARD.position(color, square)


def y(square):
    return at(square, "yellow")


def spanish(**given):
    return board(SPANISH, **given)


def test_a_token_turns_in_three_squares_early():
    assert (SPANISH_BOARD.track_length, SPANISH_BOARD.entry, SPANISH_BOARD.home) == (68, 63, HOME)
    assert [at(square, "red") for square in range(63, 68)] == [63, None, None, None, None]
    assert ludo.is_protected(spanish(yellow=[y(65)]), "yellow", 0, by="red")


def test_a_five_enters_and_must_and_earns_no_roll():
    assert movable(spanish(red=[9]), 5) == [1, 2, 3]
    assert play(spanish(), 5, 0).turn == "yellow"
    assert refusal(ludo.find_move, spanish(red=[9]), 6, 1) == (
        "needs_entry_roll",
        "red's token 1 is in the yard and needs a 5, not a 6",
    )
    assert movable(board(Ruleset(entry_roll=5, one_to_start=True)), 1) == [0, 1, 2, 3]


def test_a_capture_earns_twenty_for_any_token_in_play():
    state = spanish(red=[1, 10], yellow=[y(3)])
    assert plays(state, 2) == [[(2, 0, 3), (20, 0, 23)], [(2, 0, 3), (20, 1, 30)], [(2, 1, 12)]]
    assert events(state, 2, 0, then_token=1)[1:] == [
        Captured("yellow", 0, y(3), by="red"),
        BonusEarned("red", 20, "capture"),
        Moved("red", 1, 10, range(11, 31)),
        ludo.TurnChanged("yellow"),
    ]


def test_a_bonus_may_earn_the_next_and_is_lost_if_nobody_can_play_it():
    state = spanish(red=[49, 20], yellow=[y(50)])
    assert [(1, 0, 50), (20, 0, 70)] in plays(state, 1)
    assert plays(spanish(red=[70, 61]), 1)[0] == [(1, 0, HOME), (10, 1, HOME)]
    assert events(spanish(red=[70]), 1, 0)[-2:] == [
        BonusEarned("red", 10, "home"),
        ludo.TurnChanged("yellow"),
    ]


def test_the_last_token_home_earns_no_bonus():
    assert BonusEarned not in map(type, events(spanish(red=[70, HOME, HOME, HOME]), 1, 0))


def test_a_seventh_bonus_is_lost():
    rules = Ruleset(safe_squares=(), capture_steps=1)
    prey = {"green": [41, 42, 43, 44], "yellow": [32, 33, 34, 35]}  # Squares 2 to 9.
    (only,) = ludo.legal_moves(state := board(rules, red=[1], **prey), 1)
    assert (len(only.steps), len(ludo.captures(state, only))) == (7, 7)


def test_a_bonus_is_no_die():
    rules = Ruleset(capture_steps=6, six_counts_seven=True, clear_start=True, capture_bonus=False)
    state = board(rules, red=[0, 10], yellow=[28])
    assert plays(state, 2) == [[(2, 0, 2), (6, 0, 8)], [(2, 0, 2), (6, 1, 16)]]
    assert play(state, 2, 0).turn == "yellow"
    assert plays(board(rules, red=[1, 56, 56, 56], yellow=[28]), 1) == [[(1, 0, 2), (6, 0, 8)]]


def test_a_bonus_must_be_played_and_only_if_it_was_earned():
    state = spanish(red=[1], yellow=[y(3)])
    capture = TokenMove(player="red", roll=2, token=0, source=1, target=3)
    assert refusal(ludo.apply, state, capture) == (
        "play_unfinished",
        "red can still play a 20, and so cannot stop",
    )
    assert refusal(ludo.find_move, state, 2, 0, then_token=1) == (
        "needs_entry_roll",
        "red's token 1 is in the yard, and cannot play a bonus",
    )
    assert refusal(ludo.find_move, state, 2, 0, then=[{"die": 10}])[0] == "mismatch"
    assert refusal(ludo.find_move, state, 1, 0, then_token=0)[0] == "mismatch"


def test_with_an_empty_yard_a_six_moves_seven_or_not_at_all():
    state = spanish(red=[1, 65, HOME, HOME])
    assert plays(state, 6) == [[(6, 0, 8)]]
    assert len(ludo.forward_path(state, "red", 1, 6)) == 7
    assert refusal(ludo.find_move, state, 6, 1) == (
        "overshoots",
        "red's token 1 is 6 from home and cannot move 7",
    )
    assert targets(spanish(red=[1]), 6) == [7]


def test_a_third_six_sends_back_the_token_that_made_the_last_step():
    state = play(play(spanish(red=[2, 20], yellow=[y(14)]), 6, 0), 6, 0, then_token=1)
    assert state.last_moved == ("red", 1)
    assert events(state, 6)[:2] == [
        ludo.Passed("red", "third_six"),
        Placed("red", 1, 40, YARD, "third_six_returns"),
    ]
    assert play(state, 1, 0).last_moved is None
    assert state.canonical().last_moved == ("red", 3)


def test_it_spares_a_token_in_its_column_and_remembers_across_an_unplayable_six():
    assert play(play(play(spanish(red=[60]), 6, 0), 6), 6).tokens["red"][0] == 66
    walled = spanish(red=[1], yellow=[y(9)] * 2)
    assert play(play(play(walled, 6, 0), 6), 6).tokens["red"][0] == YARD
    assert play(play(play(spanish(), 6), 6), 6) == spanish(turn="yellow")


def test_a_token_that_is_put_in_its_yard_is_forgotten():
    assert ludo.place(play(spanish(red=[1]), 6, 0), "red", 0, YARD).last_moved is None


@pytest.mark.parametrize(
    ("rows", "blocker"), [({"yellow": [y(3)] * 2}, "yellow"), ({"red": [1, 3, 3]}, "red")]
)
def test_nobody_passes_a_barrier_or_lands_on_it(rows, blocker):
    state = spanish(**{"red": [1]} | rows)
    assert refusal(ludo.find_move, state, 3, 0) == (
        "blocked",
        f"red's token 0 cannot move 3: it is blocked by {blocker}",
    )
    assert refusal(ludo.find_move, state, 2, 0) == (
        "cell_full",
        "red's token 0 cannot move 2: it would land where two tokens stand",
    )
    assert ludo.barred_paths(state, 4) == {0: (2, 3)}
    assert [color for color, _ in ludo.block_positions(state)] == [blocker]


def test_a_barrier_holds_in_a_column_and_home_holds_any_number():
    assert movable(spanish(red=[63, 65, 65]), 3) == [1, 2]
    assert movable(spanish(red=[70, HOME, HOME]), 1) == [0]


def test_two_colours_on_a_cell_may_be_passed_and_protect_each_other():
    state = board(TEAMS, red=[1], green=[at(3, "green")], blue=[at(3, "blue")])
    assert (targets(state, 3), targets(state, 2)) == ([4], [])
    state = board(TEAMS, red=[3], yellow=[y(3)], green=[], blue=[])
    assert ludo.is_protected(state, "red", 0, by="green")


def test_a_six_must_open_a_barrier_if_it_can():
    state = spanish(red=[1, 20, 20])
    assert (movable(state, 6), movable(state, 4)) == ([1, 2], [0, 1, 2])
    assert refusal(ludo.find_move, state, 6, 0) == (
        "must_open_barrier",
        "red's token 0 cannot move 6: token 1 must open its barrier",
    )
    assert movable(spanish(red=[1, 20, 20], yellow=[y(22)] * 2), 6) == [0]


def test_entering_captures_an_opponent_only_on_a_start_that_is_full():
    def taken(state):
        return ludo.captures(state, ludo.find_move(state, 5, 3))[:1]

    assert taken(spanish(yellow=[y(0)])) == ()
    assert taken(spanish(red=[0], yellow=[y(0)])) == (("yellow", 0),)
    assert refusal(ludo.find_move, spanish(yellow=[y(0)] * 2), 5, 0)[0] == "cell_full"
    partners = board(TEAMS, red=[0], yellow=[y(0)], green=[], blue=[])
    assert refusal(ludo.find_move, partners, 5, 1)[0] == "cell_full"


@pytest.mark.parametrize(("first", "later"), [("green", "yellow"), ("yellow", "green")])
def test_of_two_opponents_it_captures_the_one_that_came_later(first, later):
    rows = {first: [at(0, first)], later: [at(0, later) - 1]}
    state = attrs.evolve(play(spanish(turn=later, **rows), 1, 0), turn="red")
    assert state.later_arrivals == {"red": later}
    assert [ludo.is_protected(state, color, 0, by="red") for color in (first, later)] == [
        True,
        False,
    ]
    assert ludo.captures(state, ludo.find_move(state, 5, 0)) == ((later, 0),)
    assert play(attrs.evolve(state, turn=first), 1, 0).later_arrivals == {}
    assert ludo.resign(state, first).later_arrivals == {}


GUESTS = {"green": [at(0, "green")], "yellow": [y(0)]}


@pytest.mark.parametrize(
    ("rules", "given", "message"),
    [
        (SPANISH, {"red": [7, 7], "yellow": [y(7)]}, "square 7 holds 3 tokens, but under barriers"),
        (SPANISH, {"red": [65] * 3}, "a cell of a column holds 3 tokens"),
        (SPANISH, GUESTS, "later_arrivals must say whether green or yellow came to red's start"),
        (SPANISH, GUESTS | {"later_arrivals": {"red": "red"}}, "later_arrivals must say"),
        (
            SPANISH,
            {"later_arrivals": {"red": "yellow"}},
            "later_arrivals: under barriers, red has no",
        ),
        (SPANISH, {"later_arrivals": ["red"]}, "later_arrivals must map colours to colours"),
        (
            SPANISH,
            {"red": [1], "last_moved": ("red", 0)},
            "last_moved must be None while sixes is 0",
        ),
        (
            ludo.ONLINE,
            {"red": [1], "sixes": 1, "last_moved": ("red", 0)},
            "last_moved must be None without",
        ),
        (
            SPANISH,
            {"yellow": [1], "sixes": 1, "last_moved": ("yellow", 0)},
            "last_moved: red cannot have",
        ),
        (SPANISH, {"sixes": 1, "last_moved": ("red", 0)}, "last_moved: red cannot have just moved"),
        (SPANISH, {"sixes": 1, "last_moved": ("red", 4)}, "last_moved must be a colour and one of"),
    ],
)
def test_a_state_that_no_game_reaches_is_refused(rules, given, message):
    assert complaint(ludo.InvalidStateError, board, rules, **given).startswith(message)
