"""Train the value network of the ``learned`` bot by self-play.

    pip install ".[batch]"
    python examples/train_bot.py src/ludo_rules/bots/_network/weights.json

Each round plays on in some hundreds of games, under the presets and under house rules, and then
fits the network to what they showed, by TD(lambda). Luck would drown the little that one move
matters, so a position is judged by all six rolls, and not only by the one that is thrown.
"""

import argparse
import json
import os
import random
import time
from collections import deque
from pathlib import Path

if __name__ == "__main__":
    # Before NumPy loads. Each number of threads rounds the sums in its own way, after which the
    # same seed plays other games. The products are small, so one thread will do.
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", MKL_NUM_THREADS="1")

import numpy as np
from training.encoding import Encoder
from training.network import AdamW, Network
from training.self_play import Lessons, rooms

ROUNDS = 1600
GAMES = 32  # Under each of a round's house rules. The presets have more.
LAMBDA = 0.97, 0.75  # In the first round and the last.
MEMORY = 16  # Rounds whose positions are still learnt from.
PASSES = 3  # Times that a position is learnt from, on average.
MINIBATCH = 512
LEARNING_RATE = 0.0025  # At first. It falls to nothing.


def train(seed: int, rounds: int, games: int) -> Network:
    """Train a network from nothing, and print the progress."""
    start, chooser, rng = time.monotonic(), random.Random(seed), np.random.default_rng(seed)
    presets, variants = rooms(games, chooser)
    network = Network(Encoder(room.games.rules for room in presets + variants), rng)
    optimizer, recent = AdamW(network.weights), deque[Lessons](maxlen=MEMORY)
    for done in range(1, rounds + 1):
        left = 1 - (done - 1) / rounds
        decay = left * LAMBDA[0] + (1 - left) * LAMBDA[1]
        playing = presets + chooser.sample(variants, 2)
        recent.append(Lessons.join(room.play(network, decay, rng) for room in playing))

        share, misses = MINIBATCH // len(recent), []
        for _ in range(PASSES * len(recent[-1].targets) // MINIBATCH):
            lists, teams, targets = Lessons.join(past.sample(share, rng) for past in recent)
            chances, gradients = network.forward(lists, teams)
            optimizer.step(gradients(targets), left * LEARNING_RATE)
            misses.append(np.mean((chances - targets) ** 2))

        if done == rounds or done % max(1, rounds // 100) == 0:
            minutes, miss = (time.monotonic() - start) / 60, np.mean(misses) ** 0.5
            print(f"round {done} of {rounds}: error {miss:.4f}, {minutes:.1f} min", flush=True)
    return network


def main() -> None:
    parser = argparse.ArgumentParser(description="Train the learned bot's network by self-play.")
    parser.add_argument("output", type=Path, help="the JSON file to write the weights to")
    parser.add_argument("--seed", type=int, default=0, help="default: %(default)s")
    parser.add_argument("--rounds", type=int, default=ROUNDS, help="default: %(default)s")
    options = parser.parse_args()
    if options.seed < 0 or options.rounds < 1:
        parser.error("the seed must be at least 0, and the rounds at least 1")
    try:
        options.output.open("a").close()  # Find out now, and not after the training.
    except OSError as error:
        parser.error(f"cannot write {options.output}: {error.strerror}")

    weights = train(options.seed, options.rounds, GAMES).export()
    text = json.dumps(weights, separators=(",", ":")).replace("],", "],\n")  # A row a line.
    options.output.write_text(text + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
