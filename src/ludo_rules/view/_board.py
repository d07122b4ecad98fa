"""The printed board: track, columns, homes and yards, with the die and the players' names."""

from cmath import pi, rect
from collections.abc import Iterator
from typing import Final
from unicodedata import east_asian_width
from xml.etree.ElementTree import Element

from ludo_rules import HOME, OFF_BOARD, STANDARD_BOARD, YARD, Color, Roll

from ._grid import Cell, Grid, Tile
from ._markup import UNIT, Point, at, box, centre, disc, label, points, tag
from ._paint import GOLD, GROUT, INK, PAPER, SAND, Paint
from ._scene import Scene
from ._words import standing

COLORS: Final = STANDARD_BOARD.colors
COLUMN: Final = STANDARD_BOARD.entry + 1
START: Final = 0

SIDE: Final = Grid.SIZE * UNIT
_MIDDLE: Final = complex(SIDE, SIDE) / 2
_GAP: Final = 2
_NAME_LENGTH: Final = 24

_STAR: Final = points(rect(6.2 if n % 2 else 13, pi * (n / 5 - 0.5)) + 1j for n in range(10))
_CROWN: Final = "M-19 9l-4-25l13 10l10-16l10 16l13-10l-4 25zM-19 14h38"
_PIPS: Final = {
    1: (0,),
    2: (1 - 1j, -1 + 1j),
    3: (1 - 1j, 0, -1 + 1j),
    4: (1 - 1j, -1 + 1j, 1 + 1j, -1 - 1j),
    5: (1 - 1j, -1 + 1j, 1 + 1j, -1 - 1j, 0),
    6: (1 - 1j, -1 + 1j, 1 + 1j, -1 - 1j, 1, -1),
}


def board(scene: Scene) -> Iterator[Element]:
    """Yield everything that lies under the tokens."""
    yield box(_MIDDLE, SIDE + 2 * _GAP, rx=10, fill=GROUT)
    for cell, tile in scene.grid.tiles(scene.state.rules).items():
        if tile.kind in ("track", "start", "column"):
            yield from _tile(scene, cell, tile)
    for color in COLORS:
        yield from _way_home(scene, color)
        yield _yard(scene, color)


def _tile(scene: Scene, cell: Cell, tile: Tile) -> Iterator[Element]:
    paint = scene.paints[tile.color] if tile.color else None
    fill = SAND if tile.safe else PAPER
    if paint:
        fill = paint.tint(0.5 if tile.kind == "column" else 0.15)
    yield box(centre(cell), UNIT - _GAP, rx=5, fill=fill, data_square=tile.square)
    if tile.safe:
        ink = PAPER if paint else GOLD
        star = tag("polygon", points=_STAR, fill=ink, stroke=ink, stroke_width=2)
        yield at(centre(cell), star, class_="safe")
    elif tile.color and tile.kind == "start":
        yield _chevron(scene, tile.color, START, PAPER)


def _chevron(scene: Scene, color: Color, position: int, ink: str) -> Element:
    """Point from *position* to the next."""
    here = scene.point(color, position)
    ahead = (scene.point(color, position + 1) - here) / UNIT
    corners = (here + ahead * corner for corner in (-4 - 8j, 4, -4 + 8j))
    return tag("polyline", points=points(corners), fill="none", stroke=ink, stroke_width=4)


def _way_home(scene: Scene, color: Color) -> Iterator[Element]:
    paint = scene.paints[color]
    yield _chevron(scene, color, COLUMN - 1, paint.hue)
    outwards = (scene.point(color, HOME) - _MIDDLE) / UNIT
    corners = points(_MIDDLE + outwards * corner for corner in (4.2, 57 + 52.8j, 57 - 52.8j))
    yield tag("polygon", points=corners, fill=paint.hue, stroke=paint.hue, stroke_width=4)


def _yard(scene: Scene, color: Color) -> Element:
    state, paint = scene.state, scene.paints[color]
    slots = [scene.point(color, YARD, token) for token in range(4)]
    middle = sum(slots) / len(slots)
    seated = color in state.tokens
    yard = at(
        middle,
        box(0, 6 * UNIT - _GAP, rx=8, fill=paint.hue if seated else paint.tint(0.6)),
        box(3j, 178, rx=29, fill=paint.shade(0.3) if seated else paint.tint(0.5)),
        box(0, 178, rx=29, fill=PAPER if seated else paint.tint(0.85)),
        class_="yard",
        data_yard=color,
    )
    if not seated:
        return yard
    for slot in slots[: state.rules.tokens_per_player]:
        yard.append(at(slot - middle, tag("path", d=paint.shape, fill=paint.tint(0.8)), scale=1.3))

    edge = 104.5j if middle.imag > _MIDDLE.imag else -104.5j
    yard.append(_name(edge, scene.names.get(color, color.title()), paint.ink))
    if news := _news(scene, color):
        lit = color in state.winners or not standing(state, color)
        yard.append(at(-edge, *_banner(news, paint, lit=lit)))
    yard.append(_centrepiece(scene, color))
    return yard


def _name(middle: Point, name: str, ink: str) -> Element:
    if len(name) > _NAME_LENGTH:
        name = name[: _NAME_LENGTH - 1] + "\N{HORIZONTAL ELLIPSIS}"
    # The font is the viewer's, so its widths can only be guessed, and generously.
    ems = sum(1.05 if east_asian_width(c) == "W" or c in "MWmw@" else 0.7 for c in name)
    return label(middle, name, min(17, 220 / max(ems, 1)), fill=ink, class_="name")


def _news(scene: Scene, color: Color) -> str:
    state = scene.state
    if color in state.winners:
        return "winner"
    if state.is_over or color is not state.turn:
        return standing(state, color)
    return (
        "to roll" if scene.roll is None else "off board" if scene.roll is OFF_BOARD else "to play"
    )


def _banner(news: str, paint: Paint, *, lit: bool) -> Iterator[Element]:
    if lit:
        yield tag("rect", x=-52, y=-10, width=104, height=20, rx=10, fill=INK)
    yield label(0, news.upper(), 11, fill=PAPER if lit else paint.ink, letter_spacing=1.2)


def _centrepiece(scene: Scene, color: Color) -> Element:
    state, paint = scene.state, scene.paints[color]
    if color in state.winners:
        crown = tag("path", d=_CROWN, fill=paint.hue, stroke=paint.hue, stroke_width=4)
        return at(3j, crown, scale=1.25, class_="crown")
    if color is state.turn and not state.is_over:
        return tag("g", *_die(scene.roll, paint), class_="die", data_turn=color)
    score = f"{state.tokens[color].count(HOME)}/{state.rules._tokens_needed}"
    return tag(
        "g",
        label(-6j, score, 26),
        label(17j, "HOME", 10, letter_spacing=1.5),
        fill=paint.shade(0.3),
    )


def _die(roll: Roll | None, paint: Paint) -> Iterator[Element]:
    yield box(4j, 58, rx=13, fill=INK, opacity=0.2)
    yield box(0, 56, rx=12, fill="#fff", stroke=INK, stroke_width=2.5)
    if roll is None:
        yield label(0, "?", 32, fill=paint.shade(0.2))
    elif roll is OFF_BOARD:
        yield tag("path", d="M-11-11l22 22m0-22l-22 22", stroke=INK, stroke_width=5)
    elif isinstance(roll, int):
        for pip in _PIPS[roll]:
            yield disc(pip * 14, 5.2, fill=INK, class_="pip")
