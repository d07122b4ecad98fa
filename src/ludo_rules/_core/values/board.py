"""The shape of a board, and the way round it.

A *position* is how far one token has come, counted from its own start. A *square* is one of the
track's cells, counted from red's start. A *cell* is a square, or a place in a column.
"""

from functools import lru_cache
from typing import Final, TypeAlias

from attrs import frozen

from ..colors import COLORS, Color, checked_color
from ..errors import InvalidRulesetError, InvalidStateError, refuse
from ..inputs import quote, whole
from .declaring import as_call, declared, number, of_options, settle

Path: TypeAlias = tuple[int, ...]  # The positions that a token steps on.
Place: TypeAlias = tuple[int, int]  # A seat, and a position as that seat counts it.

YARD: Final = -1
START: Final = 0

_STANDARD_ARM: Final = 13
_STAR: Final = 8  # How far a star lies beyond a start, on an arm of the standard length.


@of_options
@frozen(kw_only=True, cache_hash=True, repr=False)
class Board:
    """The shape of a board. The defaults are `STANDARD_BOARD`.

    >>> SIX_ARMS.track_length, SIX_ARMS.home, SIX_ARMS.square("purple", 20)
    (78, 82, 7)
    """

    arms: int = number(4, 4, len(COLORS))
    """How many seats it has, from 4 to 6."""
    arm_length: int = number(_STANDARD_ARM, 7, 20)
    """The squares from one start to the next, from 7 to 20."""
    full_lap: bool = False
    """A token walks every square. Otherwise it turns in before the square behind its start."""
    column_length: int = number(5, 1, 8)
    """The cells of a home column, from 1 to 8."""
    shared_home: bool = True
    """Home lies beyond the column and holds every token. Otherwise the column itself is home."""
    early_turn: int = number(0, 0, 3)
    """How many squares sooner a token turns into its column, from 0 to 3."""

    def __attrs_post_init__(self) -> None:
        refuse(InvalidRulesetError, settle(self))
        if self.early_turn and self.full_lap:
            raise InvalidRulesetError("early_turn cannot go with full_lap")

    @property
    def colors(self) -> tuple[Color, ...]:
        """The colour of each seat, clockwise from red."""
        return COLORS[: self.arms]

    @property
    def track_length(self) -> int:
        """How many squares the track has."""
        return self.arms * self.arm_length

    @property
    def entry(self) -> int:
        """The last position on the track, from which a token turns into its column."""
        return self.track_length - (1 if self.full_lap else 2) - self.early_turn

    @property
    def home(self) -> int:
        """The position at the end of a token's way."""
        return self.entry + self.column_length + self.shared_home

    @property
    def positions(self) -> range:
        """Every position that some ruleset may use on this board, from the yard up.

        Beyond `home` come the square behind the token's start, and the other seats' columns.
        """
        raids = (self.arms - 1) * self.column_length if allows_kicks_across(self) else 0
        return range(YARD, self.home + 1 + (not (self.full_lap or self.early_turn)) + raids)

    @property
    def start_squares(self) -> frozenset[int]:
        """The squares on which tokens enter."""
        return frozenset(range(0, self.track_length, self.arm_length))

    @property
    def star_squares(self) -> frozenset[int]:
        """The squares that have a star. Only arms of the standard length have one."""
        starts = self.start_squares if self.arm_length == _STANDARD_ARM else ()
        return frozenset(start + _STAR for start in starts)

    def square(self, color: Color | str, position: int) -> int | None:
        """Return the square of a token, or None if it is not on the track."""
        cell = self.cell(color, position)
        return cell if cell is not None and cell < self.track_length else None

    def cell(self, color: Color | str, position: int) -> int | None:
        """Return the cell of a token, or None in the yard or a shared home.

        Tokens meet where their cells are equal. The squares are numbered first, then red's
        column from its entry inwards, then each other column in seat order.

        >>> STANDARD_BOARD.cell("green", 51), STANDARD_BOARD.cell("red", 58)
        (57, 57)
        """
        seat, position = checked_color(color, self.colors).seat, self._checked(position)
        if is_on_track(self, position):
            return (self.arm_length * seat + steps_from_start(self, position)) % self.track_length
        if column := column_of(self, position):
            seats_on, depth = column
            owner = (seat + seats_on) % self.arms
            return self.track_length + owner * self.column_length + depth - 1
        return None

    def position(self, color: Color | str, cell: int) -> int | None:
        """Return the position of a token of *color* on a cell, or None if none can go there."""
        seat = checked_color(color, self.colors).seat
        index = whole(cell, 0, self.track_length + self.arms * self.column_length - 1)
        if index is None:
            raise InvalidStateError(f"{quote(cell)} is not a cell of this board")
        if index < self.track_length:
            position = on_track(self, index - self.arm_length * seat)
            return position if position in self.positions else None
        owner, cells_in = divmod(index - self.track_length, self.column_length)
        position = in_column(self, (owner - seat) % self.arms, cells_in + 1)
        return position if owner == seat or allows_kicks_across(self) else None

    def steps_to_go(self, position: int) -> int:
        """Return how far a token is from `home`. Leaving the yard is one step."""
        position = self._checked(position)
        if position > self.home and (column := column_of(self, position)):
            seats_on, depth = column
            return depth + self.home - entry_of(self, seats_on)
        return self.home - steps_from_start(self, position)

    def is_home(self, position: int) -> bool:
        """Tell whether a token counts as home. Without a shared home, all of its column does."""
        return self._checked(position) in homes(self)

    def _checked(self, position: object) -> int:
        checked = whole(position, YARD, self.home)
        if checked is None and (checked := whole(position, YARD, self.positions[-1])) is None:
            raise InvalidStateError(not_a_position(position, self.home, self.positions[-1]))
        return checked

    def __repr__(self) -> str:
        return _NAMES.get(self) or as_call(self)


def not_a_position(value: object, home: int, last: int) -> str:
    """Say that *value* is not a position."""
    beyond = f", and on to {last} off the usual way" if last > home else ""
    return f"{quote(value)} is not a position: they run from {YARD} (yard) to {home} (home){beyond}"


STANDARD_BOARD: Final = Board()
FIVE_ARMS: Final = Board(arms=5)
SIX_ARMS: Final = Board(arms=6)
GERMAN_BOARD: Final = Board(arm_length=10, full_lap=True, column_length=4, shared_home=False)
SPANISH_BOARD: Final = Board(arm_length=17, column_length=7, early_turn=3)
_NAMES: Final = {
    STANDARD_BOARD: "STANDARD_BOARD",
    FIVE_ARMS: "FIVE_ARMS",
    SIX_ARMS: "SIX_ARMS",
    GERMAN_BOARD: "GERMAN_BOARD",
    SPANISH_BOARD: "SPANISH_BOARD",
}
BOARD_OPTIONS: Final = declared(Board)

HOME: Final = STANDARD_BOARD.home
START_SQUARES: Final = STANDARD_BOARD.start_squares
STAR_SQUARES: Final = STANDARD_BOARD.star_squares


# How positions are numbered, for positions that are known to be right.
# A column is named by how many seats on it lies.


def behind_start(board: Board) -> int:
    """Return the position of the square that a token steps on only when it laps."""
    return board.home + 1


def is_on_track(board: Board, position: int) -> bool:
    """Tell whether a position is a square."""
    return START <= position <= board.entry or position == behind_start(board)


def steps_from_start(board: Board, position: int) -> int:
    """Return how far a position on the track lies beyond the start."""
    return -1 if position == behind_start(board) else position


def on_track(board: Board, steps: int) -> int:
    """Return the position that lies so many squares beyond the start."""
    position = steps % board.track_length
    return position if position <= board.entry else behind_start(board)


def entry_of(board: Board, seats_on: int) -> int:
    """Return the position from which a column is entered."""
    return (board.entry + board.arm_length * seats_on) % board.track_length


def in_column(board: Board, seats_on: int, depth: int) -> int:
    """Return the position at a depth of a column."""
    if seats_on == 0:
        return board.entry + depth
    return behind_start(board) + (seats_on - 1) * board.column_length + depth


def column_of(board: Board, position: int) -> tuple[int, int] | None:
    """Return the column and the depth of a position, if it has them."""
    if 0 < position - board.entry <= board.column_length:
        return 0, position - board.entry
    if position > behind_start(board):
        columns, cells = divmod(position - behind_start(board) - 1, board.column_length)
        return columns + 1, cells + 1
    return None


def allows_kicks_across(board: Board) -> bool:
    """Tell whether each column lies between two rows of squares, as on the standard board."""
    return board in (STANDARD_BOARD, FIVE_ARMS, SIX_ARMS)


# These are asked on many rolls, and there are few answers.
cell_of: Final = lru_cache(maxsize=8192)(Board.cell)


@lru_cache(maxsize=256)
def homes(board: Board) -> range:
    """Return the positions that count as home."""
    return range(board.home if board.shared_home else board.entry + 1, board.home + 1)


@lru_cache(maxsize=8192)
def meetings(board: Board, color: Color, position: int) -> tuple[Place, ...]:
    """Return where each other colour's token would stand, to share a cell with this one."""
    if (cell := board.cell(color, position)) is None:
        return ()
    places = ((other.seat, board.position(other, cell)) for other in board.colors)
    return tuple((seat, at) for seat, at in places if seat != color.seat and at is not None)
