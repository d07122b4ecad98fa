"""The compiled engine is a second copy of the rules, so it is held to the core play for play."""

import random
from itertools import islice, product

import attrs
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import ludo_rules as ludo
from ludo_rules import OFF_BOARD, YARD, variants
from ludo_rules.batch import PASS, Batch
from ludo_rules.testing import rulesets, states
from tests.core.table import board


def every_roll(rules):
    faces = range(1, 7)
    return [*(faces if rules.dice == 1 else product(faces, faces)), OFF_BOARD]


def has_token_actions(rules):
    kicks = rules.back_kicks or rules.side_kicks or rules.home_kicks
    long_plays = rules.dice == 2 or rules.bank_sixes or rules.capture_steps or rules.home_steps
    return not (kicks or long_plays or rules.partner_tokens == "always")


def actions_of(state, roll):
    """Each legal move, with its action."""
    moves = ludo.legal_moves(state, roll)
    if has_token_actions(state.rules):
        return {move: PASS if move.is_pass else move.token for move in moves}
    return {move: index for index, move in enumerate(moves)}


def assert_same_plays(moments, rolls):
    """Check every play of each roll. Equal batches agree in every byte, so nothing is hidden."""
    batch, legal = Batch(moments), list(map(actions_of, moments, rolls))
    assert [np.flatnonzero(row).tolist() for row in batch.legal_mask(rolls)] == [
        list(actions.values()) for actions in legal
    ]

    plays = [(game, move) for game, actions in enumerate(legal) for move in actions]
    stepped = batch[[game for game, _ in plays]].step(
        [rolls[game] for game, _ in plays], [legal[game][move] for game, move in plays]
    )
    assert stepped == Batch([ludo.apply(moments[game], move) for game, move in plays])

    games, actions, after = batch.successors(rolls)
    choices = [
        (game, legal[game][move], then)
        for game, roll in enumerate(rolls)
        for move, then in ludo.successors(moments[game], roll)
    ]
    assert list(zip(games, actions, strict=True)) == [choice[:2] for choice in choices]
    assert after == Batch([then for *_, then in choices])
    assert after[-1] == choices[-1][-1]


def random_game(state, rng):
    """Yield each state and roll. Sixes are common, so that third sixes are too."""
    rolls = every_roll(state.rules)
    rolls += [rolls[-2]] * (len(rolls) // 6)
    while not state.is_over:
        yield state, (roll := rng.choice(rolls))
        state = ludo.apply(state, rng.choice(ludo.legal_moves(state, roll)))


def assert_same_game(state, seed, rolls):
    assert_same_plays(*zip(*islice(random_game(state, random.Random(seed)), rolls), strict=True))


@pytest.mark.parametrize("name", variants.ALL)
def test_a_whole_game_goes_as_in_the_core(name):
    rules = variants.ALL[name]
    assert_same_game(ludo.new_game(rules.board.arms, rules), name, 2000)


@settings(max_examples=15)
@given(states(rulesets()))
@pytest.mark.slow
def test_every_roll_has_the_plays_of_the_core_under_any_rules(state):
    rolls = every_roll(state.rules)
    assert_same_plays([state] * len(rolls), rolls)


@pytest.mark.slow
@settings(max_examples=80)
@given(states(rulesets()), st.integers(0, 2**32))
def test_a_game_under_any_rules_goes_on_as_in_the_core(state, seed):
    assert_same_game(state, seed, 200)


@pytest.mark.parametrize("stack", [1, 2, 3, 4])
@pytest.mark.parametrize("square", [20, 21], ids=["plain", "star"])
def test_a_stack_is_met_as_in_the_core(stack, square):
    """Random play seldom piles up three tokens. Red is two steps behind green's."""
    for blocks, safe_pairs in product([False, True], repeat=2):
        rules = ludo.Ruleset(blocks=blocks, safe_pairs=safe_pairs)
        state = board(rules, red=[square - 2], green=[square - 13] * stack)
        assert_same_plays([state] * 7, every_roll(rules))


@pytest.mark.slow
def test_a_play_ends_with_its_sixth_bonus_and_thousands_of_plays_fit():
    # Every square ahead of red's tokens holds a token that a step of 1 captures.
    rules = ludo.Ruleset(board=ludo.SIX_ARMS, safe_squares=[], capture_steps=1)
    others = {
        color: [(14 * n + step - 13 * color.seat) % 78 for n in range(4)]
        for step, color in enumerate(ludo.SIX_ARMS.colors[1:], 1)
    }
    others = {color: [at if at <= 76 else YARD for at in row] for color, row in others.items()}
    state = ludo.State(tokens={"red": [0, 14, 28, 42], **others}, turn="red", rules=rules)
    moves = ludo.legal_moves(state, 1)
    assert (len(moves) > 10_000, max(len(move.steps) for move in moves)) == (True, 7)
    batch, some = Batch([state]), [0, 5000, len(moves) - 1]
    assert batch.legal_mask([1]).shape == (1, len(moves))
    assert list(batch[[0] * 3].step([1] * 3, some)) == [ludo.apply(state, moves[n]) for n in some]
    assert list(batch.successors([1])[2]) == [then for _, then in ludo.successors(state, 1)]


def test_the_later_of_two_opponents_on_a_start_gives_way():
    for later in "green", "yellow":
        arrivals = {"later_arrivals": {"red": later}}
        state = board(variants.SPANISH, green=[51], yellow=[34], **arrivals)
        assert_same_plays([state], [5])
        assert Batch([state]).successors([5])[2][0].tokens[later] == (YARD,) * 4


def test_the_largest_board_fits():
    largest = ludo.Board(arms=6, arm_length=20, column_length=8, full_lap=True)
    state = board(ludo.Ruleset(board=largest), red=[128, 127, 119], purple=[128])
    assert Batch([state]).positions[0, 0].tolist() == [128, 127, 119, YARD]
    assert_same_plays([state] * 7, every_roll(state.rules))


def test_an_ending_by_decree_and_notes_come_back_too():
    opening = ludo.new_game(3, variants.POINTS)
    noted = attrs.evolve(opening, notes={"table": 7})
    ended = [ludo.end_game(noted), ludo.end_game(opening, ["green", "yellow", "red"])]
    batch = Batch([noted, *ended])
    assert list(batch) == [noted, *ended]
    assert batch.winners.sum(axis=1).tolist() == [0, 3, 1]
    assert [state.notes for state in batch.step([1] * 3, [0, PASS, PASS])] == [noted.notes] * 2 + [
        {}
    ]
    assert list(batch.reset(opening)) == [noted, opening, opening]
    assert batch[1:].reset(opening) == Batch([opening] * 2)
    assert list(batch[2:].reset(noted)) == [noted]


@pytest.mark.slow
@settings(max_examples=10)
@given(states(rulesets(), over=None))
def test_a_state_comes_back_unchanged_and_the_arrays_describe_it(state):
    batch, colors = Batch([state]), state.rules.board.colors
    assert batch[0] == state
    empty = (YARD,) * state.rules.tokens_per_player
    assert batch.positions.tolist() == [[list(state.tokens.get(c, empty)) for c in colors]]
    assert batch.active.tolist() == [[c in state.active for c in colors]]
    assert batch.winners.tolist() == [[c in state.winners for c in colors]]
    assert [*batch.turn, *batch.sixes, *batch.tries, *batch.is_over] == [
        state.turn.seat,
        state.sixes,
        state.tries,
        state.is_over,
    ]
