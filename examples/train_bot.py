"""Train the value network of the ``learned`` bot by self-play.

    pip install ".[batch]"
    python examples/train_bot.py src/ludo_rules/bots/weights.json

Each round plays on in some hundreds of games, under the presets and under house rules, and then
fits the network to what they showed, by TD(lambda). Luck would drown the little that one move
matters, so a position is judged by all six rolls, and not only by the one that is thrown.

This script and the package must describe a position alike, so it borrows the package's private
feature names. A network of your own would bring its own.
"""

import argparse
import itertools
import json
import os
import random
import time
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

if __name__ == "__main__":
    # Before NumPy loads. Each number of threads rounds the sums in its own way, after which the
    # same seed plays other games. The products are small, so one thread will do.
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", MKL_NUM_THREADS="1")

import attrs
import numba
import numpy as np
import numpy.typing as npt

import ludo_rules as ludo
from ludo_rules import HOME, YARD, Color, Ruleset
from ludo_rules.batch import Batch
from ludo_rules.bots import _features as features
from ludo_rules.bots._network import SCALE

Array = npt.NDArray[Any]
Floats = npt.NDArray[np.float32]
Rows = npt.NDArray[np.uint16]  # Numbers of rows of weights. Row 0 is no feature, and holds zeros.

UNITS = 32  # In each layer.
ROUNDS = 1600
STEPS = 32  # Rolls that each game goes on by in a round.
GAMES = 32  # Under each of a round's house rules. The presets have more.
VARIANTS = 60  # Sets of house rules.
EXPLORATION = 0.05  # The share of moves made at random.
LAMBDA = 0.97, 0.75  # In the first round and the last.
MEMORY = 16  # Rounds whose positions are still learnt from.
PASSES = 3  # Times that a position is learnt from, on average.
MINIBATCH = 512
LEARNING_RATE = 0.0025  # At first. It falls to nothing.
WEIGHT_DECAY = 0.01

POSITIONS = range(YARD, HOME)
KINDS = len(features.KINDS)
# A player is six lists of rows: one for each token, one that those share, and one for the second
# layer. Each ends at its first 0.
SHARED, RACE, LISTS, LENGTH = 4, 5, 6, 20


# Features


class Vocabulary(dict[str | None, int]):
    """Gives each feature of one layer the next free row."""

    def __init__(self) -> None:
        super().__init__({None: 0})

    def __missing__(self, name: str) -> int:
        return self.setdefault(name, len(self))


class Tables(NamedTuple):
    """The package's features under one ruleset, as arrays that a kernel can read."""

    needed: int
    tokens: Rows  # By seat, position and stacked: its kind, and the two rows of its footing.
    ranks: Rows  # By leaders and position: a row for each layer.
    sightings: Rows  # By my kind, and then by first, seats apart and the other's kind, flattened.
    stages: Rows  # By seats apart and steps.
    turns: Rows  # By players, wait and sixes: a row for each layer.
    options: Rows  # For each option in force: a row for each layer.


class Encoder:
    """Turns a batch under any of *rulesets* into lists of rows, by game and seat."""

    def __init__(self, rulesets: Iterable[Ruleset]) -> None:
        self.token, self.player = Vocabulary(), Vocabulary()
        self._sightings = {teams: self._tabulate_sightings(teams) for teams in (False, True)}
        self._tables = {rules: self._tabulate(rules) for rules in rulesets}

    def __call__(self, batch: Batch) -> Rows:
        tables = self._tables[batch.rules]
        return encode(tables, batch.positions, batch.active, batch.turn, batch.sixes)

    def _tabulate_sightings(self, teams: bool) -> Rows:
        def sighting(mine: features.Token, first: bool, apart: int, other: features.Token) -> int:
            return self.token[features.sighting(mine, other, apart, teams, first)]

        table = tabulate(sighting, features.KINDS, (False, True), range(4), features.KINDS)
        return table.reshape(KINDS, -1)

    def _tabulate(self, rules: Ruleset) -> Tables:
        def token(color: Color, position: int, stacked: bool) -> list[int]:
            mine = features.token(rules, color, position, stacked)
            footing = [self.token[name] for name in features.footing(rules, color, mine)]
            return [features.KINDS.index(mine), *footing]

        def rank(leaders: int, position: int) -> tuple[int, int]:
            plain, placed = features.rank(rules, leaders, position)
            return self.token[plain], self.player[placed]

        def stage(apart: int, steps: int) -> int:
            return self.player[features.stage(features.is_friend(apart, rules.teams), steps)]

        def turn(players: int, wait: int, sixes: int) -> tuple[int, int]:
            return in_both(features.turn(players, wait, sixes) if players > max(wait, 1) else None)

        def in_both(name: str | None) -> tuple[int, int]:
            return self.token[name], self.player[name]

        return Tables(
            needed=rules.tokens_to_win or rules.tokens_per_player,
            tokens=tabulate(token, list(Color), POSITIONS, (False, True)),
            ranks=tabulate(rank, range(4), POSITIONS),
            sightings=self._sightings[rules.teams],
            stages=tabulate(stage, range(4), range(4 * len(POSITIONS) + 1)),
            turns=tabulate(turn, range(5), range(4), range(3)),
            options=tabulate(in_both, features.options(rules)),
        )


def tabulate(entry: Callable[..., Any], *axes: Sequence[Any]) -> Rows:
    """Return an array with *entry* worked out at every point of *axes*."""
    values = np.array([entry(*point) for point in itertools.product(*axes)], np.uint16)
    return values.reshape(*map(len, axes), *values.shape[1:])


@numba.njit()
def encode(tables: Tables, positions: Array, active: Array, turn: Array, sixes: Array) -> Rows:
    """Return the lists of each active player. The others have empty ones."""
    needed, tokens, ranks, sightings, stages, turns, options = tables
    lists = np.zeros((len(positions), 4, LISTS, LENGTH), np.uint16)
    # Indices are unsigned, since Numba checks a signed one for counting from the end.
    order = np.empty(4, np.uint16)  # The active seats, from the one to move.
    steps = np.empty(4, np.uint16)  # By wait.
    present = np.empty((16, 3), np.uint16)  # The wait, list and kind of each token not home.
    seen = np.empty(16, np.uint16)  # The same tokens as columns of `sightings`.
    for game in range(len(positions)):
        players = count = 0
        for later in range(4):
            order[players] = (turn[game] + later) & 3
            players += active[game, order[players]]

        for wait in range(players):
            seat, slot, steps[wait] = order[wait], 0, 0
            for token in range(positions.shape[2]):
                at = positions[game, seat, token]
                if at == HOME:
                    continue
                leaders = stacked = 0
                for other in range(positions.shape[2]):
                    there = positions[game, seat, other]
                    leaders += (there > at) | ((there == at) & (other < token))
                    stacked |= (there == at) & (other != token)
                place = np.uint8(at - YARD)
                lists[game, seat, slot, 0] = tokens[seat, place, stacked, 1]
                lists[game, seat, slot, 1] = tokens[seat, place, stacked, 2]
                lists[game, seat, slot, 2] = ranks[leaders, place, 0]
                lists[game, seat, RACE, slot] = ranks[leaders, place, 1]
                present[count, 0], present[count, 1] = wait, slot
                present[count, 2] = tokens[seat, place, stacked, 0]
                steps[wait] += (HOME - at) * (leaders < needed)
                count, slot = count + 1, slot + 1

        mine = 0
        for wait in range(players):
            seat, end = order[wait], 0
            for other in range(count):
                first, apart = present[other, 0] < wait, (order[present[other, 0]] - seat) & 3
                seen[other] = (4 * first + apart) * KINDS + present[other, 2]
            while mine < count and present[mine, 0] == wait:
                into, kind, item = present[mine, 1], present[mine, 2], np.uint64(3)
                for other in range(count):
                    row = lists[game, seat, into, item] = sightings[kind, seen[other]]
                    item += np.uint64(row != 0)
                mine, end = mine + 1, end + 1

            for other in range(players):
                if other != wait:
                    lists[game, seat, RACE, end] = stages[(order[other] - seat) & 3, steps[other]]
                    end += 1
            lists[game, seat, SHARED, 0] = turns[players, wait, sixes[game], 0]
            lists[game, seat, RACE, end] = turns[players, wait, sixes[game], 1]
            for option in range(len(options)):
                lists[game, seat, SHARED, 1 + option] = options[option, 0]
                lists[game, seat, RACE, end + 1 + option] = options[option, 1]
    return lists


# The network


class Network:
    """The package's network on arrays, with its gradients."""

    def __init__(self, encoder: Encoder, rng: np.random.Generator) -> None:
        def noise(size: float, *shape: int) -> Floats:
            return size * rng.standard_normal(shape, np.float32)

        self.encoder = encoder
        self.token = noise(0.03, len(encoder.token), UNITS)
        self.player = noise(0.03, len(encoder.player), UNITS)
        self.hidden = noise(0.1, UNITS, UNITS)
        self.output = noise(0.1, UNITS)
        self.token[0] = self.player[0] = 0
        self.weights = [self.token, self.player, self.hidden, self.output]

    def win_chances(self, batch: Batch) -> Floats:
        """Return the chances by game and seat."""
        lists, teams = self.encoder(batch), np.full(len(batch), batch.rules.teams)
        # In pieces that fit the processor's cache.
        pieces = [slice(start, start + 256) for start in range(0, len(batch), 256)]
        chances = np.concatenate([self.forward(lists[p], teams[p])[0] for p in pieces])
        return np.where(batch.is_over[:, None], batch.winners, chances)

    def forward(self, lists: Rows, teams: Array) -> tuple[Floats, Callable[[Floats], list[Floats]]]:
        """Return the chances, and a function from better ones to the gradients of the log loss."""
        lists, teams = lists.reshape(-1, LISTS, LENGTH), teams[:, None]
        sums = gather(self.token, self.player, lists)
        pooled = pool(sums, lists)
        hidden = np.maximum(pooled @ self.hidden + sums[:, RACE], 0)
        scores = (hidden @ self.output).reshape(-1, 4)  # A seat with no rows scores 0.
        odds = np.exp(scores + teams * scores[:, [2, 3, 0, 1]])
        odds *= teams | (lists[:, RACE, 0] != 0).reshape(-1, 4)
        chances = odds / (odds @ np.ones((4, 1), np.float32)) * (np.float32(1) + teams)

        def gradients(targets: Floats) -> list[Floats]:
            d_scores = (chances - targets).ravel() / len(targets)
            d_hidden = d_scores[:, None] * self.output * (hidden > 0)
            d_sums = (d_hidden @ self.hidden.T)[:, None] * (sums > 0)
            d_sums[:, SHARED] = sum(d_sums[:, slot] for slot in range(SHARED))
            d_sums[:, RACE] = d_hidden
            d_rows = scatter(self.token, self.player, lists, d_sums)
            return [*d_rows, pooled.T @ d_hidden, d_scores @ hidden]

        return chances, gradients

    def export(self) -> dict[str, Any]:
        """Return the weights as the package reads them."""
        token, player, hidden, output = (
            np.rint(weights * SCALE).astype(int).tolist() for weights in self.weights
        )
        return {
            "token": {name: token[row] for name, row in self.encoder.token.items() if name},
            "player": {name: player[row] for name, row in self.encoder.player.items() if name},
            "hidden": hidden,
            "output": output,
        }


@numba.njit(fastmath=True)
def gather(token: Floats, player: Floats, lists: Rows) -> Floats:
    """Add up the rows of weights in each list."""
    sums = np.zeros((len(lists), LISTS, UNITS), np.float32)
    for weights, slots in (token, range(RACE)), (player, range(RACE, LISTS)):
        for n in range(len(lists)):
            for slot in slots:
                for item in range(0, LENGTH, 4):  # Four at a time is much faster.
                    a, b = lists[n, slot, item], lists[n, slot, item + 1]
                    c, d = lists[n, slot, item + 2], lists[n, slot, item + 3]
                    if not a:
                        break
                    for unit in range(weights.shape[1]):
                        sums[n, slot, unit] += (
                            weights[a, unit]
                            + weights[b, unit]
                            + weights[c, unit]
                            + weights[d, unit]
                        )
    return sums


@numba.njit(fastmath=True)
def pool(sums: Floats, lists: Rows) -> Floats:
    """Turn the sums of each player's tokens into activations, in place, and add those up."""
    pooled = np.zeros((len(sums), UNITS), np.float32)
    shared = np.empty(UNITS, np.float32)
    for n in range(len(sums)):
        for unit in range(sums.shape[2]):
            shared[unit] = sums[n, SHARED, unit]
        for slot in range(SHARED):
            if lists[n, slot, 0]:
                for unit in range(sums.shape[2]):
                    sums[n, slot, unit] = max(sums[n, slot, unit] + shared[unit], np.float32(0))
                    pooled[n, unit] += sums[n, slot, unit]
    return pooled


@numba.njit(fastmath=True)
def scatter(token: Floats, player: Floats, lists: Rows, d_sums: Floats) -> tuple[Floats, Floats]:
    """Return the gradients of the weights, given those of the sums from `gather`."""
    d_token, d_player = np.zeros_like(token), np.zeros_like(player)
    for gradient, slots in (d_token, range(RACE)), (d_player, range(RACE, LISTS)):
        for n in range(len(lists)):
            for slot in slots:
                for item in range(LENGTH):
                    row = lists[n, slot, item]
                    if not row:
                        break
                    for unit in range(gradient.shape[1]):
                        gradient[row, unit] += d_sums[n, slot, unit]
    return d_token, d_player


class AdamW:
    """Gradient descent with a step size for each weight."""

    def __init__(self, weights: list[Floats]) -> None:
        self._moments = [(w, np.zeros_like(w), np.zeros_like(w)) for w in weights]
        self._steps = 0

    def step(self, gradients: list[Floats], rate: float) -> None:
        self._steps += 1
        rate *= (1 - 0.999**self._steps) ** 0.5 / (1 - 0.9**self._steps)
        for (weights, mean, square), gradient in zip(self._moments, gradients, strict=True):
            # The floors keep a rare feature's moments out of the subnormal numbers, which are slow.
            mean += 0.1 * (gradient - mean) + 1e-20 * weights
            square += 0.001 * (gradient * gradient - square) + 1e-20
            weights -= rate * (mean / (np.sqrt(square) + 1e-7) + WEIGHT_DECAY * weights)


# Self-play


class Lessons(NamedTuple):
    """Positions, and the chances that play from them suggests."""

    lists: Rows
    teams: Array
    targets: Floats

    @classmethod
    def join(cls, parts: Iterable["Lessons"]) -> "Lessons":
        return cls(*map(np.concatenate, zip(*parts, strict=True)))

    def sample(self, size: int, rng: np.random.Generator) -> "Lessons":
        chosen = rng.integers(len(self.targets), size=size)
        return Lessons(self.lists[chosen], self.teams[chosen], self.targets[chosen])


class Room:
    """Games under one ruleset that go on from round to round, and begin again when they end."""

    def __init__(self, rules: Ruleset, games: int, rng: random.Random) -> None:
        counts = rng.choices([4] if rules.teams else [2, 2, 3, 4, 4, 4], k=games)
        seatings = [n if rng.random() < 0.6 else rng.sample(list(Color), n) for n in counts]
        self.games = self.openings = Batch(ludo.new_game(seats, rules) for seats in seatings)

    def play(self, network: Network, decay: float, rng: np.random.Generator) -> Lessons:
        """Play on, and return the positions met with their returns. *decay* is TD's lambda."""
        count = len(self.games)
        teams = np.full(count, self.games.rules.teams)
        history = []
        for _ in range(STEPS):
            lists = network.encoder(self.games)
            estimates, _ = network.forward(lists, teams)
            copies = self.games[np.repeat(np.arange(count), 6)]  # One for each roll.
            copy, _, after = copies.successors(np.tile(np.arange(1, 7), count))
            chances = network.win_chances(after)
            best = best_of_each(copy, chances[np.arange(len(after)), copies.turn[copy]])
            errors = chances[best].reshape(count, 6, 4).mean(axis=1) - estimates

            at_random = best_of_each(copy, rng.random(len(copy), np.float32))
            thrown = 6 * np.arange(count) + rng.integers(6, size=count)
            explores = rng.random(count) < EXPLORATION
            played = after[np.where(explores, at_random[thrown], best[thrown])]
            history.append((lists, estimates, errors, played.is_over[:, None]))
            self.games = played.reset(self.openings)

        lessons, to_come = [], np.zeros((count, 4), np.float32)
        for lists, estimates, errors, ended in reversed(history):
            to_come = errors + decay * to_come * ~ended
            lessons.append(Lessons(lists, teams, estimates + to_come))
        return Lessons.join(lessons)


@numba.njit()
def best_of_each(groups: Array, values: Floats) -> Array:
    """Return the index of the highest of *values* in each of the sorted *groups*."""
    best = np.empty(groups[-1] + 1, np.int64)
    for index, group in enumerate(groups):
        if index == 0 or group != groups[index - 1] or values[index] > values[best[group]]:
            best[group] = index
    return best


def house_rules(rng: random.Random) -> Ruleset:
    """Return a preset with some of its options changed."""
    preset = rng.choice([ludo.ONLINE, ludo.LUDU])
    options: dict[str, Any] = {
        name: not value
        for name, value in attrs.asdict(preset).items()
        # The race for each later place is a game of fewer players, which is taught anyway.
        if isinstance(value, bool) and name != "play_for_places" and rng.random() < 0.25
    }
    if rng.random() < 0.3:
        options["safe_squares"] = rng.choice([ludo.START_SQUARES, rng.sample(range(52), 6)])
    each = options["tokens_per_player"] = rng.choice([1, 2, 3, *[4] * 7])
    if rng.random() < 0.25:
        options["tokens_to_win"] = rng.randint(1, each)
    return attrs.evolve(preset, **options)


def rooms(games: int, rng: random.Random) -> tuple[list[Room], list[Room]]:
    """Return the rooms that play in every round, and those that take turns."""
    presets = [Room(ludo.ONLINE, 8 * games, rng), Room(ludo.LUDU, 2 * games, rng)]
    return presets, [Room(house_rules(rng), games, rng) for _ in range(VARIANTS)]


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
