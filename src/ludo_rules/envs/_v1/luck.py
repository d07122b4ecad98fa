"""Dice and bots that draw straight from an environment's ``np_random``.

Compiled code can draw from it in the same way, so a seed gives the same games there.
"""

from random import Random

import numpy as np

from ludo_rules import OFF_BOARD, Dice, Roll
from ludo_rules._internal import FACES


class NumpyDice(Dice):
    """Dice that are thrown with a NumPy generator."""

    def __init__(self, source: np.random.Generator, off_board_chance: float) -> None:
        super().__init__()
        self._source, self._chance = source, off_board_chance

    def roll(self) -> Roll:  # type: ignore[override]
        """Throw one die."""
        if self._chance and self._source.random() < self._chance:
            return OFF_BOARD
        return FACES[int(self._source.random() * len(FACES))]


class NumpyRandom(Random):
    """A NumPy generator as the ``rng`` of a bot. Every other method builds on these two."""

    def __init__(self, source: np.random.Generator) -> None:
        super().__init__(0)
        self._source = source

    def random(self) -> float:
        """Return a number from 0 up to 1."""
        return self._source.random()

    def getrandbits(self, k: int, /) -> int:
        """Return a number of *k* random bits."""
        return int.from_bytes(self._source.bytes(k // 8 + 1)) % (1 << k)

    def __reduce__(self) -> tuple[type["NumpyRandom"], tuple[np.random.Generator]]:
        return type(self), (self._source,)
