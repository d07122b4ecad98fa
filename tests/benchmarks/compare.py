"""How many games `compare` needs, and how often its 95% interval holds the truth.

Name the parts to run, or none for all: ``python -m tests.benchmarks.compare cost``.
"""

import argparse
from functools import cache, partial
from statistics import fmean, stdev
from time import process_time
from unittest.mock import patch

from ludo_rules import bots
from ludo_rules.bots import _search as luck
from tests.bots import known_truths as known

from .timing import machine

ONE_POINT = 0.02  # In the difference, which is one point in each win rate.
POOL = 1000


@cache
def pool(a, b, without_luck):
    start = process_time()
    pairs = known.pool_of(a, b, POOL, luck=without_luck)
    return pairs, (process_time() - start) / POOL


def cost(trials):
    for a, b in ("learned", "heuristic"), ("heuristic", "random"):
        print(f"{a} against {b}, to one point, from a pool of {POOL:,} games")
        pairs, seconds = pool(a, b, False)
        rate = fmean(known.rate(pair, "a") for pair in pairs)
        games = rate * (1 - rate) * (1.96 / 0.01) ** 2
        print(f"  wins alone: {games:,.0f} games, {games * seconds:.0f} s")
        for method, without_luck in ("paired dice", False), ("luck off", True):
            pairs, seconds = pool(a, b, without_luck)
            _, found = known.resampled(pairs, 100, precision=ONE_POINT, luck=without_luck)
            games = [comparison.games for comparison in found]
            deviation = stdev(known.rate(pair, "a") for pair in pairs) * 2**0.5
            print(
                f"  {method}: {fmean(games):,.0f} games (at most {max(games):,} in 100 trials), "
                f"{fmean(games) * seconds:.0f} s, deviation {deviation:.2f} a game"
            )


def show(title, truth, found):
    games = fmean(comparison.games for comparison in found)
    print(f"{title}: covered {known.coverage(truth, found):.1%}, {games:,.0f} games", flush=True)


def resampling(trials):
    for a, b, without_luck, options in [
        ("learned", "heuristic", True, {"games": 20}),
        ("learned", "heuristic", True, {"games": 600}),
        ("learned", "heuristic", True, {"precision": 0.05}),
        ("learned", "heuristic", True, {"precision": ONE_POINT}),
        ("learned", "heuristic", False, {"precision": 0.1}),
        ("heuristic", "random", True, {"precision": 0.05}),
        ("heuristic", "random", False, {"precision": 0.05}),
    ]:
        options |= {"luck": without_luck}
        pairs, _ = pool(a, b, without_luck)
        show(f"{a} against {b}, {options}", *known.resampled(pairs, trials, **options))
    for one_in in 10, 20, 50:
        found = known.resampled(known.rare_blunders(one_in), trials, precision=0.05, luck=False)
        show(f"a blunder in one pair of {one_in}, to 0.05", *found)


def race(trials):
    """Real games and real luck, against the solved game. It has few states, so luck is cached."""
    truth = known.exact_difference(bots.runner, known.laggard)
    play = partial(bots.compare, "runner", known.laggard, start=known.RACE, progress=False)
    with patch.object(luck, "roll_luck", cache(luck.roll_luck)):
        for options in {"precision": 0.05}, {"precision": 0.1, "luck": False}:
            found = [play(seed=seed, **options) for seed in range(trials // 2)]
            show(f"the race, whose truth is {truth:+.4f}, {options}", truth, found)


def main():
    parts = {part.__name__: part for part in (cost, resampling, race)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=", ".join(parts))
    parser.add_argument("--trials", type=int, default=2000, help="and half as many of the race")
    options = parser.parse_args()
    if unknown := set(options.parts) - parts.keys():
        parser.error(f"no such part: {', '.join(sorted(unknown))}")
    print(machine())
    for part in options.parts or parts:
        parts[part](options.trials)


if __name__ == "__main__":
    main()
