"""Writing SVG. ElementTree does the escaping, so no text can become markup.

Nothing here makes an ``id`` or a style sheet: those would clash between two boards on one page.
"""

import re
from collections.abc import Iterable
from typing import Any, Final, TypeAlias
from xml.etree.ElementTree import Element

from ._grid import Cell

UNIT: Final = 40  # The side of a cell.

Point: TypeAlias = complex  # x + yj, so that points add, scale and turn by plain arithmetic.

_NOT_XML: Final = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def tag(name: str, /, *children: Element, text: str | None = None, **attributes: Any) -> Element:
    """Return an element. ``stroke_width`` is written ``stroke-width``, and None is left out."""
    element = Element(name)
    for key, value in attributes.items():
        if value is not None:
            element.set(key.strip("_").replace("_", "-"), _written(value))
    element.text = text and _written(text)
    element.extend(children)
    return element


def _written(value: object) -> str:
    if isinstance(value, complex):
        return f"{_written(value.real)},{_written(value.imag)}"
    if isinstance(value, float):
        return f"{round(value, 2) + 0:g}"  # Adding zero turns -0.0 into 0.0.
    return _NOT_XML.sub("\N{REPLACEMENT CHARACTER}", str(value))


def centre(cell: Cell) -> Point:
    """Return the middle of a cell."""
    return complex(cell.column + 0.5, cell.row + 0.5) * UNIT


def points(corners: Iterable[Point]) -> str:
    """Return the ``points`` of a polygon or polyline."""
    return " ".join(map(_written, corners))


def at(point: Point, /, *children: Element, scale: float = 1, **attributes: Any) -> Element:
    """Return a group whose origin is *point*."""
    resize = "" if scale == 1 else f" scale({_written(scale)})"
    return tag("g", *children, **attributes, transform=f"translate({_written(point)}){resize}")


def box(middle: Point, side: float, /, **attributes: Any) -> Element:
    """Return a square."""
    x, y = middle.real - side / 2, middle.imag - side / 2
    return tag("rect", x=x, y=y, width=side, height=side, **attributes)


def disc(middle: Point, radius: float, /, **attributes: Any) -> Element:
    """Return a circle."""
    return tag("circle", cx=middle.real, cy=middle.imag, r=radius, **attributes)


def label(middle: Point, text: str, size: float, /, **attributes: Any) -> Element:
    """Return a line of text, centred without ``dominant-baseline``, which some viewers lack."""
    baseline = middle.imag + 0.36 * size
    return tag("text", text=text, x=middle.real, y=baseline, font_size=size, **attributes)
