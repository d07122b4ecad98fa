"""A league's tables and ratings, with no game played."""

from collections import Counter
from itertools import combinations
from math import log, log10, sqrt
from random import Random
from statistics import fmean

import pytest

from ludo_rules.bots._contests.league import ratings, tables


def alike(names):
    return dict.fromkeys(names, 1)


@pytest.mark.parametrize(("entrants", "sides"), [(2, 2), (7, 2), (8, 4), (30, 4), (6, 6), (13, 5)])
def test_every_two_entrants_meet_at_few_tables(entrants, sides):
    found = tables(entrants, sides)
    met = {pair for table in found for pair in combinations(sorted(table), 2)}
    assert met == set(combinations(range(entrants), 2))
    assert {len(set(table)) for table in found} == {sides}
    assert len(found) < 2 * len(met) / (sides * (sides - 1) / 2)


def test_two_ratings_differ_by_elos_formula_for_the_odds():
    rated = ratings({(("a", "b"), "a"): 7500, (("a", "b"), "b"): 2500}, alike("ab"))
    margin = 1.96 * 400 / log(10) / sqrt(10_000 * 0.75 * 0.25)
    assert rated["a"] == pytest.approx((400 * log10(3) / 2, margin / 2), rel=1e-3)
    assert rated["b"][0] == pytest.approx(-rated["a"][0])


def test_ratings_stay_finite_and_in_order_when_every_game_goes_one_way():
    rated = ratings({(pair, pair[0]): 10**6 for pair in combinations("abcde", 2)}, alike("abcde"))
    assert sorted(rated, key=rated.get) == list("edcba")
    assert all(abs(rating) + margin < 10_000 for rating, margin in rated.values())


@pytest.mark.parametrize("sides", [2, 4])
@pytest.mark.slow
def test_the_intervals_cover_the_true_ratings_95_times_in_100(sides):
    truth, rng, covered = {"a": 200, "b": 50, "c": 0, "d": -100, "e": -150}, Random(1), []
    for _ in range(200):
        wins = Counter()
        for table in combinations(truth, sides):
            strengths = [10 ** (truth[name] / 400) for name in table]
            wins.update((table, winner) for winner in rng.choices(table, strengths, k=60))
        rated = ratings(wins, alike(truth))
        covered += [abs(rating - truth[name]) <= margin for name, (rating, margin) in rated.items()]
    assert 0.93 < fmean(covered) < 0.97


def test_an_entrant_that_loses_every_game_does_not_blur_the_others_if_it_has_no_weight():
    wins = {(("a", "b"), "a"): 60, (("a", "b"), "b"): 40}
    with_broken = wins | {(("a", "c"), "a"): 100, (("b", "c"), "b"): 100}
    alone = ratings(wins, alike("ab"))["a"]
    assert ratings(with_broken, alike("ab") | {"c": 0})["a"] == pytest.approx(alone, rel=0.05)
