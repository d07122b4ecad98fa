"""How each kind of board is laid out. As on a canvas, a point is ``x + yj``.

Only the nearest seat's share is written out, round the middle of the board. The other seats have
the same share, turned.
"""

from cmath import rect
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import product
from math import copysign, cos, pi, sin, tan, tau
from typing import Any, Final, Literal, NamedTuple, TypeAlias

from attrs import evolve, field, frozen

import ludo_rules as ludo
from ludo_rules import GERMAN_BOARD, SPANISH_BOARD, STANDARD_BOARD, YARD, Board, Color
from ludo_rules._drawing import Canvas
from ludo_rules._internal import MAX_TOKENS, quote, whole

Piece: TypeAlias = tuple[Color, int]  # A colour, and the index of one of its tokens.
Journey: TypeAlias = ludo.Moved | ludo.Placed | ludo.Captured | ludo.Withdrawn

CORNERS: Final = (-1 - 1j, 1 - 1j, 1 + 1j, -1 + 1j)

_SLOTS: Final = (-1 - 1j, 1 - 1j, -1 + 1j, 1 + 1j)  # In reading order, however the board is turned.
_SLOTS_IN_A_ROW: Final = (-1.5, -0.5, 0.5, 1.5)  # They leave a round yard's width to its name.
_PRINTED_ON_REDS_START: Final = 39
_SIDES: Final = 20  # Of a circle.
_RING_HUB: Final = 2.6
_RING_YARD: Final = 2.25
_RING_STEP: Final = 1.12


@frozen
class Tile:
    """What is printed on one part of the board."""

    kind: Literal["track", "start", "column", "home", "yard", "slot", "middle"]
    """A ``"slot"`` is where a token waits in a yard. The ``"middle"`` lies between the homes."""
    color: Color | None = None
    """Whose it is. The track and the middle are nobody's."""
    square: int | None = None
    """The square of a track or start cell."""
    safe: bool = False
    """Whether it is one of the ruleset's safe squares."""
    number: int | None = field(default=None, repr=False)
    """The number that is printed on it. Only the squares of Parchís have one, from 1 to 68."""


class Shape(NamedTuple):
    """A convex part of the board."""

    middle: complex
    """Where a token stands."""
    corners: tuple[complex, ...]
    """Clockwise."""
    across: complex = 1
    """From one side of a cell to the other, as a token walks between them."""

    def moved(self, turn: complex = 1, shift: complex = 0) -> "Shape":
        """Return this shape turned and scaled about the origin, and then shifted."""
        middle, *corners = (_tidy(point * turn + shift) for point in (self.middle, *self.corners))
        return Shape(middle, tuple(corners), _tidy(self.across * turn))

    def mirrored(self) -> "Shape":
        """Return this shape with left and right exchanged."""
        points = (self.middle, self.across, *reversed(self.corners))
        middle, across, *corners = (-point.conjugate() for point in points)
        return Shape(middle, tuple(corners), across)

    def holds(self, point: complex) -> bool:
        """Tell whether a point is inside, or on the edge."""
        edges = zip(self.corners, (*self.corners[1:], self.corners[0]), strict=True)
        return all(((point - start) / (end - start)).imag >= 0 for start, end in edges)


class Plan:
    """Every part of a board, measured from its top left, with one seat at the bottom.

    A cell is *unit* long. Parchís goes anticlockwise, and its cells are two tokens wide unless it
    is to be ruled as a grid.
    """

    def __init__(self, board: Board, viewer: Color, unit: int = 1, is_ruled: bool = False) -> None:
        is_spanish, is_german = board == SPANISH_BOARD, board == GERMAN_BOARD
        has_arms = is_spanish or evolve(board, arms=STANDARD_BOARD.arms) == STANDARD_BOARD
        lane = 2 if is_spanish and not is_ruled else 1
        share = _arm(board, lane) if has_arms or is_german else _ring(board)
        turns = [rect(unit, tau * (seat - viewer.seat) / board.arms) for seat in range(board.arms)]
        edge = Shape(0, tuple(corner * turn for turn in turns for corner in share.outline))
        xs, ys = [c.real for c in edge.corners], [c.imag for c in edge.corners]
        shift = -complex(min(xs), min(ys))

        def for_every_seat(*shapes: Shape) -> list[Shape]:
            turned = (shape.moved(turn) for turn in turns for shape in shapes)
            return [(s.mirrored() if is_spanish else s).moved(shift=shift) for s in turned]

        self.board, self.has_round_cells = board, not has_arms
        self.is_cross = is_german or (has_arms and board.arms == 4)  # Its yards are square.
        self.size, self.edge = _tidy(complex(max(xs), max(ys)) + shift), edge.moved(shift=shift)
        self.cells = for_every_seat(*share.track) + for_every_seat(*share.column)  # By Board.cell.
        tip = complex(tan(pi / board.arms), 1) * share.hub
        home = Shape((share.hub - 0.5) * 1j, (0, tip, -tip.conjugate()))  # A slice of the hub.
        self.homes = for_every_seat(home) if board.shared_home else []
        self.yards = for_every_seat(share.yard)
        self.yard_radius = share.yard_radius * unit  # Of the largest circle that fits in a yard.
        spread = share.yard_radius * (0.44 if is_german else 0.5)
        spots = [spot * spread for spot in _SLOTS] if self.is_cross else _SLOTS_IN_A_ROW
        slots = [(_square if has_arms else _circle)(spot) for spot in spots]
        self.slots = [[slot.moved(unit, yard.middle) for slot in slots] for yard in self.yards]

    def shape(self, color: Color, position: int, token: int = 0) -> Shape:
        """Return the part on which a token stands."""
        if whole(token, 0, MAX_TOKENS - 1) is None:
            fault = f"{quote(token)} is not a token: they run from 0 to {MAX_TOKENS - 1}"
            raise ludo.InvalidStateError(fault)
        if (cell := self.board.cell(color, position)) is not None:
            return self.cells[cell]
        return self.slots[color.seat][token] if position == YARD else self.homes[color.seat]

    def point(self, color: Color, position: int, token: int = 0) -> complex:
        """Return the middle of that part."""
        return self.shape(color, position, token).middle

    def path(self, event: Journey) -> list[complex]:
        """Return the point that an event's token leaves, then each that it goes to."""
        end = event.target if isinstance(event, ludo.Placed) else YARD
        way = event.path if isinstance(event, ludo.Moved) else (end,)
        return [self.point(event.player, at, event.token) for at in (event.source, *way)]

    def stacks(self, tokens: Mapping[Color, Sequence[int]]) -> dict[Shape, tuple[Piece, ...]]:
        """Return the tokens on each part that has any."""
        stacks: dict[Shape, tuple[Piece, ...]] = {}
        for color, positions in tokens.items():
            for token, position in enumerate(positions):
                shape = self.shape(color, position, token)
                stacks[shape] = (*stacks.get(shape, ()), (color, token))
        return stacks

    def cover(self, on: Canvas, cell: Shape, margin: float, **look: Any) -> None:
        """Draw the outline of a cell, *margin* inside its edges. A home is covered as a cell is."""
        if self.has_round_cells:
            on.disc(cell.middle, abs(cell.across) / 2 - margin - 1, **look)
        else:
            square = [cell.middle + corner * cell.across / 2 for corner in CORNERS]
            on.rounded(square if cell in self.homes else cell.corners, 6, margin, **look)

    def number(self, square: int) -> int | None:
        """Return the number that is printed on a square, if one is."""
        number = (square + _PRINTED_ON_REDS_START - 1) % self.board.track_length + 1
        return number if self.board == SPANISH_BOARD else None

    def tiles(self, rules: ludo.Ruleset | None = None) -> Iterator[tuple[Shape, Tile]]:
        """Yield every part with what is printed on it, in painting order."""
        board, safe = self.board, rules.safe_squares if rules else ()
        starts = {board.square(color, 0): color for color in board.colors}
        for color in board.colors:
            yield self.yards[color.seat], Tile("yard", color)
            yield from ((slot, Tile("slot", color)) for slot in self.slots[color.seat])
        for square, shape in enumerate(self.cells[: board.track_length]):
            owner, number = starts.get(square), self.number(square)
            yield shape, Tile("start" if owner else "track", owner, square, square in safe, number)
        for color in board.colors:
            for position in range(board.entry + 1, board.home + 1):
                is_home = board.cell(color, position) is None
                yield self.shape(color, position), Tile("home" if is_home else "column", color)

    def ruled_cell(self, point: complex) -> tuple[int, int]:
        """Return the row and column under a point. One on a line goes to the outer cell."""
        middle = self.size.real / 2
        row, column = (int(at + copysign(0.25, at - middle)) for at in (point.imag, point.real))
        return row, column

    def ruled(self, rules: ludo.Ruleset) -> dict[tuple[int, int], Tile]:
        """Return what is printed on every cell of a cross of square cells, row by row."""
        span = range(round(self.size.real))
        cells = dict.fromkeys(product(span, span), Tile("middle"))
        for shape, tile in self.tiles(rules):
            if tile.kind == "yard":
                half, middle = self.yard_radius, (shape.middle.imag, shape.middle.real)
                rows, columns = (range(round(at - half), round(at + half)) for at in middle)
                cells |= dict.fromkeys(product(rows, columns), tile)
            else:
                cells[self.ruled_cell(shape.middle)] = tile
        return cells


plan_of: Final = lru_cache(maxsize=64)(Plan)


class _Share(NamedTuple):
    track: list[Shape]  # From this seat's start up to the next one's.
    column: list[Shape]
    hub: float  # How far the homes reach from the middle.
    yard: Shape
    yard_radius: float
    outline: list[complex]  # The corners of the board's edge that lie in this share.


def _arm(board: Board, lane: int) -> _Share:
    """Lay out an arm of three lanes: a cross, a pentagon and a hexagon differ only in angle."""
    slope, turn, half = tan(pi / board.arms), rect(1, tau / board.arms), 1.5 * lane
    crotch, length = half / slope, board.column_length + 1
    shared = int(board == GERMAN_BOARD)  # There, two arms have their innermost cell in common.
    hub = crotch - (lane - 1) - shared

    def cell(side: int, row: int) -> Shape:
        middle = complex(side * lane, hub + row + 0.5)
        if board == GERMAN_BOARD:
            return _circle(middle)
        corners = [middle + complex(c.real * lane, c.imag) / 2 for c in CORNERS]
        if lane == 1 or side == 0 or row > 0:
            return Shape(middle, tuple(corners), lane * (-side or 1))
        # Wide lanes overlap where two arms meet, so these cells are cut along the diagonal.
        corners[side > 0] -= side
        return Shape(middle - side / 4, tuple(corners), -1.5 * side)

    left, centre, right = ([cell(side, row) for row in range(length)] for side in (-1, 0, 1))
    lap = [*reversed(left), *(shape.moved(turn) for shape in (*right[shared:], centre[-1]))]
    start = board.track_length - board.entry - 1
    track = [*lap[start:], *(shape.moved(turn) for shape in lap[:start])]

    rim = hub + length
    corner, depth, side = complex(-rim * slope, rim), rim - crotch, rim * slope - half
    radius = depth * side / (depth + side)
    kite = (complex(-half, crotch), complex(-half, rim), corner, complex(half, rim) * turn)
    yard = Shape(complex(-half - radius, rim - radius), kite)
    return _Share(track, centre[-2::-1], hub, yard, radius, [corner])


def _ring(board: Board) -> _Share:
    """Lay out any board: a ring of cells, and each column as a spoke."""
    step, depth, half_share = tau / board.track_length, board.column_length, pi / board.arms
    # A yard lies inside the ring, clear of the hub and of the spokes on either side.
    clearance = _RING_YARD + 0.7
    nearest_yard = max(clearance / sin(half_share), _RING_HUB / cos(half_share) + _RING_YARD + 0.2)
    radius = max(_RING_STEP / step, _RING_HUB + depth * _RING_STEP + 0.5, nearest_yard + clearance)
    yard = _circle(1j * rect(radius - clearance, half_share), _RING_YARD)

    start = board.track_length - board.entry  # In steps from the entry, which is at the bottom.
    track = [_circle(1j * rect(radius, (start + n) * step)) for n in range(board.arm_length)]
    gap = (radius - _RING_HUB - 0.5) / depth
    column = [_circle(1j * (radius - gap * n)) for n in range(1, depth + 1)]
    outline = [1j * rect(radius + 0.8, half_share * n / 8) for n in range(16)]
    return _Share(track, column, _RING_HUB, yard, _RING_YARD, outline)


def _square(middle: complex) -> Shape:
    return Shape(middle, tuple(middle + corner / 2 for corner in CORNERS))


def _circle(middle: complex, radius: float = 0.5) -> Shape:
    return Shape(middle, tuple(middle + rect(radius, tau * n / _SIDES) for n in range(_SIDES)))


def _tidy(point: complex) -> complex:
    # Sines differ in their last digit between machines, and a quarter turn should be exact.
    return complex(round(point.real, 4) + 0, round(point.imag, 4) + 0)
