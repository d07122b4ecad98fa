"""The terminal. All that reaches it goes through here, so that users' text stays text.

Colour needs rich. Without it, and wherever output is piped, everything is plain.
"""

from __future__ import annotations

import re
import sys
import time
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Final

from ludo_rules import Color, GameOver, LudoError, Roll, State
from ludo_rules._internal import require
from ludo_rules.view import HUES, Choice, to_text
from ludo_rules.words import tell

if TYPE_CHECKING:
    from rich.console import Console, RenderableType
    from rich.text import Text

_SIDE_WIDTH: Final = 30


def printable(text: str) -> str:
    """Spell out whatever would move the cursor or break the line."""
    return "".join(c if c.isprintable() else repr(c)[1:-1] for c in text)


def complain(message: str) -> None:
    """Write one line to standard error."""
    if sys.stderr:
        print(f"ludo-rules: {printable(message)}", file=sys.stderr)


class Screen:
    """Standard output: in colour and at a watchable pace on a terminal, and plain elsewhere."""

    def __init__(self, *, delay: float = 0, viewer: Color | str = Color.BLUE) -> None:
        self.delay = delay if sys.stdout.isatty() else 0
        self.viewer = viewer

    @cached_property
    def console(self) -> Console:
        """The console of rich, for what cannot do without it."""
        try:
            require("cli", "a board that is redrawn in place", "rich")
        except ModuleNotFoundError as error:
            raise LudoError(f"{error}, or give --delay 0") from None
        from rich.console import Console

        return Console()

    @cached_property
    def _is_plain(self) -> bool:
        try:
            return not self.console.is_terminal
        except LudoError:
            return True

    def say(self, *lines: str) -> None:
        """Write lines, and leave any wrapping to the terminal."""
        for words in lines:
            if self._is_plain:
                print(printable(words), flush=True)
            else:
                self.console.print(_coloured(words), soft_wrap=True)

    def pause(self) -> None:
        """Give a person time to follow."""
        if self.delay:
            time.sleep(self.delay)

    def draw(self, state: State, roll: Roll | None = None, choice: Choice | None = None) -> None:
        """Write the board."""
        if self._is_plain:
            print(to_text(state, roll=roll, choice=choice, viewer=self.viewer))
        else:
            self.console.print(self.board(state, roll, choice=choice))

    def board(
        self,
        state: State,
        roll: Roll | None = None,
        notes: Iterable[str] = (),
        choice: Choice | None = None,
    ) -> RenderableType:
        """Return the text board in colour, with its legend beside it if that fits, and *notes*."""
        from rich.console import Group
        from rich.table import Table
        from rich.text import Text

        text = to_text(state, roll=roll, choice=choice, viewer=self.viewer, ansi=True)
        picture, _, legend = text.rpartition("\n\n")
        rows = [Text.from_ansi(row, no_wrap=True) for row in picture.splitlines()]
        board, side = Group(*rows), Group(*map(_coloured, legend.splitlines()))
        width = max(map(len, rows))
        if self.console.width < width + _SIDE_WIDTH:
            return Group(board, side, *map(_coloured, notes))
        both = Table.grid(padding=(0, 2))
        both.add_column(width=width)
        both.add_row(board, side)
        return Group(both, *map(_coloured, notes))


def _coloured(words: str) -> Text:
    """Return a line in which each colour's name has its colour."""
    from rich.text import Text

    text = Text(printable(words))
    for found in re.finditer(rf"\b({'|'.join(HUES)})\b", text.plain):
        text.stylize(f"bold {HUES[Color(found[0])]}", *found.span())
    return text


def headline(state: State, roll: Roll | None) -> str:
    """Say whose turn it is, or who won."""
    return to_text(state, roll=roll).splitlines()[-1]


def result(state: State, seats: Mapping[Color, str]) -> Iterator[str]:
    """Yield the places, if they were played for, and then who won."""
    names = {color: f"{color} ({seats[color]})" if seats else color for color in state.players}
    if state.rules.play_for_places:
        yield ", ".join(f"{n}. {names[color]}" for n, color in enumerate(state.ranking, 1))
    yield tell(GameOver(state.winners, state.ranking), state=state, names=names).removesuffix(".")
