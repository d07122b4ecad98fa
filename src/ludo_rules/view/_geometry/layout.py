"""A point for everything on any board."""

from collections.abc import Iterator, Mapping, Sequence
from math import isfinite
from numbers import Real
from typing import Any, Literal, NamedTuple, TypeAlias

from attrs import asdict, field, frozen

from ludo_rules import (
    STANDARD_BOARD,
    YARD,
    Board,
    Color,
    Event,
    InvalidStateError,
    LudoError,
    Move,
    Ruleset,
    State,
    events_for,
)
from ludo_rules._internal import (
    MAX_TOKENS,
    check_ruleset,
    check_state,
    checked_color,
    quote,
    whole,
)

from .._choice import Choice
from .._journeys import journey
from .plans import Plan, plan_of
from .shapes import Shape

Piece: TypeAlias = tuple[Color, int]  # A colour, and the index of one of its tokens.

_START = 0


class Point(NamedTuple):
    """A place in a `Layout`, in cells from the top left."""

    x: float
    """To the right."""
    y: float
    """Downwards."""


@frozen
class Tile:
    """What is printed on one part of the board."""

    kind: Literal["track", "start", "column", "home", "yard", "slot", "middle"]
    """A ``"slot"`` is where a token waits in a yard. The ``"middle"`` lies between the homes."""
    color: Color | None = None
    """Whose it is. The track and the middle are nobody's."""
    square: int | None = None
    """The number of a track or start cell."""
    safe: bool = False
    """Whether it is one of the ruleset's safe squares."""


@frozen(init=False)
class Layout:
    """Any board as one player sees it, with their column at the bottom and their yard to its left.

    Lengths are in cells, so multiply them by your cell size to get pixels.

    >>> from ludo_rules.view import Layout
    >>> layout = Layout(GERMAN_BOARD, viewer="red")
    >>> layout.width, layout.point("red", 0)
    (11.0, Point(x=4.5, y=10.5))
    """

    board: Board
    """The board that is laid out."""
    viewer: Color
    """The colour that sits nearest."""
    _plan: Plan = field(eq=False, repr=False, init=False)

    def __init__(self, board: Board = STANDARD_BOARD, viewer: Color | str = Color.BLUE) -> None:
        if not isinstance(board, Board):
            raise LudoError(f"expected a Board, such as state.rules.board, not {quote(board)}")
        self.__attrs_init__(board, checked_color(viewer, board.colors))
        object.__setattr__(self, "_plan", plan_of(board, self.viewer.seat))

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
        return _point(self._shape(color, position, token).middle)

    def tiles(self, rules: Ruleset) -> dict[Point, Tile]:
        """Return what is printed on every yard, slot, cell and home, in painting order."""
        check_ruleset(rules)
        self._check_board(rules)
        return {_point(shape.middle): tile for shape, tile in self._parts(rules.safe_squares)}

    def outline(self, point: tuple[float, float]) -> tuple[Point, ...]:
        """Return the corners of the tile under a point, clockwise. A round tile has many."""
        shape = self._shape_at(point)
        return tuple(map(_point, shape.corners)) if shape else ()

    def stacks(self, state: State | Choice) -> dict[Point, tuple[Piece, ...]]:
        """Return every occupied point with its ``(color, token)`` pairs, in seat and token order.

        Given a `Choice`, these are the tokens as its first step leaves them.
        """
        whole_state = state.state if isinstance(state, Choice) else state
        check_state(whole_state)
        self._check_board(whole_state.rules)
        return self._stacks(state.tokens)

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
        way = journey(event)
        return tuple(self.point(way.color, at, way.token) for at in way.positions) if way else ()

    def paths(self, state: State, move: Move) -> tuple[tuple[Piece, tuple[Point, ...]], ...]:
        """Return each ``(color, token)`` that a legal move affects, with its `path`, in order.

        That covers both steps of a play, and all that follows from them, such as a jump.
        """
        events = events_for(state, move)
        self._check_board(state.rules)
        return tuple(((w.color, w.token), self.path(e)) for e in events if (w := journey(e)))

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
        seat, shape = checked_color(color, self.board.colors).seat, self._shape_at(point)
        if shape == self._plan.yards[seat] or shape in self._plan.slots[seat]:
            return YARD
        return next((at for at in self.board.positions if self._shape(color, at) == shape), None)

    def to_dict(self) -> dict[str, Any]:
        """Return the layout as JSON-ready values, for a client in another language.

        ``tiles`` has the ``kind``, ``color``, ``square``, ``point`` and ``outline`` of each tile.
        For each colour, ``slots`` has a point for each token in the yard, and ``positions`` has
        one for each position from 0 up. A point is ``[x, y]``.

        >>> from ludo_rules.view import Layout
        >>> Layout().to_dict()["positions"]["red"][0]
        [1.5, 6.5]
        """
        colors, positions = self.board.colors, range(_START, self.board.positions.stop)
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
                    "point": list(_point(shape.middle)),
                    "outline": [list(_point(corner)) for corner in shape.corners],
                }
                for shape, tile in self._parts()
            ],
            "slots": {
                c.value: [list(self.point(c, YARD, n)) for n in range(MAX_TOKENS)] for c in colors
            },
            "positions": {c.value: [list(self.point(c, at)) for at in positions] for c in colors},
        }

    def _shape(self, color: Color | str, position: int, token: int = 0) -> Shape:
        cell, seat = self.board.cell(color, position), Color(color).seat
        if whole(token, 0, MAX_TOKENS - 1) is None:
            raise InvalidStateError(
                f"{quote(token)} is not a token: they run from 0 to {MAX_TOKENS - 1}"
            )
        if cell is not None:
            return self._plan.cells[cell]
        return self._plan.slots[seat][token] if position == YARD else self._plan.homes[seat]

    def _stacks(self, tokens: Mapping[Color, Sequence[int]]) -> dict[Point, tuple[Piece, ...]]:
        stacks: dict[Point, tuple[Piece, ...]] = {}
        for color, positions in tokens.items():
            for token, position in enumerate(positions):
                point = self.point(color, position, token)
                stacks[point] = (*stacks.get(point, ()), (color, token))
        return stacks

    def _parts(self, safe: frozenset[int] = frozenset()) -> Iterator[tuple[Shape, Tile]]:
        board, plan = self.board, self._plan
        starts = {board.square(color, _START): color for color in board.colors}
        for color in board.colors:
            yield plan.yards[color.seat], Tile("yard", color)
            yield from ((slot, Tile("slot", color)) for slot in plan.slots[color.seat])
        for square, shape in enumerate(plan.cells[: board.track_length]):
            owner = starts.get(square)
            yield shape, Tile("start" if owner else "track", owner, square, square in safe)
        for color in board.colors:
            for position in range(board.entry + 1, board.home + 1):
                kind: Literal["home", "column"] = (
                    "home" if board.cell(color, position) is None else "column"
                )
                yield self._shape(color, position), Tile(kind, color)

    def _shape_at(self, point: object) -> Shape | None:
        """Return the uppermost part under a point."""
        here = _checked_point(point)
        return next((s for s, _ in reversed(list(self._parts())) if s.holds(here)), None)

    def _check_board(self, rules: Ruleset) -> None:
        if rules.board != self.board:
            raise LudoError(
                f"this game is played on {rules.board!r}, not on {self.board!r}: "
                "use Layout(rules.board)"
            )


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
