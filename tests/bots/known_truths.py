"""Comparisons whose truth is known, to try the interval of `compare` on."""

from concurrent.futures import Executor, Future
from random import Random
from statistics import fmean

import ludo_rules as ludo
from ludo_rules import bots
from ludo_rules.bots._contests.apart import Parcel
from ludo_rules.bots._contests.comparison import _sampled
from ludo_rules.bots._contests.reports import Tally
from ludo_rules.bots._contests.stream import Outcome

# A race in which no token can meet another, so that it has few states.
RACE = ludo.State(
    tokens={"red": [48, 53, ludo.HOME, ludo.HOME], "yellow": [49, 51, ludo.HOME, ludo.HOME]},
    turn="red",
)


def laggard(state, moves, rng):
    return min(moves, key=lambda move: move.source)


def exact_difference(a, b):
    """The win rate of *a* less that of *b* in the race, for bots that draw nothing."""
    return _red_wins({"red": a, "yellow": b}) - _red_wins({"red": b, "yellow": a})


def _red_wins(seats):
    following, waiting = {}, [RACE]
    while waiting:
        state = waiting.pop()
        if state not in following and not state.is_over:
            moves = (bots.choose(seats[state.turn], state, roll, Random()) for roll in range(1, 7))
            following[state] = [ludo.apply(state, move) for move in moves]
            waiting += following[state]
    chance = {then: float(then.winner == "red") for six in following.values() for then in six}
    number = {state: n for n, state in enumerate([*following, *chance.keys() - following.keys()])}
    values = [chance.get(state, 0.0) for state in number]
    rows = [[number[then] for then in six] for six in following.values()]
    for _ in range(100):  # Passes make cycles, and each sweep leaves at most 25/36 of the error.
        for n, row in enumerate(rows):
            values[n] = sum(values[then] for then in row) / 6
    return values[0]


class Recorder(Executor):
    """Plays real pairs of games, and keeps them."""

    def __init__(self):
        self.pool = []

    def submit(self, work, numbers):
        outcomes = work(numbers).value
        self.pool += outcomes
        return _done(outcomes)


class Resampler(Executor):
    """Draws pairs from a pool in place of playing them. The truth is then the pool's mean."""

    def __init__(self, pool, seed):
        self.pool, self.rng = pool, Random(seed)
        self.truth = fmean(rate(pair, "a") - rate(pair, "b") for pair in pool)

    def submit(self, work, numbers):
        return _done([self.rng.choice(self.pool) for _ in numbers])


def rate(pair, name):
    return (pair.tally["wins", name] - pair.tally["luck", name]) / pair.tally["games", name]


def _done(outcomes):
    future = Future()
    future.set_result(Parcel(outcomes, "games"))
    return future


def pool_of(a, b, games, **options):
    recorder = Recorder()
    bots.compare(a, b, games=games, seed=1, names=["a", "b"], executor=recorder, **options)
    return recorder.pool


def rare_blunders(one_in):
    """Bots that play alike, but that the second throws away a won game now and then."""
    played = {"games": 2, ("games", "a"): 2, ("games", "b"): 2}
    blunder, even = (
        Outcome(_sampled(Tally(played | {("wins", "a"): won, ("wins", "b"): 2 - won}), "a", "b"))
        for won in (2, 1)
    )
    return [blunder] + [even] * (one_in - 1)


def resampled(pool, trials, **options):
    """Return the truth, and so many comparisons that were drawn from *pool*."""
    source = Resampler(pool, seed=1)
    options |= {"executor": source, "progress": False, "seed": 1, "names": ["a", "b"]}
    return source.truth, [bots.compare("random", "random", **options) for _ in range(trials)]


def coverage(truth, comparisons):
    return fmean(found.low <= truth <= found.high for found in comparisons)
