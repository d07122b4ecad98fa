"""The printed board: the track with its marks, the columns and the homes."""

from cmath import pi, rect
from collections.abc import Iterator
from typing import Final
from xml.etree.ElementTree import Element

from ludo_rules import Color

from .._geometry.layout import Tile
from .._geometry.shapes import Shape
from .._paint import GOLD, GROUT, INK, PAPER, SAND
from .._words import must_capture
from .markup import UNIT, at, disc, points, rounded, tag
from .scene import Scene

_GAP: Final = 2
_START: Final = 0
_STAR: Final = points(rect(6.2 if n % 2 else 13, pi * (n / 5 - 0.5)) + 1j for n in range(10))
_MERIDIANS: Final = "M0-13v26M0-13q-13 13 0 26M0-13q13 13 0 26M-12-4.5h24M-12 4.5h24"
_CREAM: Final = "#f8e7ae"


def board(scene: Scene) -> Iterator[Element]:
    """Yield the ground, and every cell on it."""
    plan, colors = scene.plan, scene.layout.board.colors
    edge = [corner * UNIT for corner in plan.edge.corners]
    yield rounded(edge, _CREAM if plan.has_round_cells else GROUT, radius=10, margin=-_GAP)
    if plan.has_round_cells:
        yield from _links(scene)
    for cell, tile in scene.layout._parts(scene.state.rules.safe_squares):
        if tile.kind in ("track", "start", "column"):
            yield _tile(scene, cell, tile)
            yield from _marks(scene, cell.middle * UNIT, tile)
    for color, home in zip(colors, plan.homes, strict=False):
        corners = [corner * UNIT for corner in home.corners]
        yield rounded(corners, scene.paints[color].hue, radius=2, margin=_GAP / 2)
    for color in colors:
        yield _way_in(scene, color)


def _links(scene: Scene) -> Iterator[Element]:
    """Yield the lines that join round cells."""
    board = scene.layout.board
    track = points(cell.middle * UNIT for cell in scene.plan.cells[: board.track_length])
    yield tag("polygon", points=track, fill="none", stroke=INK, stroke_width=2.5)
    for color in board.colors:
        ends = points(scene.point(color, position) for position in (board.entry, board.home))
        yield tag("polyline", points=ends, stroke=scene.paints[color].shade(0.3), stroke_width=2.5)


def _tile(scene: Scene, cell: Shape, tile: Tile) -> Element:
    fill = SAND if tile.safe else PAPER
    if tile.color:
        fill = scene.paints[tile.color].tint(0.5 if tile.kind == "column" else 0.15)
    if scene.plan.has_round_cells:
        return scene.cover(
            cell, UNIT - 4, rx=0, fill=fill, stroke=INK, stroke_width=1.8, data_square=tile.square
        )
    return scene.cover(cell, UNIT - _GAP, rx=5, fill=fill, data_square=tile.square)


def _marks(scene: Scene, middle: complex, tile: Tile) -> Iterator[Element]:
    """Yield a cell's star or globe. Where stars are for jumping, globes are what protects."""
    rules, ink = scene.state.rules, PAPER if tile.color else GOLD
    if tile.safe:
        yield at(middle, *(_globe(ink) if rules.jump_squares else [_star(ink)]), class_="safe")
    elif tile.color and tile.kind == "start":
        if rules.own_start_safe:
            yield at(middle, *_globe(ink), class_="safe-for-owner")
        else:
            yield _chevron(scene, tile.color, _START, PAPER)
    if tile.square in rules.jump_squares:
        yield at(middle, _star("#6f7a94"), scale=0.55 if tile.safe else 1, class_="jump")


def _star(ink: str) -> Element:
    return tag("polygon", points=_STAR, fill=ink, stroke=ink, stroke_width=2)


def _globe(ink: str) -> Iterator[Element]:
    yield disc(0, 13, fill="none", stroke=ink, stroke_width=2.4)
    yield tag("path", d=_MERIDIANS, fill="none", stroke=ink, stroke_width=1.5)


def _way_in(scene: Scene, color: Color) -> Element:
    """Point into a column, or put a lock on it."""
    entry, paint = scene.layout.board.entry, scene.paints[color]
    if must_capture(scene.state, color):
        ink = paint.shade(0.55)
        return at(
            scene.point(color, entry + 1),
            tag("title", text=scene.words("picture.must_capture", player=color)),
            tag("path", d="M-6 0v-6a6 6 0 0 1 12 0v6", fill="none", stroke=ink, stroke_width=3),
            tag("rect", x=-10, y=-3, width=20, height=15, rx=3, fill=ink),
            disc(4j, 2.4, fill=PAPER),
            class_="shut",
        )
    rules = scene.state.rules
    is_marked = rules.board.square(color, entry) in rules.safe_squares | rules.jump_squares
    if is_marked:  # The entry has no room, so the first cell of the column does the pointing.
        return _chevron(scene, color, entry, PAPER, on=entry + 1)
    return _chevron(scene, color, entry, paint.hue)


def _chevron(scene: Scene, color: Color, position: int, ink: str, on: int | None = None) -> Element:
    """Point the way from *position* to the next."""
    ahead = scene.point(color, position + 1) - scene.point(color, position)
    middle = scene.point(color, position if on is None else on)
    corners = (middle + ahead / abs(ahead) * corner for corner in (-4 - 8j, 4, -4 + 8j))
    return tag("polyline", points=points(corners), fill="none", stroke=ink, stroke_width=4)
