"""Reading callers' arrays.

Each is copied before it is checked, so nothing that the caller does later can reach a kernel.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Final

import numpy as np
import numpy.typing as npt

from ludo_rules import OFF_BOARD, InvalidRollError, LudoError
from ludo_rules._internal import FACES, checked_roll, quote, whole

from .records import NO_FACE, SECOND_DIE

BAD: Final = -1


@contextmanager
def in_game(game: object) -> Iterator[None]:
    """Let an error name the game that it is about."""
    try:
        yield
    except LudoError as error:
        raise type(error)(f"game {game}: {error}") from None


def checked_rolls(rolls: object, games: int, dice: int) -> npt.NDArray[np.uint8]:
    """Return the code of each game's roll of so many dice."""
    if dice == 2 and isinstance(rolls, list | tuple):
        rolls = [(roll, roll) if roll is OFF_BOARD else roll for roll in rolls] or np.ones((0, 2))
    values = one_each(rolls, "roll", (games, 2)[:dice], InvalidRollError).reshape(games, dice)
    faces = whole_numbers(values.ravel(), min(FACES), max(FACES))
    if values.dtype == object:
        faces[[value is OFF_BOARD for value in values.ravel()]] = NO_FACE
    if (bad := faces == BAD).any():
        game = int(bad.argmax()) // dice
        with in_game(game):
            checked_roll(values.item(game) if dice == 1 else tuple(values[game].tolist()), dice)
    if dice == 2:
        first, second = faces[::2], faces[1::2]
        faces = np.where(np.minimum(first, second) == NO_FACE, NO_FACE, first + SECOND_DIE * second)
    return faces.astype(np.uint8)


def one_each(
    values: object, noun: str, shape: tuple[int, ...], error: type[LudoError]
) -> npt.NDArray[Any]:
    """Return a copy of *values* as an array, or raise *error* unless each game has one."""
    wanted = f"expected one {noun} for each game, in an array of shape {shape}"
    try:
        # Left to guess a list's type, NumPy would read [2, True] as [2, 1].
        array = np.asarray(values).copy() if hasattr(values, "dtype") else np.array(values, object)
    except (TypeError, ValueError):
        raise error(f"{wanted}, not {quote(values)}") from None
    if array.ndim == 0:
        raise error(f"{wanted}, not {quote(values)}")
    if array.shape != shape:
        is_short = array.ndim == len(shape) and len(array) < shape[0]
        short = f": game {len(array)} has none" if is_short else ""
        raise error(f"{wanted}, not {array.shape}{short}")
    return array


def whole_numbers(values: npt.NDArray[Any], low: int, high: int) -> npt.NDArray[np.intp]:
    """Return *values* as numbers, with `BAD` for each that is not a whole number in range."""
    if values.dtype.kind in "iu":
        numbers = values.astype(np.intp)
        numbers[(numbers < low) | (numbers > high)] = BAD
        return numbers
    checked = (whole(value, low, high) for value in values.tolist())
    return np.array([BAD if number is None else number for number in checked], np.intp)
