import pickle
from random import Random
from statistics import fmean

import pytest
from hypothesis import given, settings

import ludo_rules as ludo
from ludo_rules import HOME, Ruleset, bots, variants
from ludo_rules.testing import rolls, rulesets, states
from tests.core.table import board, on


def lead(state):
    steps = {color: bots.steps_to_go(state, color) for color in state.players}
    return {color: sum(steps.values()) - len(steps) * own for color, own in steps.items()}


def token(bot, state, roll):
    return bots.choose(bot, state, roll, Random(0)).token


def expectimax(state, depth):
    """Red's value in a two-player game, by the textbook."""
    if depth == 0 or state.is_over:
        return lead(state)[state.players[0]]
    best = max if state.turn is state.players[0] else min
    return fmean(
        best(expectimax(ludo.apply(state, m), depth - 1) for m in ludo.legal_moves(state, roll))
        for roll in range(1, 7)
    )


@settings(max_examples=30)
@given(states(rulesets(dice=1, teams=False, bank_sixes=False), players=2), rolls(off_board=False))
def test_the_move_chosen_is_as_good_as_plain_expectimax_finds(state, roll):
    sign = 1 if state.turn is state.players[0] else -1
    worth = {m: sign * expectimax(ludo.apply(state, m), 2) for m in ludo.legal_moves(state, roll)}
    chosen = bots.choose(bots.Search(lead, depth=2, width=1000), state, roll, Random(0))
    assert worth[chosen] == pytest.approx(max(worth.values()))


def test_depth_sees_a_capture_coming():
    # Taking yellow's new token gains 2 steps, and leaves 46 of red's one roll from capture.
    rules = Ruleset(capture_bonus=False)
    state = board(rules, red=[24, 44], yellow=[1, on(41, "yellow")])
    assert token(bots.Search(lead, depth=0), state, 3) == 0
    assert token(bots.Search(lead, depth=1), state, 3) == 1


def test_no_position_is_evaluated_twice_even_with_its_tokens_swapped():
    seen = []

    def watched(state):
        seen.append(state.canonical())
        return lead(state)

    token(bots.Search(watched, depth=2), board(red=[1, 7, 2], yellow=[1, 2]), 6)
    assert len(seen) == len(set(seen)) > 100


def test_of_hundreds_of_plays_only_the_best_few_results_are_looked_past():
    state, seen = board(variants.BANKED, red=[1, 9, 17, 30], yellow=[51, 52], sixes=2), []

    def watched(then):
        seen.append(then.canonical().tokens["red"])
        return {"red": max(then.tokens["red"]) + sum(then.tokens["yellow"]) / 100, "yellow": 0}

    moves = ludo.legal_moves(state, 5)
    chosen = bots.Search(watched, width=2)(state, moves, Random(0))
    assert ludo.apply(state, chosen).tokens["red"][3] == 47
    assert len(moves) > 100
    assert sum(seen.count(row) > 1 for row in set(seen)) == 2


def test_a_partner_s_value_counts_as_one_s_own():
    def yellow_wants_red_on_4(state):
        row = state.tokens["red"]
        return {"red": float(23 in row), "green": 0, "yellow": 5.0 * (4 in row), "blue": 0}

    bot = bots.Search(yellow_wants_red_on_4, depth=0)
    assert token(bot, board(red=[1, 20], green=[], blue=[]), 3) == 1
    assert token(bot, board(Ruleset(teams=True), red=[1, 20], green=[], blue=[]), 3) == 0


def test_search_plays_on_with_sense_when_first_place_is_taken():
    rules = Ruleset(play_for_places=True)
    rows = {"red": [40, 2], "green": [HOME] * 4, "yellow": [on(5, "yellow")]}
    assert token(bots.search, board(rules, finished=["green"], **rows), 3) == 1


def test_search_judges_by_win_chances_and_pickles():
    assert bots.search == bots.Search(bots.win_chances, depth=1) == bots.Search()
    assert pickle.loads(pickle.dumps(bots.search)) == bots.search


@pytest.mark.parametrize(
    "values", [0.5, None, {"red": 1}, {"red": 1, "yellow": "2"}, {"red": float("nan"), "yellow": 0}]
)
def test_an_evaluation_of_the_wrong_shape_is_named(values):
    with pytest.raises(ludo.LudoError, match="must map red and yellow to a finite number each"):
        token(bots.Search(lambda state: values), board(red=[1, 2]), 3)


def test_bad_settings_are_refused_at_once():
    with pytest.raises(ludo.LudoError, match="depth must be"):
        bots.Search(lead, depth=-1)
    with pytest.raises(ludo.LudoError, match="width must be"):
        bots.Search(lead, width=0)
    with pytest.raises(ludo.LudoError, match="evaluate must be"):
        bots.Search(2)
