"""The standard board, ruled into 15 rows and 15 columns."""

from itertools import product
from math import copysign
from typing import ClassVar, NamedTuple

from attrs import field, frozen

from ludo_rules import (
    HOME,
    STANDARD_BOARD,
    YARD,
    Color,
    InvalidStateError,
    LudoError,
    Move,
    Ruleset,
    State,
)
from ludo_rules._internal import checked_color, quote, whole

from .layout import Layout, Piece, Point, Tile


class Cell(NamedTuple):
    """A place on the grid, counted from the top left."""

    row: int
    """From 0 at the top to 14."""
    column: int
    """From 0 on the left to 14."""


def _viewer(name: Color | str) -> Color:
    return checked_color(name, STANDARD_BOARD.colors)


@frozen
class Grid:
    """The standard board as one player sees it, with their own yard at the bottom left.

    By default that is blue, which puts red at the top left. A `Layout` serves every board.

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

        It takes the positions from the yard to home. `Layout.point` knows every other too.

        >>> from ludo_rules.view import Grid
        >>> Grid().cell("red", YARD, 3), Grid().cell("red", HOME)
        (Cell(row=4, column=4), Cell(row=7, column=6))
        """
        if whole(position, YARD, HOME) is None:
            raise InvalidStateError(
                f"{quote(position)} is not a position: they run from {YARD} to {HOME}"
            )
        return cell_of(layout := self._layout, layout.point(color, position, token))

    def path(self, state: State, move: Move) -> tuple[Cell, ...]:
        """Return the cell that a legal move leaves, then each that it steps on. A pass has none.

        It follows the token that moves first, also through a second step of its own and to
        wherever a rule then puts it. `Layout.paths` follows every token.

        >>> from ludo_rules.view import Grid
        >>> Grid().path(new_game(), find_move(new_game(), 6, 0))
        (Cell(row=1, column=1), Cell(row=6, column=1))
        """
        layout, points = self._layout, list[Point]()
        for piece, path in layout.paths(state, move):
            if piece == (move.player, move.token):
                points[-1:] = path
        return tuple(cell_of(layout, point) for point in points)

    def tiles(self, rules: Ruleset) -> dict[Cell, Tile]:
        """Return what is printed on every cell, row by row.

        >>> from ludo_rules.view import Cell, Grid
        >>> Grid().tiles(ONLINE)[Cell(6, 1)]
        Tile(kind='start', color='red', square=0, safe=True)
        """
        return ruled(self._layout, rules)

    def tokens_at(self, state: State, cell: tuple[int, int]) -> tuple[Piece, ...]:
        """Return the ``(color, token)`` pairs on a cell. Outside the grid there are none.

        >>> from ludo_rules.view import Cell, Grid
        >>> Grid().tokens_at(new_game(), Cell(1, 13))
        (('green', 1),)
        """
        match cell:
            case [row, column] if None not in (whole(row), whole(column)):
                return self.stacks(state).get(Cell(row, column), ())
        raise LudoError(f"a cell is a row and a column, both whole numbers, not {quote(cell)}")

    def stacks(self, state: State) -> dict[Cell, tuple[Piece, ...]]:
        """Return every occupied cell with its ``(color, token)`` pairs, in seat and token order."""
        layout = self._layout
        return {cell_of(layout, point): stack for point, stack in layout.stacks(state).items()}

    @property
    def _layout(self) -> Layout:
        return Layout(STANDARD_BOARD, self.viewer)


def cell_of(layout: Layout, point: Point) -> Cell:
    """Return the cell of a cross under a point. One on a line goes to the outer cell."""
    middle = layout.width / 2
    column, row = (int(length + copysign(0.25, length - middle)) for length in point)
    return Cell(row, column)


def ruled(layout: Layout, rules: Ruleset) -> dict[Cell, Tile]:
    """Return what is printed on every cell of a cross, row by row."""
    tiles = layout.tiles(rules)
    span = range(round(layout.width))
    cells = {Cell(row, column): Tile("middle") for row, column in product(span, span)}
    for point, tile in tiles.items():
        if tile.kind == "yard":
            half = layout._plan.yard_radius
            columns, rows = (range(round(at - half), round(at + half)) for at in point)
            cells |= {Cell(row, column): tile for row, column in product(rows, columns)}
        else:
            cells[cell_of(layout, point)] = tile
    return cells
