"""A move as a caller describes it, which may be partly, or wrongly."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple, TypeAlias

from ..inputs import whole
from ..values.actions import TokenMove

Claims: TypeAlias = Mapping[str, object]  # What some of a step's fields are said to be.


class Wish(NamedTuple):
    """What is claimed of the first step of a move, and perhaps of the second."""

    steps: Sequence[Claims]
    is_whole: bool  # Whether the move must have no further step.

    def is_met_by(self, move: TokenMove) -> bool:
        """Tell whether *move* is all that is claimed."""
        if not fits(move, self.steps[0]):
            return False
        if len(self.steps) == 1:
            return move.then is None or not self.is_whole
        return move.then is not None and fits(move.then, self.steps[1])


def fits(step: TokenMove, claims: Claims) -> bool:
    """Tell whether a step is as claimed. ``True`` is not 1, and 11.0 is not 11."""
    for name, value in claims.items():
        if getattr(step, name) != (value if type(value) is int else whole(value)):
            return False
    return True
