"""Convex shapes. A point is ``x + yj``, so that points add, scale and turn by plain arithmetic.

Lengths are in cells. As on a screen, y grows downwards, so a positive angle turns clockwise.
"""

from cmath import rect, tau
from collections.abc import Iterator, Sequence
from typing import Final

from attrs import frozen

CORNERS: Final = (-1 - 1j, 1 - 1j, 1 + 1j, -1 + 1j)
_CORNERS_OF_A_CIRCLE: Final = 20


@frozen
class Shape:
    """A part of the board."""

    middle: complex
    """Where a token stands."""
    corners: tuple[complex, ...]
    """Clockwise."""

    @property
    def facing(self) -> complex:
        """The direction of the second edge, which for a home is the one along its column's end."""
        edge = self.corners[2] - self.corners[1]
        return edge / abs(edge)

    def moved(self, turn: complex = 1, shift: complex = 0) -> "Shape":
        """Return this shape turned about the origin, and then shifted."""
        middle, *corners = (_tidy(point * turn + shift) for point in (self.middle, *self.corners))
        return Shape(middle, tuple(corners))

    def holds(self, point: complex) -> bool:
        """Tell whether a point is inside, or on the edge."""
        return all(
            ((point - start) / (end - start)).imag >= 0 for start, end in _edges(self.corners)
        )


def square(middle: complex, side: float = 1) -> Shape:
    """Return an upright square."""
    return Shape(middle, tuple(middle + corner * side / 2 for corner in CORNERS))


def circle(middle: complex, radius: float = 0.5) -> Shape:
    """Return a polygon that passes for a circle."""
    angles = (tau * n / _CORNERS_OF_A_CIRCLE for n in range(_CORNERS_OF_A_CIRCLE))
    return Shape(middle, tuple(middle + rect(radius, angle) for angle in angles))


def inset(corners: Sequence[complex], distance: float) -> Iterator[complex]:
    """Yield the corners of a polygon whose every edge has moved inwards."""
    inwards = [1j * (end - start) / abs(end - start) for start, end in _edges(corners)]
    for n, corner in enumerate(corners):
        before, after = inwards[n - 1], inwards[n]
        yield corner + distance * (before + after) / (1 + (before / after).real)


def _edges(corners: Sequence[complex]) -> Iterator[tuple[complex, complex]]:
    return zip(corners, (*corners[1:], corners[0]), strict=True)


def _tidy(point: complex) -> complex:
    # Sines differ in their last digit between machines, and a quarter turn should be exact.
    return complex(round(point.real, 4) + 0, round(point.imag, 4) + 0)
