"""A point for everything on any board, and a row and column for the standard one."""

from math import isfinite
from numbers import Real
from typing import Any, ClassVar, NamedTuple

from attrs import asdict, frozen

import ludo_rules as ludo
from ludo_rules import STANDARD_BOARD, YARD, Board, Color, Event, LudoError, Move, Ruleset, State
from ludo_rules._internal import MAX_TOKENS, check_ruleset, check_state, checked_color, quote, whole

from ._choice import Choice
from ._plans import Journey, Piece, Plan, Shape, Tile, plan_of


class Point(NamedTuple):
    """A place in a `Layout`, in cells from the top left."""

    x: float
    """To the right."""
    y: float
    """Downwards."""


@frozen(init=False)
class Layout:
    """Any board as one player sees it, with their column at the bottom and their yard beside it.

    The yard is on the left, or on the right in Parchís, which goes anticlockwise. Lengths are in
    cells, so multiply them by your cell size to get pixels.

    >>> from ludo_rules.view import Layout
    >>> layout = Layout(GERMAN_BOARD, viewer="red")
    >>> layout.width, layout.point("red", 0)
    (11.0, Point(x=4.5, y=10.5))
    """

    board: Board
    """The board that is laid out."""
    viewer: Color
    """The colour that sits nearest."""

    def __init__(self, board: Board = STANDARD_BOARD, viewer: Color | str = Color.BLUE) -> None:
        if not isinstance(board, Board):
            raise LudoError(f"expected a Board, such as state.rules.board, not {quote(board)}")
        self.__attrs_init__(board, checked_color(viewer, board.colors))

    @property
    def width(self) -> float:
        """How wide the board is."""
        return self._plan.size.real

    @property
    def height(self) -> float:
        """How high the board is."""
        return self._plan.size.imag

    def point(self, color: Color | str, position: int, token: int = 0) -> Point:
        """Return where a token stands. Its index matters in the yard, where each has a slot."""
        return _point(self._plan.point(checked_color(color, self.board.colors), position, token))

    def tiles(self, rules: Ruleset) -> dict[Point, Tile]:
        """Return what is printed on every yard, slot, cell and home, in painting order."""
        self._check_board(rules)
        return {_point(shape.middle): tile for shape, tile in self._plan.tiles(rules)}

    def outline(self, point: tuple[float, float]) -> tuple[Point, ...]:
        """Return the corners of the tile under a point, clockwise. A round tile has many."""
        shape = self._shape_at(point)
        return tuple(map(_point, shape.corners)) if shape else ()

    def stacks(self, state: State | Choice) -> dict[Point, tuple[Piece, ...]]:
        """Return every occupied point with its ``(color, token)`` pairs, in seat and token order.

        Given a `Choice`, these are the tokens as its steps so far leave them.
        """
        whole_state = state.state if isinstance(state, Choice) else state
        check_state(whole_state)
        self._check_board(whole_state.rules)
        return {_point(at.middle): stack for at, stack in self._plan.stacks(state.tokens).items()}

    def path(self, event: Event) -> tuple[Point, ...]:
        """Return the point that an event's token leaves, then each that it goes to.

        A token that is captured, placed or withdrawn goes straight to its end. An event that moves
        no token has no path.

        >>> from ludo_rules.view import Layout
        >>> Layout().path(Moved("red", 0, source=0, path=(1, 2)))
        (Point(x=1.5, y=6.5), Point(x=2.5, y=6.5), Point(x=3.5, y=6.5))
        """
        if not isinstance(event, Event):
            raise LudoError(f"expected an event, such as events_for gives, not {quote(event)}")
        return tuple(map(_point, self._plan.path(event))) if isinstance(event, Journey) else ()

    def paths(self, state: State, move: Move) -> tuple[tuple[Piece, tuple[Point, ...]], ...]:
        """Return each ``(color, token)`` that a legal move affects, with its `path`, in order.

        That covers every step of a play, and all that follows from them, such as a jump.
        """
        journeys = [event for event in ludo.events_for(state, move) if isinstance(event, Journey)]
        self._check_board(state.rules)
        return tuple(((event.player, event.token), self.path(event)) for event in journeys)

    def tokens_at(self, state: State | Choice, point: tuple[float, float]) -> tuple[Piece, ...]:
        """Return the ``(color, token)`` pairs on the tile under a point."""
        stacks, shape = self.stacks(state), self._shape_at(point)
        return stacks.get(_point(shape.middle), ()) if shape else ()

    def position_at(self, color: Color | str, point: tuple[float, float]) -> int | None:
        """Return the position of a token of *color* on the tile under a point, if one can go there.

        >>> from ludo_rules.view import Layout
        >>> Layout().position_at("red", (3.2, 6.9)), Layout().position_at("green", (3.2, 6.9))
        (2, 41)
        """
        player, plan = checked_color(color, self.board.colors), self._plan
        shape = self._shape_at(point)
        if shape == plan.yards[player.seat] or shape in plan.slots[player.seat]:
            return YARD
        return next((at for at in self.board.positions if plan.shape(player, at) == shape), None)

    def to_dict(self) -> dict[str, Any]:
        """Return the layout as JSON-ready values, for a client in another language.

        ``tiles`` has the ``kind``, ``color``, ``square``, ``number``, ``point`` and ``outline`` of
        each tile. For each colour, ``slots`` has a point for each token in the yard, and
        ``positions`` has one for each position from 0 up. A point is ``[x, y]``.

        >>> from ludo_rules.view import Layout
        >>> Layout().to_dict()["positions"]["red"][0]
        [1.5, 6.5]
        """
        colors, positions = self.board.colors, range(self.board.positions.stop)
        return {
            "board": asdict(self.board),
            "viewer": self.viewer.value,
            "width": self.width,
            "height": self.height,
            "tiles": [
                {
                    "kind": tile.kind,
                    "color": tile.color and tile.color.value,
                    "square": tile.square,
                    "number": tile.number,
                    "point": list(_point(shape.middle)),
                    "outline": [list(_point(corner)) for corner in shape.corners],
                }
                for shape, tile in self._plan.tiles()
            ],
            "slots": {
                c.value: [list(self.point(c, YARD, n)) for n in range(MAX_TOKENS)] for c in colors
            },
            "positions": {c.value: [list(self.point(c, at)) for at in positions] for c in colors},
        }

    @property
    def _plan(self) -> Plan:
        return plan_of(self.board, self.viewer)

    def _shape_at(self, point: object) -> Shape | None:
        """Return the part whose own point this is, or else the uppermost one under it."""
        here = _checked_point(point)
        under = [shape for shape, _ in self._plan.tiles() if shape.holds(here)]
        return max(reversed(under), key=lambda shape: shape.middle == here, default=None)

    def _check_board(self, rules: Ruleset) -> None:
        check_ruleset(rules)
        if rules.board != self.board:
            raise LudoError(
                f"this game is played on {rules.board!r}, not on {self.board!r}: "
                "use Layout(rules.board)"
            )


class Cell(NamedTuple):
    """A place on the grid, counted from the top left."""

    row: int
    """From 0 at the top to 14."""
    column: int
    """From 0 on the left to 14."""


@frozen(init=False)
class Grid:
    """The standard board as one player sees it, with their own yard at the bottom left.

    By default that is blue, which puts red at the top left. A `Layout` serves every board.

    >>> from ludo_rules.view import Grid
    >>> Grid().cell("red", 0), Grid(viewer="red").cell("red", 0)
    (Cell(row=6, column=1), Cell(row=13, column=6))
    """

    SIZE: ClassVar[int] = 15
    """The number of rows, and of columns."""

    viewer: Color
    """The colour that sits nearest."""

    def __init__(self, viewer: Color | str = Color.BLUE) -> None:
        self.__attrs_init__(checked_color(viewer, STANDARD_BOARD.colors))

    def cell(self, color: Color | str, position: int, token: int = 0) -> Cell:
        """Return where a token stands. Its index matters in the yard, where each has a slot.

        It takes the positions from the yard to home. `Layout.point` knows every other too.

        >>> from ludo_rules.view import Grid
        >>> Grid().cell("red", YARD, 3), Grid().cell("red", HOME)
        (Cell(row=4, column=4), Cell(row=7, column=6))
        """
        if whole(position, YARD, ludo.HOME) is None:
            fault = f"{quote(position)} is not a position: they run from {YARD} to {ludo.HOME}"
            raise ludo.InvalidStateError(fault)
        return self._cell(self._layout.point(color, position, token))

    def path(self, state: State, move: Move) -> tuple[Cell, ...]:
        """Return the cell that a legal move leaves, then each that it steps on. A pass has none.

        It follows the token that moves first, also through later steps of its own and to
        wherever a rule then puts it. `Layout.paths` follows every token.

        >>> from ludo_rules.view import Grid
        >>> Grid().path(new_game(), find_move(new_game(), 6, 0))
        (Cell(row=1, column=1), Cell(row=6, column=1))
        """
        paths, points = self._layout.paths(state, move), list[Point]()
        for piece, path in paths if move.steps else ():
            if piece == paths[0][0]:
                points[-1:] = path
        return tuple(self._cell(point) for point in points)

    def tiles(self, rules: Ruleset) -> dict[Cell, Tile]:
        """Return what is printed on every cell, row by row.

        >>> from ludo_rules.view import Cell, Grid
        >>> Grid().tiles(ONLINE)[Cell(6, 1)]
        Tile(kind='start', color='red', square=0, safe=True)
        """
        self._layout._check_board(rules)
        return {Cell(*at): tile for at, tile in self._layout._plan.ruled(rules).items()}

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
        return {self._cell(point): stack for point, stack in self._layout.stacks(state).items()}

    @property
    def _layout(self) -> Layout:
        return Layout(STANDARD_BOARD, self.viewer)

    def _cell(self, point: Point) -> Cell:
        return Cell(*self._layout._plan.ruled_cell(complex(*point)))


def _point(point: complex) -> Point:
    return Point(point.real, point.imag)


def _checked_point(point: Any) -> complex:
    try:
        x, y = point
        if isinstance(x, Real) and isinstance(y, Real) and isfinite(x) and isfinite(y):
            return complex(x, y)
    except (TypeError, ValueError, OverflowError):
        pass
    raise LudoError(f"a point is two numbers, x and y, not {quote(point)}")
