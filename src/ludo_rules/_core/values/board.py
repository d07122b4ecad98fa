"""The shape of a board, and the way round it.

A *position* is how far one token has come, counted from its own start. A *square* is one of the
track's cells, counted from red's start. A *cell* is a square, or a place in a column.
"""

from collections.abc import Callable, Iterator
from typing import Final, TypeAlias

import attrs
from attrs import frozen

from ..errors import InvalidRulesetError, InvalidStateError, refuse
from ..inputs import quote, whole
from .colors import COLORS, Color, checked_color, color_named
from .options import as_call, changes, naming_unknown_options, rebuilding, switch_faults

Path: TypeAlias = tuple[int, ...]  # The positions that a token steps on.

YARD: Final = -1
START: Final = 0

_STANDARD_ARM: Final = 13
_STAR: Final = 8  # How far a star lies beyond a start, on an arm of the standard length.
_SIZES: Final = {"arms": (4, len(COLORS)), "arm_length": (7, 20), "column_length": (1, 8)}


@naming_unknown_options
@frozen(kw_only=True, cache_hash=True, repr=False)
class Board:
    """The shape of a board. The defaults are `STANDARD_BOARD`.

    >>> SIX_ARMS.track_length, SIX_ARMS.home, SIX_ARMS.square("purple", 20)
    (78, 82, 7)
    """

    arms: int = 4
    """How many seats it has, from 4 to 6."""
    arm_length: int = _STANDARD_ARM
    """The squares from one start to the next, from 7 to 20."""
    full_lap: bool = False
    """A token walks every square. Otherwise it turns in before the square behind its start."""
    column_length: int = 5
    """The cells of a home column, from 1 to 8."""
    shared_home: bool = True
    """Home lies beyond the column and holds every token. Otherwise the column itself is home."""

    def __attrs_post_init__(self) -> None:
        refuse(InvalidRulesetError, (*self._size_faults(), *switch_faults(self)))
        for size in _SIZES:
            object.__setattr__(self, size, int(getattr(self, size)))

    def _size_faults(self) -> Iterator[str]:
        for size, (low, high) in _SIZES.items():
            if whole(value := getattr(self, size), low, high) is None:
                yield f"{size} must be a whole number from {low} to {high}, not {quote(value)}"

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
        return self.track_length - (1 if self.full_lap else 2)

    @property
    def home(self) -> int:
        """The position at the end of a token's way."""
        return self.entry + self.column_length + self.shared_home

    @property
    def positions(self) -> range:
        """Every position that some ruleset may use on this board, from the yard up.

        Beyond `home` come the square behind the token's start, and the other seats' columns.
        """
        raids = (self.arms - 1) * self.column_length if self._allows_kicks_across else 0
        return range(YARD, self.home + 1 + (not self.full_lap) + raids)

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
        if self._is_on_track(position):
            return (self.arm_length * seat + self._steps_from_start(position)) % self.track_length
        if column := self._column(position):
            seats_on, depth = column
            owner = (seat + seats_on) % self.arms
            return self.track_length + owner * self.column_length + depth - 1
        return None

    def position(self, color: Color | str, cell: int) -> int | None:
        """Return the position of a token of *color* on a cell, or None if none can go there."""
        seat = checked_color(color, self.colors).seat
        number = whole(cell, 0, self.track_length + self.arms * self.column_length - 1)
        if number is None:
            raise InvalidStateError(f"{quote(cell)} is not a cell of this board")
        if number < self.track_length:
            return self._on_track(number - self.arm_length * seat)
        owner, cells_in = divmod(number - self.track_length, self.column_length)
        position = self._in_column((owner - seat) % self.arms, cells_in + 1)
        return position if owner == seat or self._allows_kicks_across else None

    def steps_to_go(self, position: int) -> int:
        """Return how far a token is from `home`. Leaving the yard is one step."""
        position = self._checked(position)
        if position > self.home and (column := self._column(position)):
            seats_on, depth = column
            return depth + self.home - self._entry_of(seats_on)
        return self.home - self._steps_from_start(position)

    def is_home(self, position: int) -> bool:
        """Tell whether a token counts as home. Without a shared home, all of its column does."""
        first = self.home if self.shared_home else self.entry + 1
        return first <= self._checked(position) <= self.home

    # The rest is how positions are numbered. A column is named by how many seats on it lies.

    @property
    def _behind_start(self) -> int:
        return self.home + 1

    @property
    def _allows_kicks_across(self) -> bool:
        # Only the standard arm is drawn with a column between two rows of squares.
        return all(getattr(self, a.name) == a.default for a in attrs.fields(Board)[1:])

    def _is_on_track(self, position: int) -> bool:
        return START <= position <= self.entry or position == self._behind_start

    def _steps_from_start(self, position: int) -> int:
        return -1 if position == self._behind_start else position

    def _on_track(self, steps_from_start: int) -> int:
        position = steps_from_start % self.track_length
        return position if position <= self.entry else self._behind_start

    def _entry_of(self, seats_on: int) -> int:
        return (self.entry + self.arm_length * seats_on) % self.track_length

    def _in_column(self, seats_on: int, depth: int) -> int:
        if seats_on == 0:
            return self.entry + depth
        return self._behind_start + (seats_on - 1) * self.column_length + depth

    def _column(self, position: int) -> tuple[int, int] | None:
        """Return the column and the depth of a position, if it has them."""
        if self.entry < position <= self.entry + self.column_length:
            return 0, position - self.entry
        if position > self._behind_start:
            columns, cells = divmod(position - self._behind_start - 1, self.column_length)
            return columns + 1, cells + 1
        return None

    def _checked(self, position: object) -> int:
        checked = whole(position, YARD, self.home)
        if checked is None and (checked := whole(position, YARD, self.positions[-1])) is None:
            raise InvalidStateError(not_a_position(position, self.home, self.positions[-1]))
        return checked

    def __repr__(self) -> str:
        return _NAMES.get(self) or as_call("Board", changes(self))

    def __reduce__(self) -> tuple[Callable[[], "Board"], tuple[()]]:
        return rebuilding(self)


def not_a_position(value: object, home: int, last: int) -> str:
    """Say that *value* is not a position."""
    beyond = f", and on to {last} off the usual way" if last > home else ""
    return f"{quote(value)} is not a position: they run from {YARD} (yard) to {home} (home){beyond}"


STANDARD_BOARD: Final = Board()
FIVE_ARMS: Final = Board(arms=5)
SIX_ARMS: Final = Board(arms=6)
GERMAN_BOARD: Final = Board(arm_length=10, full_lap=True, column_length=4, shared_home=False)
_NAMES: Final = {
    STANDARD_BOARD: "STANDARD_BOARD",
    FIVE_ARMS: "FIVE_ARMS",
    SIX_ARMS: "SIX_ARMS",
    GERMAN_BOARD: "GERMAN_BOARD",
}

HOME: Final = STANDARD_BOARD.home
START_SQUARES: Final = STANDARD_BOARD.start_squares
STAR_SQUARES: Final = STANDARD_BOARD.star_squares


def square(color: Color | str, position: int) -> int | None:
    """Return a token's square on the standard board, or None in the yard, the column or home.

    It takes the positions from `YARD` to `HOME`. `Board.square` knows every other too.

    >>> square("green", 0), square("blue", 20), square("red", YARD)
    (13, 7, None)
    """
    if color_named(color) not in STANDARD_BOARD.colors:
        raise InvalidStateError(
            f"{quote(color)} is not a colour: choose red, green, yellow or blue"
        )
    if whole(position, YARD, HOME) is None:
        raise InvalidStateError(not_a_position(position, HOME, HOME))
    return STANDARD_BOARD.square(color, position)
