"""Games that the network plays against itself, and the lessons that they give."""

import random
from collections.abc import Iterable
from typing import Any, NamedTuple

import attrs
import numba
import numpy as np

import ludo_rules as ludo
from ludo_rules import Color, Ruleset
from ludo_rules.batch import Batch
from ludo_rules.formats import to_dict

from .encoding import Array, Rows
from .network import Floats, Network

STEPS = 32  # Rolls that each game goes on by in a round.
VARIANTS = 60  # Sets of house rules.
EXPLORATION = 0.05  # The share of moves made at random.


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
        for name, value in to_dict(preset).items()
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
