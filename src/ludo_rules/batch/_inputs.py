"""Reading callers' arrays.

Each is copied before it is checked, so nothing that the caller does later can reach a kernel.
"""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np
import numpy.typing as npt

from ludo_rules import OFF_BOARD, IllegalMoveError, InvalidRollError, LudoError, Reason
from ludo_rules._core.dice import FACES
from ludo_rules._core.inputs import quote, whole

from ._records import NO_FACE, PASS

Codes: TypeAlias = npt.NDArray[np.uint8]

_BAD = 255


def checked_rolls(rolls: object, games: int) -> Codes:
    """Return a roll for each game, with `NO_FACE` for `OFF_BOARD`."""
    values = _one_each(rolls, "roll", games, InvalidRollError)
    codes = _codes(values, min(FACES), max(FACES))
    if values.dtype == object:
        codes[[value is OFF_BOARD for value in values]] = NO_FACE
    if (game := first(codes == _BAD)) is not None:
        raise InvalidRollError(
            f"game {game}: {quote(values.item(game))} is not a roll: "
            "a die shows 1 to 6, or is OFF_BOARD"
        )
    return codes


def checked_actions(actions: object, rolls: Codes) -> Codes:
    """Return an action for each roll. Whether it is legal is another matter."""
    values = _one_each(actions, "action", len(rolls), LudoError)
    codes = _codes(values, 0, PASS)
    if (game := first(codes == _BAD)) is not None:
        raise IllegalMoveError(
            f"game {game}: {quote(values.item(game))} is not an action: "
            f"choose a token's index, or {PASS} to pass",
            Reason.NO_SUCH_TOKEN,
        )
    return codes


def first(mask: npt.NDArray[np.bool_]) -> int | None:
    """Return the first index at which *mask* is true, or None."""
    return int(mask.argmax()) if mask.any() else None


def _one_each(
    values: object, noun: str, games: int, error: Callable[[str], LudoError]
) -> npt.NDArray[np.generic]:
    wanted = f"expected one {noun} for each game, in an array of shape ({games},)"
    try:
        # Left to guess a list's type, NumPy would read [2, True] as [2, 1].
        array = np.asarray(values).copy() if hasattr(values, "dtype") else np.array(values, object)
    except (TypeError, ValueError):
        raise error(f"{wanted}, not {quote(values)}") from None
    if array.ndim == 0:
        raise error(f"{wanted}, not {quote(values)}")
    if array.shape != (games,):
        short = f": game {len(array)} has none" if array.ndim == 1 and len(array) < games else ""
        raise error(f"{wanted}, not {array.shape}{short}")
    return array


def _codes(values: npt.NDArray[np.generic], low: int, high: int) -> Codes:
    """Return *values* as bytes, with `_BAD` for each that is not a whole number in range."""
    if values.dtype.kind in "iu":
        codes = values.astype(np.uint8)
        codes[(values < low) | (values > high)] = _BAD
        return codes
    if values.dtype != object:
        return np.full(len(values), _BAD, np.uint8)
    numbers = (whole(value, low, high) for value in values)
    return np.array([_BAD if number is None else number for number in numbers], np.uint8)
