"""Strict readers of parsed JSON. Each takes one value, and returns it checked or says why not.

A reader of a larger value puts the field's name before the complaint of a smaller one, so an
error reads like a path: ``tokens: red: 99 is not a position``.
"""

from collections.abc import Callable, Collection, Mapping
from typing import Any, Final, TypeAlias, TypeVar

from ludo_rules import Color, FormatError, LudoError
from ludo_rules._internal import checked_color, did_you_mean, listed, quote, whole

T = TypeVar("T")
Reader: TypeAlias = Callable[[Any], T]

NEWEST_FORMAT: Final = 2
MAX_ITEMS: Final = 256
_TOO_LONG: Final = 10**4300  # Python writes no number of more digits.


def within(place: str, read: Reader[T], value: object) -> T:
    """Read *value*, and turn any complaint into a `FormatError` that begins with *place*."""
    try:
        return read(value)
    except LudoError as error:
        raise FormatError(f"{place}: {error}") from None


def document(kind: str, fields: Mapping[str, Any], *, is_new: bool = False) -> dict[str, Any]:
    """Return a document. It is format 1, which 0.1.0 reads, unless it or a part of it is new."""
    parts = [part for v in fields.values() for part in (v if isinstance(v, list) else [v])]
    is_new = is_new or any(isinstance(part, dict) and part.get("format") == 2 for part in parts)
    return {"format": 2 if is_new else 1, "kind": kind, **fields}


def nested(inner: dict[str, Any]) -> dict[str, Any]:
    """Return a document as it stands inside another, where format 1 goes without saying."""
    return {key: value for key, value in inner.items() if (key, value) != ("format", 1)}


def format_of(data: object) -> int:
    """Return the format of an object, or refuse one that this release cannot read."""
    return within("format", _known_format, _members(data).get("format", 1))


def read_kind(data: object, kinds: Collection[str]) -> str:
    """Return which of *kinds* an object is. Where there is only one, it need not say."""
    members = _members(data)
    # The version comes first, since it explains whatever else looks wrong.
    format_of(members)
    if "kind" in members:
        return within("kind", one_of(kinds), members["kind"])
    if len(kinds) > 1:
        raise FormatError(f"'kind' is missing: expected {_choices(kinds)}")
    return next(iter(kinds))


def read_fields(
    data: Any, readers: Mapping[str, Reader[Any]], optional: Collection[str] = ()
) -> dict[str, Any]:
    """Return the fields of an object that `read_kind` has passed, each read by its reader."""
    for key in data:
        if key not in readers and key not in ("format", "kind"):
            hint = did_you_mean(key, readers) if isinstance(key, str) else ""
            raise FormatError(f"unknown key {quote(key)}{hint}")
    for key in readers:
        if key not in data and key not in optional:
            raise FormatError(f"{key!r} is missing")
    return {key: within(key, read, data[key]) for key, read in readers.items() if key in data}


def _members(value: object) -> Mapping[Any, object]:
    if not isinstance(value, Mapping):
        raise FormatError(f"expected a JSON object, not {quote(value)}")
    return value


def _known_format(value: object) -> int:
    if (version := number(1)(value)) > NEWEST_FORMAT:
        raise FormatError(
            f"{quote(version)} is newer than this release reads ({NEWEST_FORMAT}): "
            "upgrade ludo-rules"
        )
    return version


def _choices(words: Collection[str]) -> str:
    return listed(map(repr, words), "or")


def one_of(words: Collection[str]) -> Reader[str]:
    """Return a reader of one of *words*."""

    def read(value: object) -> str:
        if not (isinstance(value, str) and value in words):
            raise FormatError(f"expected {_choices(words)}, not {quote(value)}")
        return value

    return read


def list_of(item: Reader[T], limit: int = MAX_ITEMS) -> Reader[tuple[T, ...]]:
    """Return a reader of a list of at most *limit* items."""

    def read(value: object) -> tuple[T, ...]:
        if not isinstance(value, list | tuple):
            raise FormatError(f"expected a list, not {quote(value)}")
        if len(value) > limit:
            raise FormatError(f"too long: {len(value):,} items, and the limit is {limit:,}")
        return tuple(map(item, value))

    return read


def by_color(item: Reader[T]) -> Reader[dict[Color, T]]:
    """Return a reader of an object whose keys are colours."""
    return lambda data: {
        color(key): within(color(key), item, value) for key, value in _members(data).items()
    }


def nullable(item: Reader[T]) -> Reader[T | None]:
    """Return a reader that takes null too."""
    return lambda value: None if value is None else item(value)


def number(low: int) -> Reader[int]:
    """Return a reader of a whole number, *low* or more."""

    def read(value: object) -> int:
        if (checked := whole(value, low, _TOO_LONG - 1)) is None:
            raise FormatError(f"expected a whole number from {low} up, not {quote(value)}")
        return checked

    return read


def color(value: object) -> Color:
    """Read a colour of any board."""
    return Color(value) if isinstance(value, str) else checked_color(value, tuple(Color))


def unchecked(value: object) -> object:
    """Pass on a value that the constructor which gets it will check."""
    return value
