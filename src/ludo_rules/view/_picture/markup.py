"""Writing SVG. ElementTree does the escaping, so no text can become markup.

Nothing here makes an ``id`` or a style sheet: those would clash between two boards on one page.
"""

import re
from cmath import phase
from collections.abc import Iterable, Sequence
from math import degrees
from typing import Any, Final
from unicodedata import east_asian_width
from xml.etree.ElementTree import Element

from .._geometry.shapes import inset

UNIT: Final = 40  # The side of a cell.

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


def points(corners: Iterable[complex]) -> str:
    """Return the ``points`` of a polygon or polyline."""
    return " ".join(map(_written, corners))


def at(point: complex, /, *children: Element, scale: float = 1, **attributes: Any) -> Element:
    """Return a group whose origin is *point*."""
    resize = "" if scale == 1 else f" scale({_written(scale)})"
    place = f"translate({_written(complex(point))}){resize}"
    return tag("g", *children, **attributes, transform=place)


def turned(middle: complex, facing: complex) -> str | None:
    """Return the ``transform`` that turns a square about its middle, if it needs one."""
    angle = round(degrees(phase(facing)), 1) % 90
    return f"rotate({_written(angle)},{_written(middle)})" if angle else None


def rounded(corners: Sequence[complex], fill: str, *, radius: float, margin: float) -> Element:
    """Return a convex polygon with round corners, drawn *margin* inside its edges."""
    inner = points(inset(corners, radius + margin))
    return tag("polygon", points=inner, fill=fill, stroke=fill, stroke_width=2 * radius)


def box(middle: complex, side: float, /, **attributes: Any) -> Element:
    """Return a square."""
    x, y = middle.real - side / 2, middle.imag - side / 2
    return tag("rect", x=x, y=y, width=side, height=side, **attributes)


def disc(middle: complex, radius: float, /, **attributes: Any) -> Element:
    """Return a circle."""
    return tag("circle", cx=middle.real, cy=middle.imag, r=radius, **attributes)


def label(middle: complex, text: str, size: float, /, **attributes: Any) -> Element:
    """Return a line of text, centred without ``dominant-baseline``, which some viewers lack."""
    baseline = middle.imag + 0.36 * size
    return tag("text", text=text, x=middle.real, y=baseline, font_size=size, **attributes)


def fitted(text: str, size: float, room: float) -> float:
    """Return the size, up to *size*, at which *text* is no wider than *room*."""
    # The font is the viewer's, so its widths can only be guessed, and generously.
    ems = sum(1.05 if east_asian_width(c) == "W" or c in "MWmw@" else 0.7 for c in text)
    return min(size, room / max(ems, 1))


def button(spoken: str) -> dict[str, Any]:
    """Return the attributes of something that a mouse, a keyboard or a screen reader can press."""
    return {"cursor": "pointer", "tabindex": 0, "role": "button", "aria_label": spoken}


# Unlike no fill at all, this catches clicks.
UNSEEN: Final[dict[str, Any]] = {"fill": "#fff", "fill_opacity": 0}
