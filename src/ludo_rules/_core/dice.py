"""Rolls, and dice to throw them with."""

import random
from enum import Enum
from numbers import Real
from typing import TYPE_CHECKING, Final, Protocol, TypeAlias

from .errors import InvalidRollError, InvalidRulesetError
from .inputs import quote, whole


class OffBoard(Enum):
    """The type of `OFF_BOARD`. It is not a number, so it cannot be added up by mistake."""

    OFF_BOARD = "off_board"

    def __repr__(self) -> str:
        return self.name

    def __str__(self) -> str:
        return "off the board"


OFF_BOARD: Final = OffBoard.OFF_BOARD
Pair: TypeAlias = tuple[int, int]
if TYPE_CHECKING:
    Roll: TypeAlias = int | Pair | OffBoard
else:
    Roll = int | tuple | OffBoard  # Plain classes, so that isinstance takes it.

FACES: Final = (1, 2, 3, 4, 5, 6)

_OS_RANDOM: Final = random.SystemRandom()


def as_pair(value: object) -> Pair | None:
    """Return the two dice in *value*, the higher first, or None if it is no pair of dice."""
    if type(value) is not tuple and hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, tuple | list) and len(value) == 2:
        one, other = whole(value[0], 1, 6), whole(value[1], 1, 6)
        if one and other:
            return (one, other) if one >= other else (other, one)
    return None


def as_roll(roll: Roll) -> Roll:
    """Put the higher of two dice first, and leave anything else for the engine to refuse."""
    return roll if type(roll) is int else as_pair(roll) or roll


def checked_roll(value: object, dice: int) -> Roll:
    """Return *value* as a plain roll of so many dice, or raise `InvalidRollError`."""
    if value is OFF_BOARD:
        return OFF_BOARD
    if roll := whole(value, 1, 6) if dice == 1 else as_pair(value):
        return roll
    wanted = "a die shows 1 to 6" if dice == 1 else "two dice show a pair such as (6, 3)"
    raise InvalidRollError(
        f"{quote(value)} is not a roll: {wanted}, or {'is' if dice == 1 else 'are'} OFF_BOARD"
    )


def checked_die(value: object) -> int:
    """Return *value* as the face of one die, or raise `InvalidRollError`."""
    if die := whole(value, 1, 6):
        return die
    raise InvalidRollError(f"{quote(value)} is not a die: a die shows 1 to 6")


def checked_chance(value: object, high: float = 1) -> float:
    """Return *value* as the chance that a die leaves the board, or raise `InvalidRollError`."""
    if isinstance(value, bool) or not isinstance(value, Real) or value < 0 or not value <= high:
        raise InvalidRollError(
            f"off_board_chance must be a number from 0 to {high}, not {quote(value)}"
        )
    return float(value)


class HasDice(Protocol):
    """A ruleset, as far as dice know it."""

    @property
    def dice(self) -> int:
        """How many dice a roll has."""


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

    def throw(self, rules: HasDice) -> Roll:
        """Throw as many dice as *rules* uses. If any leaves the board, the roll is `OFF_BOARD`.

        >>> Dice(seed=7).throw(ONLINE), Dice(seed=7).throw(Ruleset(dice=2))
        (2, (2, 1))
        """
        if not hasattr(rules, "dice"):
            raise InvalidRulesetError(f"throw takes a Ruleset, not {quote(rules)}")
        if rules.dice == 1:
            return self.roll()
        one, other = self.roll(), self.roll()
        return OFF_BOARD if one is OFF_BOARD or other is OFF_BOARD else (one, other)

    def roll(self) -> int | OffBoard:
        """Throw one die."""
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
