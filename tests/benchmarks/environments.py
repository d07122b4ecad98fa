"""Agent steps in each environment, with observations and masks, against one bot, or three in teams.

Run it as ``python -m tests.benchmarks.environments``, with the ``rl`` and ``batch`` extras.
"""

import importlib
import statistics

import gymnasium
import numpy as np

from ludo_rules import variants

from . import previous
from .timing import machine, print_rates, race, ratio

ID = "ludo_rules.envs:Ludo-v1"


def plain(**arguments):
    env = gymnasium.make(ID, **arguments).unwrapped
    _, info = env.reset(seed=1)

    def step():
        nonlocal info
        *_, terminated, truncated, info = env.step(env.action_space.sample(info["action_mask"]))
        if terminated or truncated:
            _, info = env.reset()
        return 1

    return step


def compiled(games=1024, **arguments):
    envs = gymnasium.make_vec(ID, games, **arguments)
    _, info = envs.reset(seed=1)
    rng = np.random.default_rng(1)

    def step():
        nonlocal info
        actions = (rng.random(games) * info["action_mask"].sum(axis=1)).astype(int)
        *_, terminated, truncated, info = envs.step(actions)
        return games - (terminated | truncated).sum()  # A step that only resets does not count.

    for _ in range(20):  # Leave the opening, where every game is alike.
        step()
    return step


def online(label):
    importlib.import_module("ludo_rules.envs")
    return {
        f"{label} plain": plain(opponents=["random"]),
        **{f"{label} {n:,} games": compiled(n, opponents=["random"]) for n in (16, 1024)},
    }


def main():
    print(machine(), "ONLINE against random, on one thread, by CPU time:", sep="\n")
    old = previous.load(lambda _: online(previous.VERSION))
    del gymnasium.registry["Ludo-v1"]
    new = online("now")
    rates = race(old | new, rounds=7)
    print_rates(rates, "steps")
    for ours, theirs in zip(new, old, strict=True):
        print(f"{ours} against {theirs}: {ratio(rates, ours, theirs)}")

    print("\nSteps a second with 1,024 compiled games, and how many times the plain environment:")
    for name, rules in variants.ALL.items():
        print(f"{name:<14}", end="")
        for opponent in "random", "runner", "learned":
            opponents = [opponent] * (3 if rules.teams else 1)
            kinds = {kind: kind(rules=name, opponents=opponents) for kind in (compiled, plain)}
            rates = race(kinds, rounds=5, seconds=1 if opponent == "learned" else 0.2)
            rate = statistics.median(rates[compiled])
            print(f"{opponent:>9}{rate:>10,.0f} {ratio(rates, compiled, plain):<24}", end="")
        print(flush=True)


if __name__ == "__main__":
    main()
