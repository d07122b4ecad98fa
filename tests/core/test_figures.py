"""Figures from a separate model of the rules, reproduced through the public API."""

import random
import statistics

import numpy as np
import pytest

import ludo_rules as ludo

pytestmark = pytest.mark.slow


def test_red_wins_the_one_token_game_with_probability_0_517846():
    states, following = [ludo.new_game(2, ludo.Ruleset(tokens_per_player=1))], []
    numbers = {states[0]: 0}
    for state in states:  # The list grows as states are found.
        afters = [after for roll in range(1, 7) for _, after in ludo.successors(state, roll)]
        for after in afters:
            if numbers.setdefault(after, len(states)) == len(states):
                states.append(after)
        following.append([numbers[after] for after in afters or [state] * 6])

    following = np.array(following)
    won = np.array([state.winner == "red" for state in states], dtype=float)
    for _ in range(600):  # The chance of having won within so many rolls.
        won = won[following].mean(axis=1)
    assert won[0] == pytest.approx(0.517846, abs=5e-7)


@pytest.mark.parametrize(
    ("name", "players", "mean", "deviation"),
    [
        ("online", 4, 394.7, 66.7),
        ("online", 2, 175.7, 25.1),
        ("banked", 4, 400, 70),
        ("two_colors", 4, 124, 19),
        ("points", 4, 126, 7),
        ("spanish", 4, 353, 65),
    ],
)
def test_random_games_are_as_long_as_they_should_be(name, players, mean, deviation):
    rng, dice, lengths = random.Random(players), ludo.Dice(name), []
    for _ in range(1200):
        state, rolls = ludo.new_game(players, ludo.PRESETS[name]), 0
        while not state.is_over:
            state = ludo.apply(state, rng.choice(ludo.legal_moves(state, dice.throw(state.rules))))
            rolls += 1
        lengths.append(rolls)
    assert statistics.mean(lengths) == pytest.approx(mean, abs=4 * deviation / 1200**0.5)
