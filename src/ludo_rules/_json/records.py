"""Actions and events: flat records, read and written by the names of their fields."""

from collections.abc import Mapping
from enum import Enum
from functools import cache, partial
from typing import Any, Final, get_args

import attrs

from ludo_rules import (
    HOME,
    OFF_BOARD,
    YARD,
    Board,
    Color,
    Event,
    FormatError,
    LudoError,
    Pass,
    Placed,
    Resign,
    Roll,
    Skip,
    TokenMove,
)
from ludo_rules._internal import checked_color, checked_roll, quote, whole

from .fields import (
    Reader,
    document,
    format_of,
    list_of,
    number,
    one_of,
    read_fields,
    read_kind,
    within,
)

# Classes by kind.
MOVES: Final[Mapping[str, type]] = {"move": TokenMove, "pass": Pass}
ACTIONS: Final[Mapping[str, type]] = {**MOVES, "resign": Resign, "skip": Skip}
EVENTS: Final[Mapping[str, type]] = {event.kind: event for event in get_args(Event)}

LAST_POSITION: Final = Board(arms=6, arm_length=20, column_length=8).positions[-1]
_NEW_KINDS: Final = ("placed", "end")
_FIRST_REASONS: Final = ("six", "capture", "home", "another_try", "rethrow")


def read_record(classes: Mapping[str, type], data: object) -> Any:
    """Read a record of one of *classes*."""
    kind, version = read_kind(data, classes), format_of(data)
    record = classes[kind]
    if version == 1 and kind in _NEW_KINDS:
        raise FormatError(f"{kind!r} is new in format 2, so its format must be 2")
    readers = _readers_of(record, version)
    return _checked(record(**read_fields(data, readers, _optional(record))))


def write_record(kind: str, record: type, value: Any) -> dict[str, Any]:
    """Return a record in the oldest format that holds it.

    Anyone can put anything in a record, so each field is read: what is written can be read back.
    """
    old, new = _readers_of(record, 1), _readers_of(record, 2)
    fields, is_new = {}, kind in _NEW_KINDS
    for name in new:
        given = getattr(value, name)
        if given is None and name in _optional(record):
            continue
        if name == "then" and isinstance(given, TokenMove):
            given = {key: getattr(given, key) for key in _STEP if getattr(given, key) is not None}
        try:
            fields[name] = within(name, old.get(name, _not_in_format_1), given)
        except FormatError as too_old:
            is_new = True
            try:
                fields[name] = within(name, new[name], given)
            except FormatError as fault:
                raise (too_old if name in old else fault) from None
    _checked(value)
    return document(kind, {name: plain(field) for name, field in fields.items()}, is_new=is_new)


def plain(value: object) -> Any:
    """Return the value of a field in JSON's own types."""
    if isinstance(value, Enum):
        return value.value
    if isinstance(value, frozenset):
        return sorted(value)
    if isinstance(value, TokenMove):
        return {key: plain(field) for key in _STEP if (field := getattr(value, key)) is not None}
    return list(map(plain, value)) if isinstance(value, tuple) else value


@cache
def _readers_of(record: type, version: int) -> Mapping[str, Reader[Any]]:
    known = _FORMAT_1 if version == 1 else _FORMAT_2
    known = {**known, "reason": _name} if record is Placed else known
    return {name: known[name] for name in attrs.fields_dict(record) if name in known}


@cache
def _optional(record: type) -> list[str]:
    return [field.name for field in attrs.fields(record) if field.default is None]


def _checked(record: Any) -> Any:
    if isinstance(record, TokenMove) and whole(record.roll) is None:
        raise FormatError("roll: a token moves by one die, from 1 to 6")
    return record


def _not_in_format_1(value: object) -> None:
    raise FormatError("it needs format 2")


def _position(last: int, value: object) -> int:
    if (checked := whole(value, YARD, last)) is None:
        end = f"{HOME} (home)" if last == HOME else f"{last} on the largest board"
        raise FormatError(f"{quote(value)} is not a position: they run from -1 (yard) to {end}")
    return checked


def _one_die(value: object) -> Roll:
    if value is OFF_BOARD or (isinstance(value, str) and value == OFF_BOARD.value):
        return OFF_BOARD
    if (checked := whole(value, 1, 6)) is None:
        raise FormatError(f"expected 1 to 6 or 'off_board', not {quote(value)}")
    return checked


def _two_dice(value: object) -> Roll:
    try:
        if isinstance(value, list | tuple):
            return checked_roll(value, 2)
    except LudoError:
        pass
    raise FormatError(f"expected two dice, such as [6, 3], not {quote(value)}")


def _any_roll(value: object) -> Roll:
    return _two_dice(value) if isinstance(value, list | tuple) else _one_die(value)


def _name(value: object) -> str:
    if not (isinstance(value, str) and value):
        raise FormatError(f"expected the name of a rule, not {quote(value)}")
    return str(value)


def _second_step(data: object) -> TokenMove:
    read_kind(data, ["move"])
    fields = read_fields(data, {name: _FORMAT_2[name] for name in _STEP}, ["rule"])
    return _checked(TokenMove(**fields))  # type: ignore[no-any-return]


def _fields(color: Reader[Color], position: Reader[int]) -> dict[str, Reader[Any]]:
    """Return the reader of each field. A name means the same in every record."""
    return {
        **dict.fromkeys(["player", "by"], color),
        **dict.fromkeys(["winners", "ranking"], list_of(color)),
        **dict.fromkeys(["source", "target"], position),
        "token": number(0),
        "path": list_of(position),
        "reason": one_of(("no_move", "third_six", "off_board", "skipped")),
    }


_STEP: Final = ("player", "roll", "token", "source", "target", "rule")
_FORMAT_1: Final[Mapping[str, Reader[Any]]] = {
    **_fields(partial(checked_color, choices=tuple(Color)), partial(_position, HOME)),
    "roll": _one_die,
    "reasons": list_of(one_of(_FIRST_REASONS)),
}
_FORMAT_2: Final[Mapping[str, Reader[Any]]] = {
    **_fields(checked_color, partial(_position, LAST_POSITION)),
    "roll": _any_roll,
    "reasons": list_of(one_of((*_FIRST_REASONS, "rule"))),
    "dice": _two_dice,
    "then": _second_step,
    "rule": _name,
}
