"""The 15 by 15 grid. Red's quarter is written out, and the other three are that one turned."""

from collections.abc import Iterator
from itertools import product
from typing import ClassVar, Final, Literal, NamedTuple

from attrs import field, frozen

from ludo_rules import (
    HOME,
    STANDARD_BOARD,
    YARD,
    Color,
    InvalidStateError,
    LudoError,
    Move,
    Moved,
    Ruleset,
    State,
    events_for,
    square,
)
from ludo_rules._internal import check_ruleset, check_state, checked_color, quote, whole

COLORS: Final = STANDARD_BOARD.colors
COLUMN: Final = STANDARD_BOARD.entry + 1
QUARTER: Final = STANDARD_BOARD.arm_length
START: Final = 0


class Cell(NamedTuple):
    """A place on the grid, counted from the top left."""

    row: int
    """From 0 at the top to 14."""
    column: int
    """From 0 on the left to 14."""


@frozen
class Tile:
    """What is printed on one cell of the board."""

    kind: Literal["track", "start", "column", "home", "yard", "slot", "middle"]
    """A ``"slot"`` is where a token waits in a yard. The ``"middle"`` lies between the homes."""
    color: Color | None = None
    """Whose it is. The track and the middle are nobody's."""
    square: int | None = None
    """The number of a track or start cell."""
    safe: bool = False
    """Whether it is one of the ruleset's safe squares."""


_TRACK: Final = (
    *((6, column) for column in range(1, 6)),
    *((row, 6) for row in range(5, -1, -1)),
    (0, 7),
    (0, 8),
)
_COLUMN_AND_HOME: Final = tuple((7, column) for column in range(1, 7))
_YARD: Final = tuple(product(range(6), range(6)))
_SLOTS: Final = ((1, 1), (1, 4), (4, 1), (4, 4))
_MIDDLE: Final = ((6, 6), (7, 7))


def _viewer(name: Color | str) -> Color:
    return checked_color(name, COLORS)


@frozen
class Grid:
    """The board as one player sees it, with their own yard at the bottom left.

    By default that is blue, which puts red at the top left.

    >>> from ludo_rules.view import Grid
    >>> Grid().cell("red", 0), Grid(viewer="red").cell("red", 0)
    (Cell(row=6, column=1), Cell(row=13, column=6))
    """

    SIZE: ClassVar[int] = 15
    """The number of rows, and of columns."""

    viewer: Color = field(default=Color.BLUE, converter=_viewer)
    """The colour that sits nearest."""

    def cell(self, color: Color | str, position: int, token: int = 0) -> Cell:
        """Return where a token stands. Its index matters in the yard, where each has a slot.

        >>> from ludo_rules.view import Grid
        >>> Grid().cell("red", YARD, 3), Grid().cell("red", HOME)
        (Cell(row=4, column=4), Cell(row=7, column=6))
        """
        track_square, seat = square(color, position), Color(color).seat
        if whole(token, 0, len(_SLOTS) - 1) is None:
            raise InvalidStateError(f"{quote(token)} is not a token: they run from 0 to 3")
        if track_square is not None:
            quarter, step = divmod(track_square, QUARTER)
            return self._turned(_TRACK[step], quarter)
        if position == YARD:
            # Sorted, so that the tokens read in order however the board is turned.
            return sorted(self._turned(slot, seat) for slot in _SLOTS)[token]
        return self._turned(_COLUMN_AND_HOME[position - COLUMN], seat)

    def path(self, state: State, move: Move) -> tuple[Cell, ...]:
        """Return the cell that a legal move leaves, then each that it steps on. A pass has none.

        >>> from ludo_rules.view import Grid
        >>> Grid().path(new_game(), find_move(new_game(), 6, 0))
        (Cell(row=1, column=1), Cell(row=6, column=1))
        """
        event = events_for(state, move)[0]
        if not isinstance(event, Moved):
            return ()
        return tuple(self.cell(event.player, at, event.token) for at in (event.source, *event.path))

    def tiles(self, rules: Ruleset) -> dict[Cell, Tile]:
        """Return what is printed on every cell, row by row.

        >>> from ludo_rules.view import Cell, Grid
        >>> Grid().tiles(ONLINE)[Cell(6, 1)]
        Tile(kind='start', color='red', square=0, safe=True)
        """
        check_ruleset(rules)
        tiles = {
            self._turned(place, color.seat): tile
            for color in COLORS
            for place, tile in _quarter(color, rules)
        }
        return dict(sorted(tiles.items()))

    def tokens_at(self, state: State, cell: tuple[int, int]) -> tuple[tuple[Color, int], ...]:
        """Return the ``(color, token)`` pairs on a cell. Outside the grid there are none.

        >>> from ludo_rules.view import Cell, Grid
        >>> Grid().tokens_at(new_game(), Cell(1, 13))
        (('green', 1),)
        """
        match cell:
            case [row, column] if None not in (whole(row), whole(column)):
                return self.stacks(state).get(Cell(row, column), ())
        raise LudoError(f"a cell is a row and a column, both whole numbers, not {quote(cell)}")

    def stacks(self, state: State) -> dict[Cell, tuple[tuple[Color, int], ...]]:
        """Return every occupied cell with its ``(color, token)`` pairs, in seat and token order."""
        check_state(state)
        stacks: dict[Cell, tuple[tuple[Color, int], ...]] = {}
        for color, positions in state.tokens.items():
            for token, position in enumerate(positions):
                cell = self.cell(color, position, token)
                stacks[cell] = (*stacks.get(cell, ()), (color, token))
        return stacks

    def _turned(self, place: tuple[int, int], seat: int) -> Cell:
        """Return the cell that is to *seat* what *place* is to red on the default grid."""
        row, column = place
        for _ in range((seat + Color.BLUE.seat - self.viewer.seat) % len(COLORS)):
            row, column = column, self.SIZE - 1 - row
        return Cell(row, column)


def _quarter(color: Color, rules: Ruleset) -> Iterator[tuple[tuple[int, int], Tile]]:
    for step, place in enumerate(_TRACK):
        number = square(color, step)
        safe = number in rules.safe_squares
        if step == START:
            yield place, Tile("start", color, number, safe)
        else:
            yield place, Tile("track", None, number, safe)
    for position, place in enumerate(_COLUMN_AND_HOME, COLUMN):
        yield place, Tile("home" if position == HOME else "column", color)
    for place in _YARD:
        yield place, Tile("slot" if place in _SLOTS else "yard", color)
    for place in _MIDDLE:
        yield place, Tile("middle")
