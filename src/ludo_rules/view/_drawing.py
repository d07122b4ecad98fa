"""What a picture is made of: each player's hue and shape, and the elements of SVG.

ElementTree does the escaping, so no text can become markup. Nothing here makes an ``id`` or a style
sheet: those would clash between two boards on one page.
"""

import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import chain
from typing import Any, Final
from unicodedata import east_asian_width
from xml.etree.ElementTree import Element

from attrs import frozen

from ludo_rules import OFF_BOARD, Color, LudoError, Roll
from ludo_rules._internal import Frozen, quote

from ._plans import CORNERS, Plan, Shape

UNIT: Final = 40  # The side of a cell.
UNSEEN: Final[dict[str, Any]] = {"fill": "#fff", "fill_opacity": 0}  # Unlike none, it takes clicks.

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
    palette = {} if palette is None else palette
    if not (isinstance(palette, Mapping) and all(isinstance(h, str) for h in palette.values())):
        raise LudoError(f"palette must map colours to text, not {quote(palette)}")
    hues = {**HUES, **{Color(color): hue for color, hue in palette.items()}}
    return {color: Paint(_checked_hue(color, hue), _SHAPES[color]) for color, hue in hues.items()}


def _checked_hue(color: Color, hue: str) -> str:
    if not re.fullmatch("#([0-9a-fA-F]{3}){1,2}", hue):
        raise LudoError(f"{color} must be painted in hex, such as '#e07a1f', not {quote(hue)}")
    return hue if len(hue) == len(INK) else "#" + "".join(digit * 2 for digit in hue[1:])


def channels(hue: str) -> bytes:
    """Return the red, green and blue of a hue."""
    return bytes.fromhex(hue[1:])


def _mix(one: str, other: str, amount: float) -> str:
    pairs = zip(channels(one), channels(other), strict=True)
    return "#" + bytes(round(a + (b - a) * amount) for a, b in pairs).hex()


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


def rounded(corners: Sequence[complex], /, radius: float, margin: float, **look: Any) -> Element:
    """Return a convex polygon with round corners, drawn *margin* inside its edges."""
    return tag("path", d=_rounded_path(tuple(corners), radius, margin), **look)


@lru_cache(maxsize=2048)  # Every picture of a board has the same cells.
def _rounded_path(corners: tuple[complex, ...], radius: float, margin: float) -> str:
    ends = [*corners[1:], corners[0]]
    edges = [(end - start) / abs(end - start) for start, end in zip(corners, ends, strict=True)]
    curves = []
    for n, corner in enumerate(corners):
        before, after = edges[n - 1], edges[n]
        tip = corner + 1j * margin * (before + after) / (1 + (before / after).real)
        curves.append(f"{_written(tip - radius * before)}Q{points([tip, tip + radius * after])}")
    return f"M{'L'.join(curves)}z"


def cover(plan: Plan, cell: Shape, margin: float, /, **look: Any) -> Element:
    """Return the outline of a cell, *margin* inside its edges. A home is covered as a cell is."""
    if plan.has_round_cells:
        return disc(cell.middle, UNIT / 2 - margin - 1, **look)
    square = [cell.middle + corner * cell.across / 2 for corner in CORNERS]
    return rounded(square if cell in plan.homes else cell.corners, 6, margin, **look)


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


def fitted(middle: complex, text: str, size: float, room: float, /, **attributes: Any) -> Element:
    """Return a label no wider than *room*. It shrinks a little, and is then cut short."""
    cuts = (text[:length] + "…" for length in range(min(len(text), round(room)), 0, -1))
    shown = next((cut for cut in chain([text], cuts) if _ems(cut) * size <= room * 1.15), "…")
    return label(middle, shown, min(size, room / max(_ems(shown), 1)), **attributes)


def _ems(text: str) -> float:
    # The font is the viewer's, so its widths can only be guessed, and generously.
    return sum(
        1.05 if east_asian_width(c) == "W" or c in "MWmw@…" else 0.43 if c in " fijlrtI.'" else 0.7
        for c in text
    )


def button(spoken: str, picks: Sequence[int] | None = None) -> dict[str, Any]:
    """Return the attributes of something that a mouse, a keyboard or a screen reader can press."""
    return clickable(picks) | {"tabindex": 0, "role": "button", "aria_label": spoken}


def clickable(picks: Sequence[int] | None) -> dict[str, Any]:
    """Return the attributes of something whose click leaves a choice with these *picks*."""
    return {"cursor": "pointer", "data_picks": None if picks is None else json.dumps(picks)}


def die(face: Roll | None, ink: str, rim: str = INK) -> Iterator[Element]:
    """Yield a die, about a cell and a half wide. One that is not yet thrown has no face."""
    yield box(4j, 58, rx=13, fill=INK, opacity=0.2)
    yield box(0, 56, rx=12, fill="#fff", stroke=rim, stroke_width=2.5)
    if isinstance(face, int):
        pairs = [(1 - 1j, -1 + 1j), (1 + 1j, -1 - 1j), (1, -1)][: face // 2]
        pips = [*chain(*pairs), *[0] * (face % 2)]
        yield from (disc(pip * 14, 5.4, fill=ink, class_="pip") for pip in pips)
    else:
        sign = _CROSS if face is OFF_BOARD else _QUESTION_MARK
        yield tag("path", d=sign, fill="none", stroke=ink, stroke_width=5)
