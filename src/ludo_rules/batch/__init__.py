"""Many games at once, on NumPy arrays, for training bots and studying the rules."""

from ludo_rules._internal import require

require("batch", "ludo_rules.batch", "numpy", "numba")

from ._batch import PASS, Batch, win_chances  # noqa: E402
from ._playouts import Playouts, playouts  # noqa: E402
from ._training import train  # noqa: E402

__all__ = ["PASS", "Batch", "Playouts", "playouts", "train", "win_chances"]
