"""How each kind of board is laid out.

Only the nearest seat's share is written out, round the middle of the board. The other seats
have the same share, turned.
"""

from cmath import rect
from functools import lru_cache
from math import cos, pi, sin, tan, tau
from typing import Final, NamedTuple

from attrs import evolve, frozen

from ludo_rules import GERMAN_BOARD, STANDARD_BOARD, Board

from .shapes import Shape, circle, square

_SLOTS: Final = (-1 - 1j, 1 - 1j, -1 + 1j, 1 + 1j)  # In reading order, however the board is turned.
_HALF_ARM: Final = 1.5  # An arm is three cells wide.
_RING_HUB: Final = 2.6
_RING_YARD: Final = 2.25
_RING_STEP: Final = 1.12


class _Share(NamedTuple):
    track: list[Shape]  # From this seat's start up to the next one's.
    column: list[Shape]
    home: Shape | None
    yard: Shape
    yard_radius: float
    outline: list[complex]  # The corners of the board's edge that lie in this share.


@frozen
class Plan:
    """Every part of a board, measured from its top left. What a seat has is in seat order."""

    size: complex
    edge: Shape
    cells: tuple[Shape, ...]
    """Numbered as by `Board.cell`."""
    homes: tuple[Shape, ...]
    """Empty without a shared home."""
    yards: tuple[Shape, ...]
    slots: tuple[tuple[Shape, ...], ...]
    yard_radius: float
    """Of the largest circle that fits in a yard."""
    is_cross: bool
    """It has four arms and square yards, so it can be ruled into rows and columns."""
    has_round_cells: bool


@lru_cache(maxsize=64)
def plan_of(board: Board, nearest: int) -> Plan:
    """Lay a board out with one seat at the bottom."""
    has_arms = evolve(board, arms=STANDARD_BOARD.arms) == STANDARD_BOARD
    share = _arm(board) if has_arms else _german_arm() if board == GERMAN_BOARD else _ring(board)
    turns = [rect(1, tau * (seat - nearest) / board.arms) for seat in range(board.arms)]
    edge = Shape(0, tuple(corner * turn for turn in turns for corner in share.outline))
    xs, ys = [c.real for c in edge.corners], [c.imag for c in edge.corners]
    shift = -complex(min(xs), min(ys))

    def for_every_seat(*shapes: Shape) -> tuple[Shape, ...]:
        return tuple(shape.moved(turn, shift) for turn in turns for shape in shapes)

    yards = for_every_seat(share.yard)
    is_cross = board in (STANDARD_BOARD, GERMAN_BOARD)
    # A square yard has the die between its slots. A round one has no room, and the hub has.
    spread = {STANDARD_BOARD: 1.5, GERMAN_BOARD: 0.88}.get(board, 0.53)
    slot = square if has_arms else circle
    return Plan(
        size=complex(round(max(xs) - min(xs), 4), round(max(ys) - min(ys), 4)),
        edge=edge.moved(shift=shift),
        cells=for_every_seat(*share.track) + for_every_seat(*share.column),
        homes=for_every_seat(share.home) if share.home else (),
        yards=yards,
        slots=tuple(tuple(slot(s * spread).moved(shift=y.middle) for s in _SLOTS) for y in yards),
        yard_radius=share.yard_radius,
        is_cross=is_cross,
        has_round_cells=not has_arms,
    )


def _arm(board: Board) -> _Share:
    """Lay out the standard arm: the square, the pentagon and the hexagon differ only in angle."""
    slope, turn = tan(pi / board.arms), rect(1, tau / board.arms)
    hub, length = _HALF_ARM / slope, board.column_length + 1
    left, centre, right = (
        [square(complex(lane, hub + row + 0.5)) for row in range(length)] for lane in (-1, 0, 1)
    )
    inwards = left[-2::-1]
    round_the_next_arm = [cell.moved(turn) for cell in (*right, centre[-1], left[-1])]

    rim = hub + length
    corner = complex(-rim * slope, rim)
    side = rim * slope - _HALF_ARM
    radius = length * side / (length + side)
    kite = (
        complex(-_HALF_ARM, hub),
        complex(-_HALF_ARM, rim),
        corner,
        complex(_HALF_ARM, rim) * turn,
    )
    yard = Shape(complex(-_HALF_ARM - radius, rim - radius), kite)
    return _Share(
        inwards + round_the_next_arm, centre[-2::-1], _home(board, hub), yard, radius, [corner]
    )


def _german_arm() -> _Share:
    rim = GERMAN_BOARD.column_length + 1
    inwards = [complex(-1, row) for row in range(rim, 0, -1)]
    outwards = [complex(-column, 1) for column in range(2, rim + 1)]
    track = [circle(point) for point in (*inwards, *outwards, -rim)]
    column = [circle(row * 1j) for row in range(rim - 1, 0, -1)]
    corner, side = (rim + 0.5) * (-1 + 1j), rim - 1
    yard = square(corner - side / 2 * (-1 + 1j), side)
    return _Share(track, column, None, yard, side / 2, [corner])


def _ring(board: Board) -> _Share:
    """Lay out any board: a ring of cells, and each column as a spoke."""
    step, depth, half_share = tau / board.track_length, board.column_length, pi / board.arms
    # A yard lies inside the ring, clear of the hub and of the spokes on either side.
    clearance = _RING_YARD + 0.7
    nearest_yard = max(clearance / sin(half_share), _RING_HUB / cos(half_share) + _RING_YARD + 0.2)
    radius = max(_RING_STEP / step, _RING_HUB + depth * _RING_STEP + 0.5, nearest_yard + clearance)
    yard = circle(1j * rect(radius - clearance, half_share), _RING_YARD)

    start = board.track_length - board.entry  # In steps from the entry, which is at the bottom.
    track = [circle(1j * rect(radius, (start + n) * step)) for n in range(board.arm_length)]
    gap = (radius - _RING_HUB - 0.5) / depth
    column = [circle(1j * (radius - gap * n)) for n in range(1, depth + 1)]
    outline = [1j * rect(radius + 0.8, half_share * n / 8) for n in range(16)]
    home = _home(board, _RING_HUB) if board.shared_home else None
    return _Share(track, column, home, yard, _RING_YARD, outline)


def _home(board: Board, hub: float) -> Shape:
    """Return a seat's slice of the hub."""
    half = hub * tan(pi / board.arms)
    return Shape((hub - 0.5) * 1j, (0, complex(half, hub), complex(-half, hub)))
