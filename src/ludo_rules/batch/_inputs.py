"""Reading callers' arrays.

Each is copied before it is checked, so nothing that the caller does later can reach a kernel.
"""

from typing import Any, Final, TypeAlias

import numpy as np
import numpy.typing as npt

from ludo_rules import OFF_BOARD, InvalidRollError, LudoError
from ludo_rules._internal import FACES, quote, whole

from ._records import NO_FACE

Codes: TypeAlias = npt.NDArray[np.uint8]

_BAD: Final = 255


def checked_rolls(rolls: object, games: int) -> Codes:
    """Return a roll for each game, with `NO_FACE` for `OFF_BOARD`."""
    values = one_each(rolls, "roll", games, InvalidRollError)
    codes = to_codes(values, min(FACES), max(FACES))
    if values.dtype == object:
        codes[[value is OFF_BOARD for value in values]] = NO_FACE
    if (bad := codes == _BAD).any():
        game = int(bad.argmax())
        raise InvalidRollError(
            f"game {game}: {quote(values.item(game))} is not a roll: "
            "a die shows 1 to 6, or is OFF_BOARD"
        )
    return codes


def one_each(values: object, noun: str, games: int, error: type[LudoError]) -> npt.NDArray[Any]:
    """Return a copy of *values* as an array, or raise *error* unless each game has one."""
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


def to_codes(values: npt.NDArray[Any], low: int, high: int) -> Codes:
    """Return *values* as bytes, with `_BAD` for each that is not a whole number in range."""
    if values.dtype.kind in "iu":
        codes = values.astype(np.uint8)
        codes[(values < low) | (values > high)] = _BAD
        return codes
    numbers = (whole(value, low, high) for value in values.tolist())
    return np.array([_BAD if number is None else number for number in numbers], np.uint8)
