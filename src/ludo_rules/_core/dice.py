"""Rolls, and a die to throw them with."""

import random
from enum import Enum
from typing import Final, TypeAlias

from .errors import InvalidRollError
from .inputs import quote, whole


class OffBoard(Enum):
    """The type of `OFF_BOARD`. It is not a number, so it cannot be added up by mistake."""

    OFF_BOARD = "off_board"

    def __repr__(self) -> str:
        return self.name

    def __str__(self) -> str:
        return "off the board"


OFF_BOARD: Final = OffBoard.OFF_BOARD
Roll: TypeAlias = int | OffBoard

FACES: Final = (1, 2, 3, 4, 5, 6)

_OS_RANDOM: Final = random.SystemRandom()


def checked_roll(value: object) -> Roll:
    """Return *value* as a plain roll, or raise `InvalidRollError`."""
    roll = OFF_BOARD if value is OFF_BOARD else whole(value, 1, 6)
    if roll is None:
        raise InvalidRollError(f"{quote(value)} is not a roll: a die shows 1 to 6, or is OFF_BOARD")
    return roll


def checked_chance(value: object, high: float = 1) -> float:
    """Return *value* as the chance that a die leaves the board, or raise `InvalidRollError`."""
    chance = value if isinstance(value, float) else whole(value)
    if chance is None or not 0 <= chance <= high:
        raise InvalidRollError(
            f"off_board_chance must be a number from 0 to {high}, not {quote(value)}"
        )
    return float(chance)


class Dice:
    """A fair die. The engine never throws one itself, so any other source of rolls will do.

    With a *seed* the rolls are the same on every platform and Python version. Without one
    they come from the operating system. A throw leaves the board with *off_board_chance*.

    >>> dice = Dice(seed=7)
    >>> [dice.roll() for _ in range(5)]
    [2, 1, 4, 1, 4]
    """

    def __init__(
        self, seed: int | str | bytes | None = None, *, off_board_chance: float = 0.0
    ) -> None:
        self._off_board_chance = checked_chance(off_board_chance)
        self._seeded = None if seed is None else random.Random(_checked_seed(seed))

    def roll(self) -> Roll:
        """Throw the die."""
        # Of all Random's methods, Python promises to keep the sequence of this one alone.
        draw = (self._seeded or _OS_RANDOM).random
        if self._off_board_chance and draw() < self._off_board_chance:
            return OFF_BOARD
        return int(draw() * 6) + 1


def _checked_seed(seed: object) -> int | str | bytes:
    if isinstance(seed, str):
        return seed.encode(errors="surrogatepass")  # What Random would do, but for any text.
    if isinstance(seed, bytes):
        return seed
    number = whole(seed)
    if number is None:
        raise InvalidRollError(f"a seed is a whole number, text or bytes, not {quote(seed)}")
    # Random drops the sign of a number, which would give -7 the rolls of 7.
    return number if number >= 0 else hex(number)
