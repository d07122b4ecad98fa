"""A plain picture of the board, for videos."""

from collections.abc import Iterable
from functools import lru_cache
from math import ceil
from typing import Final

from PIL import Image, ImageColor, ImageDraw

from ludo_rules import Ruleset, State
from ludo_rules.view import HUES, Layout, Point, Tile

_CELL: Final = 32  # Pixels. A frame is a whole number of cells, which suits video encoders.
_TOKEN: Final = 0.42  # Its radius, in cells.
_INK: Final = "#232a3b"
_PAPER: Final = "#fffdf7"
_BETWEEN_TILES: Final = "#ddd5c4"
_SAFE: Final = "#f3e4bb"
_JUMP: Final = "#b8954a"


def picture(state: State) -> Image.Image:
    """Draw the board and the tokens. A stack is a disc cut into a slice for each token."""
    image = _empty_board(state.rules).copy()
    pen = ImageDraw.Draw(image)
    for (x, y), stack in Layout(state.rules.board).stacks(state).items():
        disc = _pixels([Point(x - _TOKEN, y - _TOKEN), Point(x + _TOKEN, y + _TOKEN)])
        angle = 360 / len(stack)
        for index, (color, _) in enumerate(stack):
            pen.pieslice(disc, index * angle, (index + 1) * angle, HUES[color], _INK)
    return image


@lru_cache(maxsize=8)
def _empty_board(rules: Ruleset) -> Image.Image:
    layout = Layout(rules.board)
    size = ceil(layout.width) * _CELL, ceil(layout.height) * _CELL
    image = Image.new("RGB", size, _BETWEEN_TILES)
    pen = ImageDraw.Draw(image)
    for point, tile in layout.tiles(rules).items():
        pen.polygon(_pixels(layout.outline(point)), _fill(tile), _BETWEEN_TILES)
        if tile.square in rules.jump_squares:
            pen.regular_polygon((*_pixels([point])[0], 0.3 * _CELL), 4, 45, _JUMP)
    return image


def _pixels(points: Iterable[Point]) -> list[tuple[int, int]]:
    return [(round(x * _CELL), round(y * _CELL)) for x, y in points]


def _fill(tile: Tile) -> str | tuple[int, ...]:
    if tile.color is None or tile.kind == "slot":
        return _SAFE if tile.safe else _PAPER
    return tuple((part + 255) // 2 for part in ImageColor.getrgb(HUES[tile.color]))
