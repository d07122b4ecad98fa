"""The core's speed beside other engines, its memory, and its start-up time.

Run ``python -m tests.benchmarks.engine`` with the ``bench`` extra installed.
"""

import gc
import itertools
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
import tracemalloc

import attrs

import ludo_rules as ludo
from ludo_rules import variants

from . import playouts, previous, timing

FIRST_MOVE = """
import time, attrs
start = time.process_time()
import ludo_rules as ludo
state = ludo.new_game()
ludo.apply(state, ludo.legal_moves(state, 6)[0])
print(time.process_time() - start)
"""


EARLIER = ["online", "ludu", "nigerian", "german"]
COMPARISONS = [
    ("maedn", "OpenSpiel, copying"),
    ("maedn", "OpenSpiel, in place"),
    ("german", "OpenSpiel, copying"),
    ("online", "OpenSpiel, copying"),
    ("online", "ludo-king-engine"),
    ("danish", "ludopy"),
    ("ludu", "online"),
    *((name, "online") for name in ["ghanaian", "banked", "points", "spanish"]),
    *((name, f"{name} in {previous.VERSION}") for name in EARLIER),
]


def speed():
    # Each stands next to what it is compared with, so that the machine treats both alike.
    old, contenders = previous.load(), {}
    for name, rules in variants.ALL.items():
        contenders[name] = playouts.ours(rules)
        if name in EARLIER:
            earlier = playouts.ours(previous.rules_in(old, rules), old)
            contenders[f"{name} in {previous.VERSION}"] = earlier
    contenders |= {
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


def megabytes_for_many_rulesets(states=300):
    """Keep games under 128 rulesets alive, as a server with house rules does."""
    options = ["blocks", "one_to_start", "bounce_back", "teams", "capture_first"]
    options += ["back_kicks", "side_kicks"]
    flips = itertools.cycle(itertools.product([False, True], repeat=len(options)))
    rng, kept = random.Random(0), []
    tracemalloc.start()
    for flip in itertools.islice(flips, states):
        state = ludo.new_game(4, attrs.evolve(ludo.LUDU, **dict(zip(options, flip, strict=True))))
        for _ in range(300):
            moves = ludo.legal_moves(state, rng.randint(1, 6))
            state = ludo.apply(state, rng.choice(moves)) if moves else state
        kept.append(state)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return peak / 1e6


def the_worst_roll():
    """Return the plays and seconds of a roll in which almost every step earns a bonus."""
    rules = ludo.Ruleset(board=ludo.SIX_ARMS, safe_squares=(), capture_steps=1)
    colors, starts = rules.board.colors, [0, 13, 26, 39]
    prey = [start + step for start in starts for step in range(1, 6)]
    tokens = {
        color: [rules.board.position(color, square) for square in prey[n::5]]
        for n, color in enumerate(colors[1:])
    }
    state = ludo.State(tokens={"red": starts, **tokens}, turn="red", rules=rules)
    start = time.process_time()
    return len(ludo.legal_moves(state, 1)), time.process_time() - start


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
    print(f"300 games under 128 rulesets: {megabytes_for_many_rulesets():.0f} MB at most")
    print("The worst roll: {:,} plays in {:.2f} s".format(*the_worst_roll()))
    print(f"Import and first move, beyond attrs: {seconds_to_first_move() * 1000:.1f} ms")
