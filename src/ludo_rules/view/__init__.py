"""Where things are on the board, and pictures of it."""

from ._grid import Cell, Grid, Tile
from ._svg import to_svg
from ._text import to_text

__all__ = ["Cell", "Grid", "Tile", "to_svg", "to_text"]
