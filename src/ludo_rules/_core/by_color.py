"""Mappings by colour, typed so that a plain name is a key for a type checker too."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, TypeVar, cast, overload

from .board import Color

V = TypeVar("V")
T = TypeVar("T")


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
