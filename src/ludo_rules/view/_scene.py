"""What the layers of a picture share."""

from collections.abc import Mapping

from attrs import frozen

from ludo_rules import Color, Move, Roll, State

from ._grid import Grid
from ._markup import Point, centre
from ._paint import Paint


@frozen
class Scene:
    """The checked arguments of `to_svg`."""

    state: State
    grid: Grid
    paints: Mapping[Color, Paint]
    names: Mapping[Color, str]
    roll: Roll | None
    moves: tuple[Move, ...]

    def point(self, color: Color, position: int, token: int = 0) -> Point:
        """Return the middle of the cell on which a token would stand."""
        return centre(self.grid.cell(color, position, token))
