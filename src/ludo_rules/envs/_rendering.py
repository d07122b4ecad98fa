"""Showing an episode."""

from typing import Final, TypeAlias

import numpy as np
import numpy.typing as npt
from gymnasium import logger

from ludo_rules import LudoError, State
from ludo_rules._internal import listed, quote
from ludo_rules.view import Grid, Tile, to_svg, to_text
from ludo_rules.view._paint import GROUT, INK, PAPER, SAND, paints

from ._episode import Episode

Pixels: TypeAlias = npt.NDArray[np.uint8]

RENDER_MODES: Final = ["human", "ansi", "svg", "rgb_array"]
METADATA: Final = {"render_modes": RENDER_MODES, "render_fps": 2}

_CELL: Final = 32  # Pixels.
_PAINTS: Final = paints({})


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
            return _frame(episode.state)
        case "ansi":
            return to_text(episode.state, roll=episode.roll)
        case "human":
            print(render(episode, "ansi"), end="\n\n")
        case _:
            logger.warn("there is nothing to render: make the environment with a render_mode")
    return None


def _frame(state: State) -> Pixels:
    """Draw a plain board for videos. Turning the SVG into pixels would need a C library."""
    grid = Grid()
    cells = np.full((Grid.SIZE, Grid.SIZE, _CELL, _CELL, 3), _rgb(GROUT), np.uint8)
    for cell, tile in grid.tiles(state.rules).items():
        cells[cell][1:, 1:] = _rgb(_fill(tile))
    y, x = np.mgrid[:_CELL, :_CELL] - _CELL // 2
    distance, turns = np.hypot(x, y), np.arctan2(x, y) / (2 * np.pi) % 1
    for cell, stack in grid.stacks(state).items():
        cells[cell][distance < 14] = _rgb(INK)
        # A stack is a disc cut into a slice for each token.
        slices, across = np.divmod(turns * len(stack), 1)
        inside = (distance < 12) & ((across > 0.06) | (len(stack) == 1))
        for index, (color, _) in enumerate(stack):
            cells[cell][inside & (slices == index)] = _rgb(_PAINTS[color].hue)
    return cells.swapaxes(1, 2).reshape(Grid.SIZE * _CELL, Grid.SIZE * _CELL, 3)


def _fill(tile: Tile) -> str:
    if tile.color is None or tile.kind == "slot":
        return SAND if tile.safe else GROUT if tile.kind == "middle" else PAPER
    return _PAINTS[tile.color].tint(0.5)


def _rgb(hue: str) -> list[int]:
    return list(bytes.fromhex(hue.removeprefix("#")))
