"""Who plays with whom."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..values.board import STANDARD_BOARD
from ..values.colors import Color

if TYPE_CHECKING:
    from ..values.ruleset import Ruleset


def partner(color: Color) -> Color:
    """Return the colour that sits opposite in a team game, which always has four seats."""
    return STANDARD_BOARD.colors[color.seat - 2]


def opponents(rules: Ruleset, color: Color) -> tuple[Color, ...]:
    """Return the colours that *color* plays against, seated or not."""
    side = (color, partner(color)) if rules.teams else (color,)
    return tuple(other for other in rules.board.colors if other not in side)
