"""`ludo_rules.batch` beside the plain engine and the previous release, on random games.

Run it as ``python -m tests.benchmarks.batch``, on Linux or macOS. It needs ``batch`` and ``rl``.
"""

import importlib
import os
import statistics
import subprocess
import sys
import tempfile
import time
from itertools import accumulate

import numpy as np

import ludo_rules as ludo
from ludo_rules import bots, variants
from ludo_rules.batch import Batch, playouts, win_chances

from . import previous
from .playouts import ours
from .timing import machine, print_rates, race, ratio

BATCH_SIZE = 4096

FIRST_CALLS = """
from time import process_time as now
import gymnasium, ludo_rules as ludo, ludo_rules.envs
from ludo_rules.batch import Batch, playouts
for name in "online", "spanish":
    start, rules = now(), ludo.variants.ALL[name]
    {}
    print(f" {{name}} {{now() - start:.1f}} s", end="")
"""
CALLS = {
    "playouts": "playouts(ludo.new_game(4, rules), 1)",
    "Batch": "Batch([ludo.new_game(4, rules)]).successors([6])",
    "make_vec": "gymnasium.make_vec('Ludo-v1', opponents=['random'], rules=name).reset()",
}

PEAK_MEMORY = """
import resource, sys
import ludo_rules as ludo
from ludo_rules.batch import playouts
unit = 2**20 if sys.platform == 'darwin' else 2**10
for games in 10_000, 100_000, 1_000_000:
    playouts(ludo.new_game(), games)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    print(f"  after {games:>9,} games: {peak / unit:.1f} MiB")
"""


def whole_games(opening, threads=1, games=1024, playouts=playouts):
    return lambda: playouts(opening, games, threads=threads).rolls


def stepping(choose, opening, make=Batch):
    """Return a whole loop as a user would write it, NumPy's dice and choices included."""
    batch, rng = make([opening] * BATCH_SIZE), np.random.default_rng(1)

    def step():
        nonlocal batch
        rolls = rng.integers(1, 7, BATCH_SIZE)
        batch = batch.step(rolls, choose(batch, rolls, rng)).reset(opening)
        return BATCH_SIZE

    return step


def online(package):
    batch, opening = importlib.import_module("ludo_rules.batch"), package.new_game(4)
    contenders = {
        "playouts": whole_games(opening, playouts=batch.playouts),
        "legal_mask, step": stepping(from_mask, opening, batch.Batch),
        "successors, step": stepping(from_successors, opening, batch.Batch),
    }
    for work in contenders.values():
        work()  # Compile while the package can still be imported.
    return contenders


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
            playouts(opening, 1024, policy="learned", threads=1).games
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
    for name, call in CALLS.items():
        with tempfile.TemporaryDirectory() as cache:
            for how in "compiling", "from the cache":
                print(f"First {name}, {how}:{in_new_process(FIRST_CALLS.format(call), cache)}")
            if name == "playouts":
                print("Peak memory of the process:", in_new_process(PEAK_MEMORY, cache), sep="\n")

    print("\nONLINE, on one thread, by CPU time:")
    old = {f"{name}, {previous.VERSION}": work for name, work in previous.load(online).items()}
    new = online(ludo)
    rates = race(old | new, rounds=7)
    print_rates(rates, "rolls")
    for now, before in zip(new, old, strict=True):
        print(f"{now} against {before}: {ratio(rates, now, before)}")

    print("\nRolls a second in playouts of four players, and how many times the plain engine:")
    for name, rules in variants.ALL.items():
        kinds = {"compiled": whole_games(ludo.new_game(4, rules)), "plain": ours(rules)}
        rates = race(kinds, rounds=3)
        rate = statistics.median(rates["compiled"])
        print(f"{name:<14}{rate:>12,.0f}  {ratio(rates, 'compiled', 'plain')}")

    network()

    threaded = {
        "one thread": whole_games(ludo.new_game(4), 1, 16_384),
        "two threads": whole_games(ludo.new_game(4), 2, 16_384),
    }
    rates = race(threaded, clock=time.perf_counter)
    print("\nplayouts, ONLINE, by the wall clock:")
    print_rates(rates, "rolls")
    print(f"two threads against one: {ratio(rates, 'two threads', 'one thread')}")


if __name__ == "__main__":
    main()
