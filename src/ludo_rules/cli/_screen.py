"""The terminal. All that reaches it goes through here, so that users' text stays text.

Colour needs rich. Without it, and wherever output is piped, everything is plain.
"""

from __future__ import annotations

import re
import sys
import time
from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from importlib.util import find_spec
from typing import TYPE_CHECKING, Final

from ludo_rules import Color, GameOver, Roll, State
from ludo_rules._internal import printable
from ludo_rules.view import HUES, Choice, to_text
from ludo_rules.words import tell

if TYPE_CHECKING:
    from rich.console import Console, RenderableType
    from rich.text import Text

_SIDE_WIDTH: Final = 30
_RECENT_LINES: Final = 5


def complain(message: str) -> None:
    """Write one line to standard error."""
    if sys.stderr:
        print(f"ludo-rules: {printable(message)}", file=sys.stderr)


class Screen:
    """Standard output: in colour and at a watchable pace on a terminal, and plain elsewhere."""

    def __init__(self, *, delay: float = 0, viewer: Color | str = Color.BLUE) -> None:
        self.delay = delay if sys.stdout.isatty() else 0
        self.viewer, self.console = viewer, _console()

    def say(self, *lines: str) -> None:
        """Write lines, and leave any wrapping to the terminal."""
        for words in lines:
            if self.console:
                self.console.print(_coloured(words), soft_wrap=True)
            else:
                print(printable(words), flush=True)

    def pause(self) -> None:
        """Give a person time to follow."""
        if self.delay:
            time.sleep(self.delay)

    def draw(self, state: State, roll: Roll | None = None, choice: Choice | None = None) -> None:
        """Write the board."""
        text = to_text(state, roll=roll, choice=choice, viewer=self.viewer, ansi=bool(self.console))
        if self.console:
            self.console.print(_board(text, self.console.width))
        else:
            print(text)

    def replay(self, steps: Iterable[tuple[str, State]], end: State) -> None:
        """Tell each step and draw the *end*, or redraw the board each time for one who watches."""
        if self.delay and self.console and not self.console.is_dumb_terminal:
            from rich.live import Live

            recent: deque[str] = deque(maxlen=_RECENT_LINES)
            with Live(console=self.console, auto_refresh=False) as live:
                for words, state in steps:
                    recent.append(words)
                    text = to_text(state, viewer=self.viewer, ansi=True)
                    live.update(_board(text, self.console.width, recent), refresh=True)
                    self.pause()
        else:
            for words, _ in steps:
                self.say(words)
                self.pause()
            self.draw(end)


def _console() -> Console | None:
    """Return the console of rich, if that is installed and the output is a terminal."""
    if find_spec("rich") is None:
        return None
    from rich.console import Console

    return console if (console := Console()).is_terminal else None


def _board(text: str, columns: int, notes: Iterable[str] = ()) -> RenderableType:
    """Lay out a text board, with its legend beside it if that fits, and *notes* below."""
    from rich.console import Group
    from rich.table import Table
    from rich.text import Text

    picture, _, legend = text.rpartition("\n\n")
    rows = [Text.from_ansi(row, no_wrap=True) for row in picture.splitlines()]
    board, side = Group(*rows), Group(*map(_coloured, legend.splitlines()))
    width = max(map(len, rows))
    if columns < width + _SIDE_WIDTH:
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
