"""A plain picture of the board, for videos."""

from collections.abc import Iterable
from functools import lru_cache
from math import ceil
from typing import Final

from PIL import Image, ImageDraw

from ludo_rules import Ruleset, State
from ludo_rules._drawing import GOLD, GROUT, INK, PAPER, SAND, channels
from ludo_rules.view import HUES, Layout, Point, Tile

_CELL: Final = 32  # Pixels. A frame is a whole number of cells, which suits video encoders.
_TOKEN: Final = 0.42  # Its radius, in cells.


def picture(state: State) -> Image.Image:
    """Draw the board and the tokens. A stack is a disc cut into a slice for each token."""
    image = _empty_board(state.rules).copy()
    pen = ImageDraw.Draw(image)
    for (x, y), stack in Layout(state.rules.board).stacks(state).items():
        disc = _pixels([Point(x - _TOKEN, y - _TOKEN), Point(x + _TOKEN, y + _TOKEN)])
        angle = 360 / len(stack)
        for index, (color, _) in enumerate(stack):
            pen.pieslice(disc, index * angle, (index + 1) * angle, HUES[color], INK)
    return image


@lru_cache(maxsize=8)
def _empty_board(rules: Ruleset) -> Image.Image:
    layout = Layout(rules.board)
    size = ceil(layout.width) * _CELL, ceil(layout.height) * _CELL
    image = Image.new("RGB", size, GROUT)
    pen = ImageDraw.Draw(image)
    for point, tile in layout.tiles(rules).items():
        pen.polygon(_pixels(layout.outline(point)), _fill(tile), GROUT)
        if tile.square in rules.jump_squares:
            pen.regular_polygon((*_pixels([point])[0], 0.3 * _CELL), 4, 45, GOLD)
    return image


def _pixels(points: Iterable[Point]) -> list[tuple[int, int]]:
    return [(round(x * _CELL), round(y * _CELL)) for x, y in points]


def _fill(tile: Tile) -> str | tuple[int, ...]:
    if tile.color is None or tile.kind == "slot":
        return SAND if tile.safe else PAPER
    return tuple((part + 255) // 2 for part in channels(HUES[tile.color]))
