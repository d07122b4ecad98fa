"""The terminal. All that reaches it goes through here, so that users' text stays text."""

import re
import sys
import time
from collections.abc import Iterable
from typing import Final

from rich.console import Console, Group, RenderableType
from rich.table import Table
from rich.text import Text

from ludo_rules import Color, Roll, State
from ludo_rules.view import Grid, Tile, to_text
from ludo_rules.view._paint import GOLD, GROUT, INK, PAPER, SAND, paints
from ludo_rules.view._text import CELL_WIDTH

_PAINTS: Final = paints({})
_BOARD_WIDTH: Final = Grid.SIZE * CELL_WIDTH
_SIDE_WIDTH: Final = 30


def printable(text: str) -> str:
    """Spell out whatever would move the cursor or break the line."""
    return "".join(c if c.isprintable() else repr(c)[1:-1] for c in text)


def complain(message: str) -> None:
    """Write one line to standard error."""
    print(f"ludo-rules: {printable(message)}", file=sys.stderr)


def line(words: str) -> Text:
    """Return a line in which each colour's name has its colour."""
    text = Text(printable(words))
    for found in re.finditer(rf"\b({'|'.join(Color)})\b", text.plain):
        text.stylize(f"bold {_PAINTS[Color(found[0])].hue}", *found.span())
    return text


class Screen:
    """Standard output: in colour and at a watchable pace on a terminal, and plain elsewhere."""

    def __init__(self, *, delay: float = 0, viewer: Color | str = Color.BLUE) -> None:
        self.console = Console()
        self.delay = delay if sys.stdout.isatty() else 0
        self.grid = Grid(viewer)

    def say(self, *lines: str) -> None:
        """Write lines, and leave any wrapping to the terminal."""
        for words in lines:
            self.console.print(line(words), soft_wrap=True)

    def pause(self) -> None:
        """Give a person time to follow."""
        if self.delay:
            time.sleep(self.delay)

    def draw(self, state: State, roll: Roll | None = None) -> None:
        """Write the board."""
        if self.console.is_terminal:
            self.console.print(self.board(state, roll))
        else:
            print(to_text(state, roll=roll, viewer=self.grid.viewer))

    def board(
        self, state: State, roll: Roll | None = None, notes: Iterable[str] = ()
    ) -> RenderableType:
        """Return the text board in colour, with its legend and *notes* beside it if they fit."""
        picture, legend = to_text(state, roll=roll, viewer=self.grid.viewer).split("\n\n")
        rows = [Text(row.ljust(_BOARD_WIDTH), no_wrap=True) for row in picture.splitlines()]
        stacks = self.grid.stacks(state)
        for cell, tile in self.grid.tiles(state.rules).items():
            owners = {color for color, _ in stacks.get(cell, ())}
            start = cell.column * CELL_WIDTH
            rows[cell.row].stylize(_style(tile, owners), start, start + CELL_WIDTH)
        board, side = Group(*rows), Group(*map(line, legend.splitlines()))
        if self.console.width >= _BOARD_WIDTH + _SIDE_WIDTH:
            both = Table.grid(padding=(0, 2))
            both.add_column(width=_BOARD_WIDTH)
            both.add_row(board, side)
            return Group(both, *map(line, notes))
        return Group(board, side, *map(line, notes))


def _style(tile: Tile, owners: set[Color]) -> str:
    if len(owners) > 1:
        return f"bold {PAPER} on {INK}"
    if owners:
        paint = _PAINTS[owners.pop()]
        return f"bold {paint.ink} on {paint.hue}"
    if tile.color:
        paint = _PAINTS[tile.color]
        return f"{paint.shade(0.3)} on {paint.tint(0.7 if tile.kind in ('yard', 'slot') else 0.5)}"
    if tile.kind == "middle":
        return f"on {GROUT}"
    return f"bold {GOLD} on {SAND}" if tile.safe else f"{GOLD} on {PAPER}"
