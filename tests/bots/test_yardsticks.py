"""The benchmarks that judge the bots restate some rules, so they are held to the package."""

from itertools import accumulate

import numpy as np
import pytest

import ludo_rules as ludo
from ludo_rules import Color, Ruleset, bots, variants
from ludo_rules._compiled.records import game_records, roll_code, state_of
from ludo_rules.bots._heuristic import scores
from tests.benchmarks import compiled_games
from tests.benchmarks.perfect_play import Solution

pytestmark = pytest.mark.slow  # Each has kernels of its own to compile.


def test_the_solver_finds_the_known_chance_with_one_token_each():
    solution = Solution(tokens=1)
    assert solution.chance(solution.opening, Color.RED) == pytest.approx(0.517846, abs=1e-6)
    assert solution.loss(bots.random, 1) == 0  # Nobody has a choice.


@pytest.mark.parametrize("rules", [*variants.ALL.values(), Ruleset(teams=True, tokens_to_win=2)])
def test_the_compiled_heuristic_plays_as_the_real_one(rules):
    game = bots.replay(["heuristic"] * 4, 1, seed=1, rules=rules)
    states = list(accumulate(game.moves[:-1], ludo.apply, initial=game.initial_state))
    rolls = np.array([roll_code(move.throw) for move in game.moves])
    _, after = compiled_games.heuristic(rules, game_records(states), rolls)
    for state, move, then in zip(states, game.moves, after, strict=True):
        ours = {s.canonical(): m for m, s in ludo.successors(state, move.throw)}
        points = scores(state, [ours[state_of(then, rules).canonical()], move])
        assert points[0] == pytest.approx(points[1])


@pytest.mark.parametrize("name", variants.ALL)
def test_the_network_is_clearly_stronger_than_heuristic_in_each_game(name):
    rules, games = variants.ALL[name], 2000 if name == "german" else 500
    opening = ludo.new_game(4 if rules.teams else 2, rules)
    rate = compiled_games.win_rate("learned", opening, games, seed=1)
    assert rate > 0.5 + 1.3 / games**0.5  # Equal bots would get there once in 200 tries.
