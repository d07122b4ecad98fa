"""The players' colours, and mappings by colour."""

from collections.abc import Iterable, Mapping
from enum import StrEnum
from typing import TYPE_CHECKING, Final, NoReturn, TypeVar, cast, overload

from .errors import InvalidStateError
from .inputs import listed, quote

V = TypeVar("V")
T = TypeVar("T")


class Color(StrEnum):
    """A player, named by the colour of their tokens.

    A colour is its name, so you can pass a plain string wherever a colour is expected.
    `Board.colors` gives the colours that a board has seats for.

    >>> Color.GREEN == "green", Color.GREEN.seat
    (True, 1)
    """

    # A slot, because the engine reads the seat several times a roll and a property is slow.
    __slots__ = ("seat",)

    RED = "red"
    GREEN = "green"
    YELLOW = "yellow"
    BLUE = "blue"
    ORANGE = "orange"
    PURPLE = "purple"

    seat: int
    """The place at the table, clockwise from red's 0."""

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
        raise InvalidStateError(not_a_color(value, cls))


COLORS: Final = tuple(Color)  # By seat.
_BY_NAME: Final = {color.value: color for color in COLORS}


def color_named(name: object) -> Color | None:
    """Return the colour called *name*, or None if there is none."""
    return _BY_NAME.get(name) if isinstance(name, str) else None


def as_player(player: Color | str) -> Color:
    """Turn a name into its colour, and leave anything else for the engine to refuse."""
    return player if type(player) is Color else color_named(player) or cast("Color", player)


def checked_color(name: object, choices: tuple[Color, ...] = COLORS) -> Color:
    """Return the one of *choices* called *name*, or raise `InvalidStateError`."""
    color = color_named(name)
    if color is None or color not in choices:
        raise InvalidStateError(not_a_color(name, choices))
    return color


def not_a_color(value: object, choices: Iterable[Color]) -> str:
    """Say that *value* is none of *choices*."""
    where = " of this board" if color_named(value) else ""
    return f"{quote(value)} is not a colour{where}: choose {listed(choices, 'or')}"


def partner(color: Color) -> Color:
    """Return the colour that sits opposite in a team game, which always has four seats."""
    return COLORS[(color.seat + 2) % 4]


class ByColor(Mapping[Color, V]):
    """A mapping whose keys come out as colours, and may go in as names."""

    __slots__ = ()

    if TYPE_CHECKING:

        def __getitem__(self, color: Color | str, /) -> V: ...

        @overload
        def get(self, color: Color | str, /) -> V | None: ...
        @overload
        def get(self, color: Color | str, /, default: V | T) -> V | T: ...
        def get(self, color: Color | str, /, default: object = None) -> object: ...


def typed_by_color(values: dict[Color, V]) -> ByColor[V]:
    """Return the dict itself. A colour is its name, so only the type needs widening."""
    return cast("ByColor[V]", values)
