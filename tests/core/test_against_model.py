"""The engine and the model in ``model.py`` agree, under random mixes of every option."""

import random

import attrs
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import ludo_rules as ludo
from ludo_rules import variants
from ludo_rules.formats import to_dict
from ludo_rules.testing import rulesets

from .model import Model
from .table import follow


def as_game(state):
    return {
        "tokens": {color.seat: list(row) for color, row in state.tokens.items()},
        "turn": state.turn.seat,
        "sixes": state.sixes,
        "tries": state.tries,
        "finished": [color.seat for color in state.finished],
        "resigned": [color.seat for color in state.resigned],
        "has_captured": {color.seat for color in state.has_captured},
        "over": state.is_over,
    }


def crowded(state, rng):
    """Gather tokens round one column, where stacks, kicks and laps are common, or near home."""
    board, rules = state.rules.board, state.rules
    if rules.capture_first:
        state = attrs.evolve(state, has_captured=[c for c in state.players if rng.random() < 0.5])
    seat = rng.randrange(board.arms)
    squares = [(seat * board.arm_length + n) % board.track_length for n in range(-9, 6)]
    column = board.track_length + seat * board.column_length
    cells = [*squares, *range(column, column + board.column_length)]
    for _ in range(40):
        color, token = rng.choice(state.players), rng.randrange(rules.tokens_per_player)
        near_home = board.home - rng.randrange(8)
        position = near_home if rng.random() < 0.15 else board.position(color, rng.choice(cells))
        try:
            placed = ludo.place(state, color, token, position)
        except ludo.InvalidStateError:
            continue
        state = state if placed.finished else placed
    return state


def assert_same_game(state, rng, rolls):
    model = Model(to_dict(state.rules))
    faces = [1, 2, 3, 4, 5, 6, 6]
    for _ in range(rolls):
        if state.is_over:
            break
        game, luck = as_game(state), rng.random()
        if luck < 0.005:
            leaver = rng.choice(state.active)
            state, expected = ludo.resign(state, leaver), model.resigned(game, leaver.seat)
        elif luck < 0.015:
            state, expected = ludo.skip_turn(state), model.skipped(game)
        else:
            roll = rng.choice(faces) if state.rules.dice == 1 else tuple(rng.choices(faces, k=2))
            roll = None if luck < 0.03 else roll
            moves, plays = ludo.legal_moves(state, roll or ludo.OFF_BOARD), model.plays(game, roll)
            listed = [[(s.roll, s.token, s.target) for s in m.steps] for m in moves if m.steps]
            assert listed == [[(d, t, path[-1]) for d, t, path, _ in p] for p in plays], state
            # Kicks are rare, so they are played whenever they come up.
            kicks = [n for n, move in enumerate(moves) if any(s.rule for s in move.steps)]
            choice = rng.choice(kicks or range(len(moves)))
            events = ludo.events_for(state, moves[choice])
            paths = [list(event.path) for event in events if event.kind == "moved"]
            assert paths == [path for _, _, path, _ in (plays[choice] if plays else [])]
            expected = (
                model.played(game, roll, plays[choice]) if plays else model.passed(game, roll)
            )
            told, state = follow(state, events), ludo.apply(state, moves[choice])
            assert told == (state.tokens, state.turn, state.winners)
        assert as_game(state) == expected
        assert [color.seat for color in state.ranking] == model.ranking(expected)
        assert attrs.evolve(state) == state  # What play reaches is accepted when built by hand.


def opening(rules, rng):
    board = rules.board
    colors = rng.sample(board.colors, board.arms if rules.teams else rng.randint(2, board.arms))
    state = ludo.new_game(colors, rules)
    assert as_game(state) == Model(to_dict(rules)).opening([color.seat for color in colors])
    return state


@settings(max_examples=settings().max_examples * 2)
@given(rulesets(all_options=True), st.integers(0, 2**32))
def test_crowded_positions_go_as_in_the_model_under_any_rules(rules, seed):
    rng = random.Random(seed)
    assert_same_game(crowded(opening(rules, rng), rng), rng, rolls=25)


@pytest.mark.parametrize("name", variants.ALL)
def test_each_game_goes_as_in_the_model_from_the_opening(name):
    rng = random.Random(name)
    assert_same_game(opening(variants.ALL[name], rng), rng, rolls=250)
