"""The board: its colours, its squares, and the way round it.

A *square* is one of the 52 track cells, numbered from red's start. A *position* is how far
one token has come, counted from its own start.
"""

from enum import StrEnum
from typing import Final, NoReturn

from .errors import InvalidStateError
from .inputs import listed, quote, whole

TRACK_LENGTH: Final = 52
QUARTER: Final = 13

YARD: Final = -1
START: Final = 0
COLUMN: Final = 51  # The first position of the home column.
HOME: Final = 56

START_SQUARES: Final = frozenset(range(0, TRACK_LENGTH, QUARTER))
STAR_SQUARES: Final = frozenset(start + 8 for start in START_SQUARES)


class Color(StrEnum):
    """A player, named by the colour of their tokens.

    A colour is its name, so a plain string does as well wherever one goes in.

    >>> Color.GREEN == "green", Color.GREEN.seat
    (True, 1)
    """

    # A slot, because the engine reads the seat several times a roll and a property is slow.
    __slots__ = ("seat",)

    RED = "red"
    GREEN = "green"
    YELLOW = "yellow"
    BLUE = "blue"

    seat: int
    """The place at the table: 0-3, clockwise from red."""

    def __init__(self, name: str) -> None:
        str.__setattr__(self, "seat", len(type(self).__members__))

    def __setattr__(self, name: str, value: object) -> None:
        if name == "seat":
            raise AttributeError("a colour's seat cannot be changed")
        super().__setattr__(name, value)

    def __repr__(self) -> str:
        return repr(self.value)

    @classmethod
    def _missing_(cls, value: object) -> NoReturn:
        raise InvalidStateError(not_a_color(value))


COLORS: Final = tuple(Color)
_BY_NAME: Final = {color.value: color for color in COLORS}


def color_named(name: object) -> Color | None:
    """Return the colour called *name*, or None if there is none."""
    return _BY_NAME.get(name) if isinstance(name, str) else None


def checked_color(name: Color | str) -> Color:
    """Return the colour called *name*, or raise `InvalidStateError`, whatever *name* is."""
    color = color_named(name)
    if color is None:
        raise InvalidStateError(not_a_color(name))
    return color


def not_a_color(value: object) -> str:
    """Say that *value* is not a colour."""
    return f"{quote(value)} is not a colour: choose {listed(COLORS, 'or')}"


def not_a_position(value: object) -> str:
    """Say that *value* is not a position."""
    return f"{quote(value)} is not a position: they run from {YARD} (yard) to {HOME} (home)"


def partner(color: Color) -> Color:
    """Return the colour that sits opposite, which is on the same side in a team game."""
    return COLORS[(color.seat + 2) % 4]


def opponents(color: Color, *, teams: bool) -> tuple[Color, ...]:
    """Return the colours that *color* plays against, seated or not."""
    side = (color, partner(color)) if teams else (color,)
    return tuple(other for other in COLORS if other not in side)


def square(color: Color | str, position: int) -> int | None:
    """Return the track square of a token, or None in the yard, the home column or home.

    >>> square("green", 0), square("blue", 20), square("red", YARD)
    (13, 7, None)
    """
    seat = checked_color(color).seat
    steps = whole(position, YARD, HOME)
    if steps is None:
        raise InvalidStateError(not_a_position(position))
    return (QUARTER * seat + steps) % TRACK_LENGTH if START <= steps < COLUMN else None


def position_on(color: Color, track_square: int) -> int | None:
    """Return the position at which *color* stands on a square, or None if it never does."""
    position = (track_square - QUARTER * color.seat) % TRACK_LENGTH
    return position if position < COLUMN else None


def in_play(position: int) -> bool:
    """Tell whether a token is on the track or in its home column."""
    return YARD < position < HOME


def steps_to_go(position: int) -> int:
    """Return how far a token is from home. Leaving the yard is one step."""
    return HOME - position


def entry_rolls(*, one_to_start: bool) -> tuple[int, ...]:
    """Return the rolls that bring a token out of the yard."""
    return (1, 6) if one_to_start else (6,)


def path(source: int, roll: int, *, one_to_start: bool, bounce_back: bool) -> tuple[int, ...]:
    """Return the positions that a token steps on, or nothing if the roll cannot move it."""
    if source == YARD:
        return (START,) if roll in entry_rolls(one_to_start=one_to_start) else ()
    if source == HOME or (roll > steps_to_go(source) and not bounce_back):
        return ()
    return tuple(HOME - abs(HOME - step) for step in range(source + 1, source + roll + 1))
