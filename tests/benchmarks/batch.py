"""`ludo_rules.batch` beside OpenSpiel, on random four-player games.

Run it as ``python -m tests.benchmarks.batch``, with the ``bench`` extra, on Linux or macOS.
"""

import os
import subprocess
import sys
import tempfile
import time
from itertools import accumulate

import numpy as np

import ludo_rules as ludo
from ludo_rules import bots
from ludo_rules.batch import Batch, playouts, win_chances

from .playouts import open_spiel
from .timing import machine, print_rates, race, ratio

BATCH_SIZE = 4096

FIRST_CALLS = """
from time import perf_counter as now
start = now()
import ludo_rules as ludo
from ludo_rules.batch import Batch, playouts
imported = now()
playouts(ludo.new_game(), 1)
played = now()
Batch([ludo.new_game()]).successors([6])
print(f"import {imported - start:.2f} s, playouts {played - imported:.2f} s,",
      f"then stepping {now() - played:.2f} s")
"""

PEAK_MEMORY = """
import resource, sys
import ludo_rules as ludo
from ludo_rules.batch import playouts
unit = 2**20 if sys.platform == 'darwin' else 2**10
for games in 10_000, 100_000, 2_000_000:
    playouts(ludo.new_game(), games)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    print(f"  after {games:>9,} games: {peak / unit:.1f} MiB")
"""


def whole_games(rules, threads):
    opening = ludo.new_game(4, rules)
    return lambda: playouts(opening, 8192 * threads, threads=threads).rolls


def stepping(choose):
    """Return a whole loop as a user would write it, NumPy's dice and choices included."""
    opening, rng = ludo.new_game(4), np.random.default_rng(1)
    batch = Batch([opening] * BATCH_SIZE)

    def step():
        nonlocal batch
        rolls = rng.integers(1, 7, BATCH_SIZE)
        batch = batch.step(rolls, choose(batch, rolls, rng)).reset(opening)
        return BATCH_SIZE

    return step


def from_mask(batch, rolls, rng):
    mask = batch.legal_mask(rolls)
    return (rng.random(mask.shape) + mask).argmax(axis=1)


def from_successors(batch, rolls, rng):
    games, actions, _ = batch.successors(rolls)
    scores = np.full((len(batch), 5), -1.0)
    scores[games, actions] = rng.random(len(games))
    return scores.argmax(axis=1)


def network():
    """Print the speed of the compiled network beside that of the plain one."""
    opening = ludo.new_game(4)
    game = bots.replay(["learned"] * 4, 1, seed=1)
    states = list(accumulate(game.moves[:-1], ludo.apply, initial=opening))
    batch = Batch(states * 10)
    positions = {
        "batch.win_chances": lambda: len(win_chances(batch)),
        "bots.win_chances": lambda: len([bots.win_chances(state) for state in states]),
    }
    games = {
        "playouts of four learned": lambda: (
            playouts(opening, 64, policy="learned", threads=1).games
        ),
        "a tournament of the same": lambda: (
            bots.tournament(["learned"] * 4, 1, progress=False).games
        ),
    }
    print("\nThe network, on one thread, by CPU time:")
    print_rates(race(positions, rounds=5), "positions")
    print_rates(race(games, rounds=5), "games")


def in_new_process(code, cache):
    environment = os.environ | {"NUMBA_CACHE_DIR": cache}
    return subprocess.check_output([sys.executable, "-c", code], env=environment, text=True)


def main():
    print(machine())
    # First, because a new process inherits this one's peak memory.
    with tempfile.TemporaryDirectory() as cache:
        print("\nFirst calls, compiling:", in_new_process(FIRST_CALLS, cache), end="")
        print("First calls, from the cache:", in_new_process(FIRST_CALLS, cache), end="")
        print("\nPeak memory of the process:", in_new_process(PEAK_MEMORY, cache), sep="\n")

    peer = "OpenSpiel maedn, in place"
    ours = {
        "playouts, ONLINE": whole_games(ludo.ONLINE, threads=1),
        "playouts, LUDU": whole_games(ludo.LUDU, threads=1),
        "legal_mask, step, reset": stepping(from_mask),
        "successors, step, reset": stepping(from_successors),
    }
    rates = race({peer: open_spiel(copying=False), **ours})
    print("One thread, by CPU time:")
    print_rates(rates, "rolls")
    for name in ours:
        print(f"{name} against OpenSpiel: {ratio(rates, name, peer)}")

    network()

    threaded = {
        "one thread": whole_games(ludo.ONLINE, 1),
        "two threads": whole_games(ludo.ONLINE, 2),
    }
    rates = race(threaded, clock=time.perf_counter)
    print("\nplayouts, ONLINE, by the wall clock:")
    print_rates(rates, "rolls")
    print(f"two threads against one: {ratio(rates, 'two threads', 'one thread')}")


if __name__ == "__main__":
    main()
