"""What pictures are made of: each player's hue and shape, and a canvas of SVG.

A point is ``x + yj``, so that points add, scale and turn by plain arithmetic. As on a screen, y
grows downwards, so a positive angle turns clockwise.
"""

import re
from cmath import pi, rect
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import chain
from typing import Any, Final, Self
from unicodedata import east_asian_width
from xml.etree.ElementTree import Element, tostring

from attrs import frozen

from ludo_rules import OFF_BOARD, Color, LudoError, Roll
from ludo_rules._internal import Frozen, quote

UNIT: Final = 40  # The side of a cell.

INK: Final = "#232a3b"
PAPER: Final = "#fffdf7"
GROUT: Final = "#ddd5c4"
SAND: Final = "#f3e4bb"
GOLD: Final = "#b8954a"
HIGHLIGHT: Final = "#ffe14d"

HUES: Final[Mapping[Color, str]] = Frozen(
    {
        Color.RED: "#dd4444",
        Color.GREEN: "#23995f",
        Color.YELLOW: "#f6bd2e",
        Color.BLUE: "#3578dc",
        Color.ORANGE: "#f5862b",
        Color.PURPLE: "#8d52c7",
    }
)
"""The hue in which each colour is drawn, in hex."""

# A circle, a square, a diamond, a triangle, a cross and a heart. Each fills a cell about as well.
_SHAPES: Final = {
    Color.RED: "M-16 0a16 16 0 1 0 32 0a16 16 0 1 0-32 0z",
    Color.GREEN: "M-9.5-14.5h19q5 0 5 5v19q0 5-5 5h-19q-5 0-5-5v-19q0-5 5-5z",
    Color.YELLOW: "M-4-16q4-4 8 0l12 12q4 4 0 8l-12 12q-4 4-8 0l-12-12q-4-4 0-8z",
    Color.BLUE: "M-5-15q5-6 10 0q9 11 12 22q1 7-6 8q-11 1-22 0q-7-1-6-8q3-11 12-22z",
    Color.ORANGE: (
        "M-5-17h10q3 0 3 3v6h6q3 0 3 3v10q0 3-3 3h-6v6q0 3-3 3h-10q-3 0-3-3v-6h-6q-3 0-3-3v-10"
        "q0-3 3-3h6v-6q0-3 3-3z"
    ),
    Color.PURPLE: "M0-11q8-8 14-3q5 5 1 13q-4 9-15 18q-11-9-15-18q-4-8 1-13q6-5 14 3z",
}
_CROSS: Final = "M-11-11l22 22m0-22l-22 22"
_QUESTION_MARK: Final = "M-7-6a7 6.5 0 1 1 10.5 5.6q-3.5 2-3.5 5m0 8v.5"
_FONTS: Final = "system-ui, 'Segoe UI', Roboto, Helvetica, Arial, sans-serif"
_NOT_XML: Final = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


@frozen
class Paint:
    """One player's look."""

    hue: str
    shape: str

    def tint(self, amount: float) -> str:
        """Return the hue, faded towards the paper."""
        return _mix(self.hue, PAPER, amount)

    def shade(self, amount: float) -> str:
        """Return the hue, darkened towards the ink."""
        return _mix(self.hue, INK, amount)

    @property
    def ink(self) -> str:
        """The colour in which text reads best on the hue."""
        red, green, blue = channels(self.hue)
        return INK if 0.3 * red + 0.59 * green + 0.11 * blue > 150 else PAPER


def paints(palette: Mapping[Any, str] | None = None) -> dict[Color, Paint]:
    """Return each colour's look, with any hues that a caller prefers."""
    if not isinstance(palette, Mapping | None):
        raise LudoError(f"palette must map colours to text, not {quote(palette)}")
    hues = dict(HUES)
    for name, hue in (palette or {}).items():
        color = Color(name)
        if not (isinstance(hue, str) and re.fullmatch("#([0-9a-fA-F]{3}){1,2}", hue)):
            raise LudoError(f"{color} must be painted in hex, such as '#e07a1f', not {quote(hue)}")
        hues[color] = hue if len(hue) == len(INK) else re.sub(r"\w", r"\g<0>\g<0>", hue)
    return {color: Paint(hue, _SHAPES[color]) for color, hue in hues.items()}


def channels(hue: str) -> bytes:
    """Return the red, green and blue of a hue."""
    return bytes.fromhex(hue[1:])


@lru_cache(maxsize=512)
def _mix(one: str, other: str, amount: float) -> str:
    pairs = zip(channels(one), channels(other), strict=True)
    return "#" + bytes(round(a + (b - a) * amount) for a, b in pairs).hex()


class Canvas(Element):
    """An element of SVG. Each method draws on top of what is there, and returns what it drew.

    Keywords become attributes: ``font_size`` is written ``font-size``, and None is left out. A
    ``pen`` is the hue and width of a stroke. ElementTree escapes all text, so none becomes markup.
    Nothing here makes an ``id`` or a style sheet, which would clash with another on the same page.
    """

    @classmethod
    def new(cls, corner: complex, size: complex, **look: Any) -> Self:
        """Return an empty picture, whose top left is *corner*."""
        view = " ".join(map(_written, (corner.real, corner.imag, size.real, size.imag)))
        look |= {"font_family": _FONTS, "stroke_linejoin": "round"}
        return cls("svg", _attributes(xmlns="http://www.w3.org/2000/svg", viewBox=view, **look))

    def __str__(self) -> str:
        # In ASCII, so that it may be saved in any encoding.
        return tostring(self, "unicode").encode("ascii", "xmlcharrefreplace").decode()

    def add(self, tag: str, text: str | None = None, /, **look: Any) -> Self:
        """Draw any element."""
        self.append(child := type(self)(tag, _attributes(**look)))
        child.text = text and _written(text)
        return child

    def at(self, point: complex, scale: float = 1, /, **look: Any) -> Self:
        """Begin a group whose origin is *point*."""
        resize = "" if scale == 1 else f" scale({_written(scale)})"
        return self.add("g", **look, transform=f"translate({_written(complex(point))}){resize}")

    def path(self, d: str, fill: str = "none", **look: Any) -> Self:
        """Draw a shape that is given in the path language of SVG."""
        return self.add("path", d=d, fill=fill, **look)

    def line(self, route: Iterable[complex], **look: Any) -> Self:
        """Draw a line through some points."""
        return self.add("polyline", points=_points(route), fill="none", **look)

    def polygon(self, corners: Iterable[complex], fill: str = "none", **look: Any) -> Self:
        """Draw a polygon."""
        return self.add("polygon", points=_points(corners), fill=fill, **look)

    def rounded(self, corners: Sequence[complex], bend: float, margin: float, **look: Any) -> Self:
        """Draw a convex polygon with round corners, *margin* inside its edges."""
        return self.path(_rounded(tuple(corners), bend, margin), **look)

    def box(self, middle: complex, size: complex, fill: str, **look: Any) -> Self:
        """Draw a rectangle."""
        x, y = (middle - size / 2).real, (middle - size / 2).imag
        return self.add("rect", x=x, y=y, width=size.real, height=size.imag, fill=fill, **look)

    def disc(self, middle: complex, radius: float, fill: str = "none", **look: Any) -> Self:
        """Draw a circle."""
        return self.add("circle", cx=middle.real, cy=middle.imag, r=radius, fill=fill, **look)

    def label(self, middle: complex, text: str, size: float, fill: str, **look: Any) -> Self:
        """Write a line of text, centred without ``dominant-baseline``, which some viewers lack."""
        baseline = middle.imag + 0.36 * size
        return self.add("text", text, x=middle.real, y=baseline, font_size=size, fill=fill, **look)

    def die(self, face: Roll | None, ink: str, rim: str = INK) -> None:
        """Draw a die, about a cell and a half wide. One that is not yet thrown has no face."""
        self.box(4j, 58 + 58j, INK, rx=13, opacity=0.2)
        self.box(0, 56 + 56j, "#fff", rx=12, pen=(rim, 2.5))
        if isinstance(face, int):
            pairs = [(1 - 1j, -1 + 1j), (1 + 1j, -1 - 1j), (1, -1)][: face // 2]
            for pip in [*chain(*pairs), *[0] * (face % 2)]:
                self.disc(pip * 14, 5.4, ink, class_="pip")
        else:
            self.path(_CROSS if face is OFF_BOARD else _QUESTION_MARK, pen=(ink, 5))


def star(tips: int, outer: float, inner: float) -> list[complex]:
    """Return the corners of a star, the first at the top."""
    return [rect(inner if n % 2 else outer, pi * (n / tips - 0.5)) for n in range(2 * tips)]


def fitted(text: str, size: float, room: float) -> tuple[str, float]:
    """Return the text and size of a label no wider than *room*. It shrinks, and is then cut."""
    cuts = (text[:length] + "…" for length in range(min(len(text), round(room)), 0, -1))
    shown = next((cut for cut in chain([text], cuts) if _ems(cut) * size <= room * 1.15), "…")
    return shown, min(size, room / max(_ems(shown), 1))


def _ems(text: str) -> float:
    # The font is the viewer's, so its widths can only be guessed, and generously.
    return sum(
        1.05 if east_asian_width(c) == "W" or c in "MWmw@…" else 0.43 if c in " fijlrtI.'" else 0.7
        for c in text
    )


def _attributes(pen: tuple[str, float] | None = None, **look: object) -> dict[str, str]:
    if pen:
        look["stroke"], look["stroke_width"] = pen
    return {k.strip("_").replace("_", "-"): _written(v) for k, v in look.items() if v is not None}


@lru_cache(maxsize=8192, typed=True)
def _written(value: object) -> str:
    if isinstance(value, complex):
        return f"{_written(value.real)},{_written(value.imag)}"
    if isinstance(value, float):
        return f"{round(value, 2) + 0:g}"  # Adding zero turns -0.0 into 0.0.
    return _NOT_XML.sub("\N{REPLACEMENT CHARACTER}", str(value))


def _points(corners: Iterable[complex]) -> str:
    return " ".join(map(_written, corners))


@lru_cache(maxsize=2048)  # Every picture of a board has the same cells.
def _rounded(corners: tuple[complex, ...], bend: float, margin: float) -> str:
    ends = [*corners[1:], corners[0]]
    edges = [(end - start) / abs(end - start) for start, end in zip(corners, ends, strict=True)]
    curves = []
    for n, corner in enumerate(corners):
        before, after = edges[n - 1], edges[n]
        tip = corner + 1j * margin * (before + after) / (1 + (before / after).real)
        curves.append(f"{_written(tip - bend * before)}Q{_points([tip, tip + bend * after])}")
    return f"M{'L'.join(curves)}z"
