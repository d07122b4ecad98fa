"""The benchmarks that judge the bots restate some rules, so they are held to the package."""

from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

import ludo_rules as ludo
from ludo_rules import Color, bots
from ludo_rules.batch import PASS
from ludo_rules.batch._records import game_records, rules_record
from ludo_rules.bots._heuristic import scores
from ludo_rules.testing import rulesets, states
from tests.benchmarks import compiled_games
from tests.benchmarks.perfect_play import Solution


def test_the_solver_finds_the_known_chance_with_one_token_each():
    solution = Solution(tokens=1)
    assert solution.chance(solution.opening, Color.RED) == pytest.approx(0.517846, abs=1e-6)
    assert solution.loss(bots.random, 1) == 0  # Nobody has a choice.


@given(states(rulesets(filters=())), st.integers(1, 6))
def test_the_compiled_heuristic_plays_as_the_real_one(state, roll):
    rules, known = rules_record(state.rules), compiled_games.habits(state.rules)
    action = compiled_games.heuristic(game_records([state])[0], rules, known, roll)
    move = ludo.find_move(state, roll, None if action == PASS else action)
    ours, theirs = scores(state, [move, bots.choose(bots.heuristic, state, roll, Random(0))])
    assert ours == pytest.approx(theirs)
