"""The engine and the model in ``model.py`` agree, under random mixes of every option."""

import random

import attrs
import pytest
from hypothesis import given
from hypothesis import strategies as st

import ludo_rules as ludo
from ludo_rules import variants
from ludo_rules.testing import rulesets

from .model import Model
from .table import follow


def model_of(rules):
    return Model(attrs.asdict(rules) | {"filters": [rule.name for rule in rules.filters]})


def as_game(state):
    return {
        "tokens": {color.seat: list(row) for color, row in state.tokens.items()},
        "turn": state.turn.seat,
        "sixes": state.sixes,
        "tries": state.tries,
        "finished": [color.seat for color in state.finished],
        "resigned": [color.seat for color in state.resigned],
        "has_captured": {color.seat for color in state.has_captured},
        "turns": {color.seat: count for color, count in state.turns.items()},
        "last_moved": state.last_moved and (state.last_moved[0].seat, state.last_moved[1]),
        "later": {owner.seat: color.seat for owner, color in state.later_arrivals.items()},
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
        plays_on = rules.partner_tokens != "never" and not placed.is_over
        state = state if placed.finished and not plays_on else placed
    return state


def assert_same_game(state, rng, rolls):
    model = model_of(state.rules)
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
            listed = [[(s.roll, s.color.seat, s.token, s.target) for s in m.steps] for m in moves]
            due = [[(d, seat, t, path[-1]) for d, t, path, _, seat in p] for p in plays]
            assert listed == (due or [[]]), state
            # Kicks are rare, so they are played whenever they come up.
            kicks = [n for n, move in enumerate(moves) if any(s.rule for s in move.steps)]
            choice = rng.choice(kicks or range(len(moves)))
            events = ludo.events_for(state, moves[choice])
            paths = [list(event.path) for event in events if event.kind == "moved"]
            assert paths == [path for _, _, path, *_ in (plays[choice] if plays else [])]
            expected = (
                model.played(game, roll, plays[choice]) if plays else model.passed(game, roll)
            )
            # A copy, as from a client, is the same move.
            assert ludo.events_for(state, attrs.evolve(moves[choice])) == events
            told, state = follow(state, events), ludo.apply(state, moves[choice])
            assert told == (state.tokens, state.turn, state.winners)
        assert as_game(state) == expected
        assert [color.seat for color in state.ranking] == model.ranking(expected)
        assert [color.seat for color in state.winners] == model.winners(expected)
        assert list(state.scores.values()) == [
            model.score(expected, s) for s in expected["tokens"] if model.points
        ]
        assert attrs.evolve(state) == state  # What play reaches is accepted when built by hand.


def opening(rules, rng):
    board = rules.board
    colors = rng.sample(board.colors, board.arms if rules.teams else rng.randint(2, board.arms))
    state = ludo.new_game(colors, rules)
    assert as_game(state) == model_of(rules).opening([color.seat for color in colors])
    return state


@pytest.mark.parametrize(
    "fixed",
    [
        {},
        {"side_kicks": True},
        {"bank_sixes": True},
        {"barriers": True, "capture_steps": 3},
        {"partner_tokens": "once_finished"},
        {"partner_tokens": "always", "dice": 2},
    ],
    ids=str,
)
@given(data=st.data(), seed=st.integers(0, 2**32))
@pytest.mark.slow
def test_crowded_positions_go_as_in_the_model_under_any_rules(fixed, data, seed):
    rules, rng = data.draw(rulesets(**fixed)), random.Random(seed)
    assert_same_game(crowded(opening(rules, rng), rng), rng, rolls=25)


@pytest.mark.parametrize("name", variants.ALL)
def test_each_game_goes_as_in_the_model_from_the_opening(name):
    rng = random.Random(name)
    assert_same_game(opening(variants.ALL[name], rng), rng, rolls=250)
