"""Showing an episode. Videos get a plain picture, since pixels from SVG would need a C library."""

from collections.abc import Sequence
from functools import lru_cache
from math import ceil
from typing import Final, TypeAlias

import numpy as np
import numpy.typing as npt
from gymnasium import logger

from ludo_rules import LudoError, Ruleset, State
from ludo_rules._internal import listed, quote
from ludo_rules.view import HUES, Layout, Point, Tile, to_svg, to_text

from ._episode import Episode

Pixels: TypeAlias = npt.NDArray[np.uint8]
Numbers: TypeAlias = npt.NDArray[np.float64]

_CELL: Final = 32  # Pixels. A frame is a whole number of cells, which suits video encoders.
_INK: Final = "#232a3b"
_PAPER: Final = "#fffdf7"
_BETWEEN_TILES: Final = "#ddd5c4"
_SAFE: Final = "#f3e4bb"
_JUMP: Final = "#b8954a"

RENDER_MODES: Final = ["human", "ansi", "svg", "rgb_array"]
METADATA: Final = {"render_modes": RENDER_MODES, "render_fps": 2}


def checked_mode(mode: str | None) -> str | None:
    """Return *mode* if it is a render mode or None."""
    if mode is not None and mode not in RENDER_MODES:
        choices = listed([*map(repr, RENDER_MODES), None], "or")
        raise LudoError(f"render_mode must be {choices}, not {quote(mode)}")
    return mode


def render(episode: Episode, mode: str | None) -> str | Pixels | None:
    """Return the board as *mode* asks for it, or print it for a human."""
    match mode:
        case "svg":
            return to_svg(episode.state, moves=episode.moves)
        case "rgb_array":
            return frame(episode.state)
        case "ansi":
            return to_text(episode.state, roll=episode.roll)
        case "human":
            print(render(episode, "ansi"), end="\n\n")
        case _:
            logger.warn("there is nothing to render: make the environment with a render_mode")
    return None


def frame(state: State) -> Pixels:
    """Draw the board and the tokens. A stack is a disc cut into a slice for each token."""
    pixels = _empty_board(state.rules).copy()
    for point, stack in Layout(state.rules.board).stacks(state).items():
        patch, x, y = _around(pixels, point, 0.5)
        distance, turns = np.hypot(x, y) * _CELL, np.arctan2(x, y) / (2 * np.pi) % 1
        patch[distance < 14] = _rgb(_INK)
        slices, across = np.divmod(turns * len(stack), 1)
        inside = (distance < 12) & ((across > 0.06) | (len(stack) == 1))
        for index, (color, _) in enumerate(stack):
            patch[inside & (slices == index)] = _rgb(HUES[color])
    return pixels


@lru_cache(maxsize=8)
def _empty_board(rules: Ruleset) -> Pixels:
    layout = Layout(rules.board)
    size = ceil(layout.height) * _CELL, ceil(layout.width) * _CELL, 3
    pixels = np.full(size, _rgb(_BETWEEN_TILES), np.uint8)
    for point, tile in layout.tiles(rules).items():
        corners = [(x - point.x, y - point.y) for x, y in layout.outline(point)]
        patch, x, y = _around(pixels, point, np.abs(corners).max())
        # A pixel is left out along the top and the left, which draws a line between tiles.
        inside = _is_inside(corners, x, y) & _is_inside(corners, x - 1 / _CELL, y - 1 / _CELL)
        patch[inside] = _fill(tile)
        if tile.square in rules.jump_squares:
            patch[abs(x) + abs(y) < 0.3] = _rgb(_JUMP)
    return pixels


def _around(pixels: Pixels, point: Point, reach: float) -> tuple[Pixels, Numbers, Numbers]:
    """Return a view of the pixels near a point, and how far each is from it, in cells."""
    left, top = (max(0, int((middle - reach) * _CELL)) for middle in point)
    right, bottom = (ceil((middle + reach) * _CELL) for middle in point)
    patch = pixels[top:bottom, left:right]
    rows, columns = np.indices(patch.shape[:2]) + 0.5
    return patch, (left + columns) / _CELL - point.x, (top + rows) / _CELL - point.y


def _is_inside(
    corners: Sequence[tuple[float, float]], x: Numbers, y: Numbers
) -> npt.NDArray[np.bool_]:
    """Tell which points have an odd number of a polygon's sides to their right."""
    inside = np.zeros(x.shape, np.bool_)
    for (x1, y1), (x2, y2) in zip(corners, [*corners[1:], corners[0]], strict=True):
        if y1 != y2:
            inside ^= ((y1 > y) != (y2 > y)) & (x < x1 + (x2 - x1) * (y - y1) / (y2 - y1))
    return inside


def _fill(tile: Tile) -> Numbers:
    if tile.color is None or tile.kind == "slot":
        return _rgb(_SAFE if tile.safe else _PAPER)
    return (_rgb(HUES[tile.color]) + _rgb(_PAPER)) / 2


def _rgb(hue: str) -> Numbers:
    return np.array(list(bytes.fromhex(hue.removeprefix("#"))), np.float64)
