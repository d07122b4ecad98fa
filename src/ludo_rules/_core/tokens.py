"""Where every token stands."""

from collections.abc import Iterator
from typing import TypeAlias

from .board import COLORS, Color, color_named
from .by_color import ByColor
from .tables import Layers, stacks_in

Row: TypeAlias = tuple[int, ...]  # One colour's positions, by token.
Rows: TypeAlias = tuple[Row, ...]  # By seat. An empty seat has an empty row.


class Tokens(ByColor[Row]):
    """An immutable mapping from each seated colour, in seat order, to its tokens' positions."""

    # A dict for each state would take more memory than all the rest of it.
    __slots__ = ("_known_stacks", "_rows")

    _rows: Rows
    _known_stacks: Layers | None  # Worked out when first needed, which most rulesets never do.

    def _stacks(self) -> Layers:
        """Return the squares on which each colour has two or more tokens."""
        if self._known_stacks is None:
            self._known_stacks = stacks_in(self._rows)
        return self._known_stacks

    def __getitem__(self, color: Color | str) -> Row:
        known = color if type(color) is Color else color_named(color)
        if known and (row := self._rows[known.seat]):
            return row
        raise KeyError(color)

    def __iter__(self) -> Iterator[Color]:
        return (color for color in COLORS if self._rows[color.seat])

    def __len__(self) -> int:
        return len(self._rows) - self._rows.count(())

    def __eq__(self, other: object) -> bool:
        if isinstance(other, Tokens):
            return self._rows == other._rows
        return super().__eq__(other)

    def __hash__(self) -> int:
        return hash(self._rows)

    def __reduce__(self) -> tuple[object, tuple[Rows]]:
        return tokens_from, (self._rows,)

    def __repr__(self) -> str:
        return repr(dict(self))


def tokens_from(rows: Rows) -> Tokens:
    """Return the tokens that stand on *rows*. A function is quicker than an ``__init__``."""
    tokens = Tokens()
    tokens._rows = rows
    tokens._known_stacks = None
    return tokens
