"""Strict readers of parsed JSON. Each takes one value, and returns it checked or says why not.

A reader of a larger value puts the field's name before the complaint of a smaller one, so an
error reads like a path: ``tokens: red: 99 is not a position``.
"""

import re
from collections.abc import Callable, Collection, Mapping
from typing import Any, Final, NoReturn, TypeAlias, TypeVar

from ludo_rules import Color, FormatError, LudoError
from ludo_rules._internal import LARGEST_NUMBER, checked_color, did_you_mean, listed, quote, whole

T = TypeVar("T")
Reader: TypeAlias = Callable[[Any], T]
Readers: TypeAlias = Mapping[str, Reader[Any]]
Json: TypeAlias = str | bytes | Mapping[str, Any]

FORMAT: Final = 2  # Format 1 is a part of it, so one reader serves both.
MAX_ITEMS: Final = 256
_LONGEST_NUMBER: Final = 10**4300 - 1  # Python writes no number of more digits.


def document(kind: str, fields: Mapping[str, Any]) -> dict[str, Any]:
    """Return *fields* as a document of this *kind*."""
    return {"format": FORMAT, "kind": kind, **fields}


def read_document(
    kind: str, data: object, readers: Readers, optional: Collection[str] = ()
) -> dict[str, Any]:
    """Return the fields of a document of this *kind*."""
    read_kind(data, [kind])
    return read_fields(data, readers, optional)


def read_kind(data: object, kinds: Collection[str]) -> str:
    """Return which of *kinds* an object is. Where there is only one, it need not say."""
    members = members_of(data)
    # The version comes first, since it explains whatever else looks wrong.
    if (version := within("format", _version, members.get("format", 1))) > FORMAT:
        newer = f"{quote(version)} is newer than this release reads ({FORMAT})"
        raise FormatError(f"format: {newer}: upgrade ludo-rules")
    if "kind" in members:
        return within("kind", one_of(kinds), members["kind"])
    if len(kinds) > 1:
        raise FormatError(f"'kind' is missing: expected {listed(map(repr, kinds), 'or')}")
    return next(iter(kinds))


def read_fields(data: object, readers: Readers, optional: Collection[str] = ()) -> dict[str, Any]:
    """Return the fields of an object, each read by its reader. The rest is for `read_kind`."""
    given = members_of(data)
    for key in given:
        if key not in readers and key not in ("format", "kind"):
            hint = did_you_mean(key, readers) if isinstance(key, str) else ""
            raise FormatError(f"unknown key {quote(key)}{hint}")
    for key in readers:
        if key not in given and key not in optional:
            raise FormatError(f"{key!r} is missing")
    return {key: within(key, read, given[key]) for key, read in readers.items() if key in given}


def within(place: str, read: Reader[T], value: object) -> T:
    """Read *value*, and turn any complaint into a `FormatError` that begins with *place*."""
    try:
        return read(value)
    except LudoError as error:
        raise FormatError(f"{place}: {error}") from None


def expected(wanted: str, value: object) -> NoReturn:
    """Refuse *value*, and say what was *wanted* in its place."""
    raise FormatError(f"expected {wanted}, not {quote(value)}")


def members_of(value: object) -> Mapping[Any, Any]:
    """Read a JSON object, whatever it holds."""
    return value if isinstance(value, (dict, Mapping)) else expected("a JSON object", value)


def switch(value: object) -> bool:
    """Read true or false."""
    return value if isinstance(value, bool) else expected("true or false", value)


def unchecked(value: object) -> object:
    """Pass on a value that the constructor which gets it will check."""
    return value


def integers(value: Any, depth: int = 5) -> Any:
    """Return *value* with each 3.0 in it as 3, because JSON has one kind of number."""
    if type(value) is float and value.is_integer() and abs(value) <= LARGEST_NUMBER:
        return int(value)
    if type(value) is list and depth:
        return [integers(item, depth - 1) for item in value]
    if type(value) is dict and depth:
        return {key: integers(item, depth - 1) for key, item in value.items()}
    return value


def number(low: int, high: int = _LONGEST_NUMBER) -> Reader[int]:
    """Return a reader of a whole number from *low* to *high*."""
    wanted = f"a whole number from {low} {'up' if high == _LONGEST_NUMBER else f'to {high}'}"

    def read(value: object) -> int:
        checked = whole(integers(value), low, high)
        return expected(wanted, value) if checked is None else checked

    return read


def short_text(limit: int) -> Reader[str]:
    """Return a reader of text that has a UTF-8 form and at most *limit* characters."""

    def read(value: object) -> str:
        if not isinstance(value, str) or len(value) > limit:
            expected(f"text of at most {limit} characters", value)
        if re.search(r"[\ud800-\udfff]", value):
            raise FormatError(
                f"{quote(value)} holds half a surrogate pair, and so has no UTF-8 form"
            )
        return str(value)

    return read


def one_of(words: Collection[str]) -> Reader[str]:
    """Return a reader of one of *words*."""

    def read(value: object) -> str:
        is_known = isinstance(value, str) and value in words
        return str(value) if is_known else expected(listed(map(repr, words), "or"), value)

    return read


def list_of(item: Reader[T], limit: int = MAX_ITEMS) -> Reader[list[T]]:
    """Return a reader of a list of at most *limit* items."""

    def read(value: object) -> list[T]:
        if not isinstance(value, list | tuple):
            expected("a list", value)
        if len(value) > limit:
            raise FormatError(f"too long: {len(value):,} items, and the limit is {limit:,}")
        return list(map(item, value))

    return read


def by_color(item: Reader[T]) -> Reader[dict[Color, T]]:
    """Return a reader of an object whose keys are colours."""
    return lambda data: {
        checked_color(key): within(key, item, value) for key, value in members_of(data).items()
    }


def nullable(item: Reader[T]) -> Reader[T | None]:
    """Return a reader that takes null too."""
    return lambda value: None if value is None else item(value)


_version: Final = number(1)
