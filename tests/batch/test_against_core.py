"""The batch is a second implementation of the rules, so it is held to the core step for step."""

import random
from itertools import product

import attrs
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import ludo_rules as ludo
from ludo_rules._internal import FIRST_OPTIONS
from ludo_rules.batch import PASS, Batch
from ludo_rules.testing import rulesets, states

ROLLS = (1, 2, 3, 4, 5, 6, ludo.OFF_BOARD)


def action_of(move):
    return PASS if move.is_pass else move.token


def random_game(state, rng):
    """Yield each state, roll and move. Sixes are common, so that third sixes are too."""
    while not state.is_over:
        roll = rng.choice((*ROLLS, 6))
        move = rng.choice(ludo.legal_moves(state, roll))
        yield state, roll, move
        state = ludo.apply(state, move)


def assert_same_game(opening, seed):
    """Play one game in the core, and check all of its moments as one batch."""
    moments, rolls, moves = zip(*random_game(opening, random.Random(seed)), strict=True)
    batch = Batch(moments)

    legal = [list(map(action_of, moves)) for moves in map(ludo.legal_moves, moments, rolls)]
    assert [row.nonzero()[0].tolist() for row in batch.legal_mask(rolls)] == legal

    # Equal batches agree in every byte, so no difference is left to show at a later step.
    ending = ludo.apply(moments[-1], moves[-1])
    stepped = batch.step(rolls, [action_of(move) for move in moves])
    assert stepped[:-1] == batch[1:]
    assert stepped[-1:] == Batch([ending])
    assert stepped[-1] == ending


@settings(max_examples=150)
@given(states(rulesets(filters=())), st.integers(0, 2**32))
def test_a_game_under_any_rules_goes_step_for_step_as_in_the_core(state, seed):
    assert_same_game(state, seed)


@pytest.mark.parametrize("preset", ludo.PRESETS)
@pytest.mark.parametrize(
    "option", [name for name in FIRST_OPTIONS if isinstance(getattr(ludo.ONLINE, name), bool)]
)
def test_a_whole_game_with_one_switch_thrown_goes_as_in_the_core(preset, option):
    rules = ludo.PRESETS[preset]
    rules = attrs.evolve(rules, **{option: not getattr(rules, option)})
    assert_same_game(ludo.new_game(4, rules), option)


def assert_same_successors(state):
    games, actions, after = Batch([state] * len(ROLLS)).successors(ROLLS)
    assert list(zip(games, actions, after, strict=True)) == [
        (game, action_of(move), following)
        for game, roll in enumerate(ROLLS)
        for move, following in ludo.successors(state, roll)
    ]


@given(states(rulesets(filters=())))
def test_the_successors_of_every_roll_are_those_of_the_core(state):
    assert_same_successors(state)


@pytest.mark.parametrize("stack", [1, 2, 3, 4])
@pytest.mark.parametrize("square", [20, 21], ids=["plain", "star"])
def test_a_stack_is_met_as_in_the_core(stack, square):
    """Random play seldom piles up three tokens. Red is two steps behind green's."""
    yard = [ludo.YARD] * 4
    tokens = dict.fromkeys(ludo.Color, yard) | {
        "red": [square - 2, *yard[1:]],
        "green": [square - 13] * stack + yard[stack:],
    }
    for blocks, safe_pairs, teams in product([False, True], repeat=3):
        rules = ludo.Ruleset(blocks=blocks, safe_pairs=safe_pairs, teams=teams)
        assert_same_successors(ludo.State(tokens=tokens, turn="red", rules=rules))


@given(states(rulesets(filters=()), over=None))
def test_a_state_comes_back_unchanged_and_the_arrays_describe_it(state):
    batch = Batch([state])
    assert batch[0] == state
    empty = (ludo.YARD,) * state.rules.tokens_per_player
    left = state.finished + state.resigned
    assert batch.positions.tolist() == [[list(state.tokens.get(c, empty)) for c in ludo.Color]]
    assert batch.active.tolist() == [[c in state.players and c not in left for c in ludo.Color]]
    assert batch.winners.tolist() == [[c in state.winners for c in ludo.Color]]
    assert [*batch.turn, *batch.sixes, *batch.tries, *batch.is_over] == [
        state.turn.seat,
        state.sixes,
        state.tries,
        state.is_over,
    ]
