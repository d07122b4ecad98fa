"""The core's speed beside other engines, its memory, and its start-up time.

Run ``python -m tests.benchmarks.engine`` with the ``bench`` extra installed.
"""

import gc
import os
import random
import statistics
import subprocess
import sys
import tempfile
import tracemalloc

import attrs

import ludo_rules as ludo
from ludo_rules import variants

from . import playouts, timing

FIRST_MOVE = """
import time, attrs
start = time.process_time()
import ludo_rules as ludo
state = ludo.new_game()
ludo.apply(state, ludo.legal_moves(state, 6)[0])
print(time.process_time() - start)
"""


COMPARISONS = [
    ("maedn", "OpenSpiel, copying"),
    ("maedn", "OpenSpiel, in place"),
    ("german", "OpenSpiel, copying"),
    ("online", "OpenSpiel, copying"),
    ("online", "ludo-king-engine"),
    ("danish", "ludopy"),
    ("ludu", "online"),
    ("ghanaian", "online"),
]


def speed():
    # Each stands next to what it is compared with, so that the machine treats both alike.
    contenders = {
        **{name: playouts.ours(rules) for name, rules in variants.ALL.items()},
        "maedn": playouts.ours(attrs.evolve(variants.GERMAN, tokens_out=0)),
        "OpenSpiel, copying": playouts.open_spiel(copying=True),
        "OpenSpiel, in place": playouts.open_spiel(copying=False),
        "ludo-king-engine": playouts.ludo_king_engine(),
        "ludopy": playouts.ludopy(),
    }
    rates = timing.race(contenders)
    timing.print_rates(rates, "rolls")
    for ours, theirs in COMPARISONS:
        print(f"{ours} against {theirs}: {timing.ratio(rates, ours, theirs)}")


def bytes_per_state(count=200_000):
    """Keep every state of many games, as a replay buffer does."""
    rng, opening = random.Random(0), ludo.new_game()
    state, kept = opening, [None] * count
    gc.collect()  # Empties the free lists, whose reuse tracemalloc would not see.
    tracemalloc.start()
    for index in range(count):
        state = opening if state.is_over else state
        state = ludo.apply(state, rng.choice(ludo.legal_moves(state, rng.randint(1, 6))))
        kept[index] = state
    held, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return held / count


def seconds_to_first_move(runs=21):
    """Time fresh interpreters. A first run compiles the source, as pip does on installing."""
    with tempfile.TemporaryDirectory() as cache:
        env = {**os.environ, "PYTHONPYCACHEPREFIX": cache, "PYTHONDONTWRITEBYTECODE": ""}
        command = [sys.executable, "-c", FIRST_MOVE]
        seconds = [float(subprocess.check_output(command, env=env)) for _ in range(runs + 1)]
    return statistics.median(seconds[1:])


if __name__ == "__main__":
    print(timing.machine())
    speed()
    print(f"A retained state: {bytes_per_state():.0f} bytes")
    print(f"Import and first move, beyond attrs: {seconds_to_first_move() * 1000:.1f} ms")
