"""How each player looks: a hue with its shades, and a shape for those who cannot tell hues."""

import re
from collections.abc import Mapping
from typing import Any, Final

from attrs import frozen

from ludo_rules import Color, LudoError
from ludo_rules._internal import Frozen, quote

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
