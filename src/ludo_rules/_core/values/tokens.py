"""Where every token stands."""

from collections.abc import Iterator
from typing import Final, TypeAlias

from .board import YARD
from .colors import COLORS, ByColor, Color, color_named

MAX_TOKENS: Final = 4

Row: TypeAlias = tuple[int, ...]  # One colour's positions, by token.
Rows: TypeAlias = tuple[Row, ...]  # By seat. An empty seat has an empty row.
Place: TypeAlias = tuple[int, int]  # A seat, and a position as that seat counts it.


class Tokens(ByColor[Row]):
    """An immutable mapping from each seated colour, in seat order, to its tokens' positions."""

    # A dict for each state would take more memory than all the rest of it.
    __slots__ = ("_known_stacks", "_rows")

    _rows: Rows
    _known_stacks: frozenset[Place] | None  # Worked out when first needed, as blocks alone do.

    def _put(self, color: Color, token: int, position: int) -> "Tokens":
        """Return these tokens with one of them somewhere else."""
        rows = [*self._rows]
        row = [*rows[color.seat]]
        source, row[token] = row[token], position
        rows[color.seat] = tuple(row)
        new = Tokens()
        new._rows = tuple(rows)
        new._known_stacks = known = self._known_stacks
        if known is not None and (row.count(position) > 1 or (source != YARD and source in row)):
            new._known_stacks = None  # The token joined a stack, or left one.
        return new

    def _stacks(self, among: frozenset[int]) -> frozenset[Place]:
        """Return where a colour has two or more tokens, *among* the positions that matter."""
        if self._known_stacks is None:
            self._known_stacks = frozenset(
                [
                    (seat, position)
                    for seat, row in enumerate(self._rows)
                    for position in row
                    if position in among and row.count(position) > 1
                ]
            )
        return self._known_stacks

    def __getitem__(self, color: Color | str) -> Row:
        known = color if type(color) is Color else color_named(color)
        if known and known.seat < len(self._rows) and (row := self._rows[known.seat]):
            return row
        raise KeyError(color)

    def __iter__(self) -> Iterator[Color]:
        return (color for color, row in zip(COLORS, self._rows, strict=False) if row)

    def __len__(self) -> int:
        return len(self._rows) - self._rows.count(())

    def __eq__(self, other: object) -> bool:
        if isinstance(other, Tokens) and len(self._rows) == len(other._rows):
            return self._rows == other._rows
        return super().__eq__(other)

    def __hash__(self) -> int:
        return hash(tuple(filter(None, self._rows)))  # Boards differ in their empty seats.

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
