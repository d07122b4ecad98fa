"""Where things are on a board, pictures of it, and a player's way through a choice."""

from ludo_rules._drawing import HUES

from ._choice import Choice
from ._layout import Cell, Grid, Layout, Point
from ._plans import Tile
from ._svg import to_svg
from ._text import to_text

__all__ = ["HUES", "Cell", "Choice", "Grid", "Layout", "Point", "Tile", "to_svg", "to_text"]
