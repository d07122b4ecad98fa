"""What the layers of a picture share."""

from collections.abc import Mapping, Sequence
from typing import Any
from xml.etree.ElementTree import Element

from attrs import frozen

from ludo_rules import Color, Event, Roll, State
from ludo_rules._internal import Wording

from .._geometry.layout import Layout
from .._geometry.plans import Plan
from .._geometry.shapes import Shape
from .._paint import Paint
from .._words import place
from .markup import UNIT, box, disc, turned
from .offers import Offer, Picks


@frozen
class Scene:
    """The checked arguments of `to_svg`. Its points are in the picture's own units."""

    state: State
    tokens: Mapping[Color, Sequence[int]]
    """Where they are drawn, which in the middle of a play is not where the state has them."""
    layout: Layout
    paints: Mapping[Color, Paint]
    words: Wording
    roll: Roll | None
    last_roll: Roll | None
    offer: Offer

    @property
    def plan(self) -> Plan:
        """The shapes of the board."""
        return self.layout._plan

    def shape(self, color: Color, position: int, token: int = 0) -> Shape:
        """Return the cell on which a token would stand."""
        return self.layout._shape(color, position, token)

    def point(self, color: Color, position: int, token: int = 0) -> complex:
        """Return the middle of that cell."""
        return self.shape(color, position, token).middle * UNIT

    def route(self, event: Event) -> list[complex]:
        """Return the way that an event takes a token."""
        return [complex(*point) * UNIT for point in self.layout.path(event)]

    def place(self, color: Color, position: int) -> str:
        """Say where a token is."""
        return place(self.layout.board, color, position, self.words)

    def cover(self, cell: Shape, side: float, *, rx: float, **attributes: Any) -> Element:
        """Return a circle or a square, as this board's cells are, that lies on a cell."""
        middle = cell.middle * UNIT
        if self.plan.has_round_cells:
            return disc(middle, side / 2 - 1, **attributes)
        return box(middle, side, rx=rx, transform=turned(middle, cell.facing), **attributes)


def written(picks: Picks) -> str | None:
    """Return the value of ``data-picks``, which is JSON."""
    return None if picks is None else str(list(picks))
