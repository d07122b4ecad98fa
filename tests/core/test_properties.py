"""What holds under every combination of options."""

import contextlib
import itertools
import pickle
import random

import attrs
import pytest
from hypothesis import given
from hypothesis import strategies as st

import ludo_rules as ludo
from ludo_rules import YARD
from ludo_rules._internal import REACH, changes, paths
from ludo_rules.testing import rolls, rulesets, states

from .table import follow

pytestmark = pytest.mark.slow


@st.composite
def moments(draw):
    """A state, a roll, and a few of its moves."""
    state = draw(states())
    roll = draw(rolls(dice=state.rules.dice))
    moves = ludo.legal_moves(state, roll)
    return state, roll, moves[:: 1 + len(moves) // 6]


def outcomes(state, moves):
    """Each action that is open, with the state that it leads to."""
    yield from ((move, ludo.apply(state, move)) for move in moves)
    yield ludo.Skip(player=state.turn), ludo.skip_turn(state)
    for color in state.active:
        yield ludo.Resign(player=color), ludo.resign(state, color)


def forgeries(move, colors):
    """Moves that differ from a play in one field of one step, or in where they stop."""
    edits = [{"then": None}, {"then": move}, *({"color": color} for color in colors)]
    edits += [{"token": token} for token in range(4)]
    edits += [{"target": move.target + n} for n in range(-7, 8)] + [{"source": YARD}]
    yield from (attrs.evolve(move, **change) for change in edits)
    for later in forgeries(move.then, colors) if move.then else ():
        yield attrs.evolve(move, then=later)


@given(moments())
def test_apply_accepts_exactly_what_legal_moves_lists(moment):
    state, roll, moves = moment
    legal, last = ludo.legal_moves(state, roll), moves[-1]
    candidates = [ludo.Pass(player=color, roll=roll) for color in ludo.Color]
    for move in [*candidates, *([] if last.is_pass else forgeries(last, state.players))]:
        is_accepted = False
        with contextlib.suppress(ludo.IllegalMoveError):
            is_accepted = bool(ludo.apply(state, move))
        assert is_accepted == (move in legal)


@given(moments())
def test_every_state_reached_rebuilds_equal_and_events_alone_reproduce_it(moment):
    state, roll, moves = moment
    for action, after in outcomes(state, moves):
        told = follow(state, ludo.events_for(state, action))
        assert told == (after.tokens, after.turn, after.winners)
        for rebuilt in attrs.evolve(after), pickle.loads(pickle.dumps(after)):
            assert (rebuilt, hash(rebuilt), rebuilt.is_over) == (after, hash(after), after.is_over)
            assert ludo.legal_moves(rebuilt, roll) == ludo.legal_moves(after, roll)


@given(moments())
def test_find_move_can_name_every_play(moment):
    state, roll, moves = moment
    for move in moves:
        first, *then = [
            {"token": step.token, "target": step.target, "die": step.roll, "color": step.color}
            for step in move.steps
        ] or [{"token": None}]
        assert ludo.find_move(state, roll, **first, then=then) == move


@given(moments())
def test_successors_reach_what_apply_reaches_and_ignore_which_token_is_which(moment):
    state, roll, _ = moment
    pairs = ludo.successors(state, roll)
    assert all(ludo.apply(state, move) == after for move, after in pairs)
    reached = {ludo.apply(state, move).canonical() for move in ludo.legal_moves(state, roll)}
    assert {after.canonical() for _, after in pairs} == reached
    assert {after.canonical() for _, after in ludo.successors(state.canonical(), roll)} == reached
    is_forced = ludo.forced_move(ludo.legal_moves(state, roll), state) is not None
    assert is_forced == (len(pairs) == 1)


@given(rulesets(), st.integers(2, 4), st.integers(0, 2**32))
def test_random_play_ends(rules, players, seed):
    rng, dice = random.Random(seed), ludo.Dice(seed)
    state = ludo.new_game(4 if rules.teams else players, rules)
    for _ in range(50_000):
        if state.is_over:
            break
        state = ludo.apply(state, rng.choice(ludo.legal_moves(state, dice.throw(rules))))
    assert state.winner in state.finished or set(state.turns.values()) == {rules.turn_limit}
    assert sorted(state.ranking) == sorted(state.players)


@given(rulesets())
def test_only_the_options_that_are_declared_to_affect_the_reach_change_a_path(rules):
    board = rules.board
    bare = ludo.Ruleset(
        safe_squares=(), tokens_per_player=1, stacking=board.shared_home, **changes(rules, REACH)
    )
    assert paths.positions(bare) == paths.positions(rules)
    assert paths.gaits(bare) == paths.gaits(rules)

    def ways(rules, position, gait):
        forwards = [paths.forward_path(rules, position, die, gait) for die in (1, 5, 6)]
        jump = paths.jump_target(rules, ludo.Color.RED, position, gait)
        return forwards, jump, list(paths.kick_paths(rules, position, 3, gait))

    for start in itertools.product(paths.positions(rules), paths.gaits(rules)):
        assert ways(bare, *start) == ways(rules, *start)
