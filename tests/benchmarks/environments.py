"""Agent steps in each environment, against random opponents, with observations and masks.

Run it as ``python -m tests.benchmarks.environments``, with the ``rl`` and ``batch`` extras.
"""

import gymnasium
import numpy as np

from ludo_rules import ONLINE, variants
from ludo_rules.envs import LudoEnvV1

from .timing import machine, print_rates, race


def plain(kind, opponents, rules=ONLINE):
    env = kind(["random"] * opponents, rules)
    _, info = env.reset(seed=1)

    def step():
        nonlocal info
        *_, terminated, truncated, info = env.step(env.action_space.sample(info["action_mask"]))
        if terminated or truncated:
            _, info = env.reset()
        return 1

    return step


def compiled(games, opponents):
    envs = gymnasium.make_vec("Ludo-v1", games, opponents=["random"] * opponents)
    _, info = envs.reset(seed=1)
    rng = np.random.default_rng(1)

    def step():
        nonlocal info
        actions = (rng.random(games) * info["action_mask"].sum(axis=1)).astype(int)
        *_, terminated, truncated, info = envs.step(actions)
        return games - (terminated | truncated).sum()  # A step that only resets does not count.

    return step


def main():
    print(machine())
    for opponents in 1, 3:
        contenders = {
            "Ludo-v1": plain(LudoEnvV1, opponents),
            "Ludo-v1, NIGERIAN": plain(LudoEnvV1, opponents, variants.NIGERIAN),
            **{f"make_vec, {n:,} games": compiled(n, opponents) for n in (16, 256, 1024)},
        }
        print(f"\nAgainst {opponents}, on one thread, by CPU time:")
        print_rates(race(contenders, rounds=7), "steps")


if __name__ == "__main__":
    main()
