"""What holds under every combination of options."""

import contextlib
import pickle
import random

import attrs
from hypothesis import given
from hypothesis import strategies as st

import ludo_rules as ludo
from ludo_rules import HOME, OFF_BOARD, YARD, Color
from ludo_rules.testing import rolls, rulesets, states

from .table import follow

ROLLS = (1, 2, 3, 4, 5, 6, OFF_BOARD)
NEXT = {"red": "green", "green": "yellow", "yellow": "blue", "blue": "red"}


def every_move(state):
    return [move for roll in ROLLS for move in ludo.legal_moves(state, roll)]


def every_outcome(state):
    """Each action that is open, with the state that it leads to."""
    yield from ((move, ludo.apply(state, move)) for move in every_move(state))
    yield ludo.Skip(player=state.turn), ludo.skip_turn(state)
    for color in set(state.players) - {*state.finished, *state.resigned}:
        yield ludo.Resign(player=color), ludo.resign(state, color)


def turned(state):
    """The same position, a quarter turn further round the table."""
    safe = {(square + 13) % 52 for square in state.rules.safe_squares}
    return attrs.evolve(
        state,
        tokens={NEXT[color]: row for color, row in state.tokens.items()},
        turn=NEXT[state.turn],
        rules=attrs.evolve(state.rules, safe_squares=safe),
        finished=[NEXT[color] for color in state.finished],
        resigned=[NEXT[color] for color in state.resigned],
    )


@given(states())
def test_tokens_are_conserved_and_only_the_mover_and_its_victims_change(state):
    for move in every_move(state):
        expected = {color: list(row) for color, row in state.tokens.items()}
        if not move.is_pass:
            expected[move.player][move.token] = move.target
        for color, token in ludo.captures(state, move):
            expected[color][token] = YARD
        after = ludo.apply(state, move)
        if move.player in after.finished and not after.is_over:
            expected[move.player] = [at if at == HOME else YARD for at in expected[move.player]]
        assert {color: list(row) for color, row in after.tokens.items()} == expected


@given(states(over=None), rolls())
def test_apply_accepts_exactly_what_legal_moves_lists(state, roll):
    candidates = [ludo.Pass(player=color, roll=roll) for color in Color] + [
        ludo.TokenMove(player=color, roll=roll, token=token, source=source, target=target)
        for color, row in state.tokens.items()
        for token, source in enumerate(row)
        for target in range(max(source - 5, YARD), source + 8)
    ]
    accepted = []
    for move in candidates:
        with contextlib.suppress(ludo.IllegalMoveError):
            ludo.apply(state, move)
            accepted.append(move)
    assert tuple(accepted) == ludo.legal_moves(state, roll)
    assert bool(accepted) != state.is_over


@given(states())
def test_turning_the_board_a_quarter_changes_nothing(state):
    twin, moves = turned(state), every_move(state)
    twin_moves = [attrs.evolve(move, player=NEXT[move.player]) for move in moves]
    assert every_move(twin) == twin_moves
    for move, twin_move in zip(moves, twin_moves, strict=True):
        assert ludo.apply(twin, twin_move) == turned(ludo.apply(state, move))


@given(states())
def test_every_state_reached_rebuilds_equal(state):
    for _, after in every_outcome(state):
        for rebuilt in attrs.evolve(after), pickle.loads(pickle.dumps(after)):
            assert (rebuilt, hash(rebuilt), rebuilt.is_over) == (after, hash(after), after.is_over)
            assert every_move(rebuilt) == every_move(after)


@given(states())
def test_events_alone_reproduce_the_board_and_the_turn(state):
    for action, after in every_outcome(state):
        told = follow(state, ludo.events_for(state, action))
        assert told == (after.tokens, after.turn, after.winners)


@given(states(), rolls())
def test_successors_reach_what_apply_reaches_and_ignore_which_token_is_which(state, roll):
    pairs = ludo.successors(state, roll)
    assert all(ludo.apply(state, move) == after for move, after in pairs)
    reached = {ludo.apply(state, move).canonical() for move in ludo.legal_moves(state, roll)}
    assert {after.canonical() for _, after in pairs} == reached
    assert {after.canonical() for _, after in ludo.successors(state.canonical(), roll)} == reached


@given(rulesets(), st.integers(2, 4), st.integers(0, 2**32))
def test_random_play_ends(rules, players, seed):
    rng, state = random.Random(seed), ludo.new_game(4 if rules.teams else players, rules)
    for _ in range(50_000):
        if state.is_over:
            break
        state = ludo.apply(state, rng.choice(ludo.legal_moves(state, rng.randint(1, 6))))
    assert state.winner in state.finished
    assert sorted(state.ranking) == sorted(state.players)
