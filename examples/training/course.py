"""A course of training: rounds of play, each followed by learning from the latest games."""

from math import ceil
from pathlib import Path
from random import Random
from typing import Any

import numpy as np

from ludo_rules.batch._kernels import Array
from ludo_rules.batch._records import game_records

from .rooms import rooms
from .self_play import LESSON, STEPS, play
from .student import Student, export

WIDTHS = {"token": 64, "player": 32, "table": 32}  # Powers of two: others are far slower.
MEMORY = 2  # Rounds whose lessons are still learnt from. Older ones would hold the network back.
PASSES = 1.5  # Times that a lesson is learnt from, on average.
MINIBATCH = 512
CONTRAST = 2  # See `student.fit`.

# At first the network knows nothing, so targets look far ahead, and differences count for little.
LAMBDA = 0.97, 0.7  # At first, and in the long run.
SETTLING = 300  # The rounds that it takes to get halfway there.
WARMING = 100  # The first steps, in which the pace of learning rises.

# Each step of learning adds some noise, so the result is a mean of the weights over many rounds.
SAMPLING = 50  # The rounds from one sample to the next.
RECENCY = 6  # A sample counts about as much as its round to this power.


class Course:
    """Trains a network from random weights. The *seed* decides all that happens."""

    def __init__(self, seed: int) -> None:
        self.seed, self.done = seed, 0
        chooser = Random(seed)
        plan = rooms(chooser)
        self.student = Student(WIDTHS, [room.rules for room in plan], np.random.default_rng(seed))
        self.openings = [game_records(room.openings(chooser)) for room in plan]
        self.games = [openings.copy() for openings in self.openings]
        self.lessons = np.zeros((MEMORY, sum(room.games for room in plan) * STEPS), LESSON)
        self.mean = np.frombuffer(self.student.weights, np.float32).copy()

    def next_round(self) -> float:
        """Play and learn for one round, and return the typical error of a chance."""
        rng = np.random.default_rng([self.seed, self.done])
        settled = self.done / (self.done + SETTLING)
        decay = (1 - settled) * LAMBDA[0] + settled * LAMBDA[1]
        latest, filled = self.lessons[self.done % MEMORY], 0
        for room, judge in enumerate(self.student.judges):
            lessons = play(self.games[room], self.openings[room], judge, decay, rng).ravel()
            lessons["room"] = room
            as_bytes(latest[filled : filled + len(lessons)])[:] = as_bytes(lessons)
            filled += len(lessons)

        remembered, errors = self.lessons[: self.done + 1].ravel(), []
        steps = int(PASSES * len(latest) / MINIBATCH)
        pace = (1 - settled) ** 0.5
        for step in range(self.done * steps + 1, (self.done + 1) * steps + 1):
            lessons = remembered.take(rng.integers(len(remembered), size=MINIBATCH))
            warm = min(1, step / WARMING)
            errors.append(self.student.learn(lessons, CONTRAST * settled, pace * warm, step))
        self.done += 1
        if self.done % SAMPLING == 0:
            self.mean = self._mean_with_the_latest()
        return float(np.mean(errors)) ** 0.5

    def result(self) -> dict[str, Any]:
        """Return the weights to play by, as the package reads them."""
        mean = self._mean_with_the_latest() if self.done % SAMPLING else self.mean
        return export(mean.view(self.student.weights.dtype)[0])

    def _mean_with_the_latest(self) -> Array:
        share = (RECENCY + 1) / (RECENCY + ceil(self.done / SAMPLING))
        return self.mean + share * (np.frombuffer(self.student.weights, np.float32) - self.mean)

    def save(self, path: Path) -> None:
        """Write all that `resume` needs. An interruption leaves the last such file whole."""
        draft = path.with_name(f"{path.name}.new")
        with draft.open("wb") as file:
            np.savez(file, *map(as_bytes, self._arrays()), seed=str(self.seed), done=self.done)
        draft.replace(path)

    def resume(self, path: Path) -> None:
        """Go on from where a course with the same seed and settings was saved."""
        with np.load(path) as saved:
            if saved["seed"] != str(self.seed):
                raise ValueError(f"it is of seed {saved['seed']}")
            for number, array in enumerate(self._arrays()):
                as_bytes(array)[:] = saved[f"arr_{number}"]
            self.done = int(saved["done"])
        self.student.refresh()

    def _arrays(self) -> list[Array]:
        optimizers = self.student.optimizers.values()
        learnt = [array for each in optimizers for array in (each.weights, each.memory)]
        return [*learnt, *self.games, self.lessons, self.mean]


def as_bytes(array: Array) -> Array:
    """Return the memory of an array. NumPy would copy records field by field, which is slow."""
    return array.reshape(-1).view(np.uint8)
