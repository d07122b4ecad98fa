"""Values as documents. Actions and events are flat records, known by the names of their fields."""

from collections.abc import Mapping
from enum import Enum
from functools import cache, partial, singledispatch
from typing import Any, Final, Literal, get_args, get_origin

import attrs

from ludo_rules import (
    OFF_BOARD,
    YARD,
    Board,
    Event,
    ExtraRoll,
    FormatError,
    Pass,
    Resign,
    Roll,
    Skip,
    TokenMove,
)
from ludo_rules._internal import OPTIONS, as_pair, checked_color, quote, whole

from .fields import (
    Readers,
    document,
    expected,
    integers,
    list_of,
    number,
    one_of,
    read_document,
    read_fields,
    read_kind,
    switch,
)

LAST_POSITION: Final = Board(arms=6, arm_length=20, column_length=8).positions[-1]
MAX_STEPS: Final = 12  # Each nests one level deeper. No legal play has more than seven.
LONGEST_STEP: Final = max(OPTIONS[name].choices[-1] for name in ("capture_steps", "home_steps"))
EXTRA_ROLL_REASONS: Final = get_args(get_args(attrs.fields(ExtraRoll).reasons.type)[0])


@singledispatch
def write(value: object) -> dict[str, Any]:
    """Return *value* as a document. Each type that has one registers its writer here."""
    raise FormatError(
        f"{quote(value)} has no JSON form: "
        "give a ruleset, state, action, event, refusal, log entry or match"
    )


def flat_records(classes: Mapping[str, type]) -> Mapping[str, type]:
    """Register *classes*, by kind, with `write`, and return them for `read_record`."""
    for kind, record in classes.items():
        write.register(record, partial(_write_record, kind, record))
    return classes


def read_record(classes: Mapping[str, type], data: object) -> Any:
    """Read a record of one of *classes*."""
    record = classes[read_kind(data, classes)]
    return record(**read_fields(data, *_layout(record)))


def _write_record(kind: str, record: type, value: object) -> dict[str, Any]:
    # Anyone can put anything in a record, so each field is read: what is written can be read back.
    fields = read_fields(_said(record, value), *_layout(record))
    return document(kind, {name: plain(field) for name, field in fields.items()})


def plain(value: object) -> Any:
    """Return the value of a field in JSON's own types."""
    if isinstance(value, Enum):
        return value.value
    if isinstance(value, int | str):
        return value
    if isinstance(value, tuple | list):
        return list(map(plain, value))
    if isinstance(value, frozenset):
        return sorted(value)
    if isinstance(value, Board):
        return attrs.asdict(value)
    if isinstance(value, TokenMove):
        value = _said(TokenMove, value)
    if isinstance(value, Mapping):
        return {plain(key): plain(item) for key, item in value.items()}
    return value


def _said(record: type, value: object) -> dict[str, Any]:
    """Return the fields of a record, without those that go without saying."""
    fields = {
        field.name: given
        for field in attrs.fields(record)
        if (given := getattr(value, field.name)) is not field.default
    }
    if record is TokenMove and fields["color"] is fields["player"]:
        del fields["color"]
    return fields


@cache
def _layout(record: type) -> tuple[Readers, list[str]]:
    """Return the reader of each field of a record, and the fields that may be left out."""
    fields = attrs.fields(record)
    readers = {
        f.name: one_of(get_args(f.type)) if get_origin(f.type) is Literal else _READERS[f.name]
        for f in fields
    }
    if record is TokenMove:
        readers["roll"] = _READERS["steps"]  # One die, or a bonus.
    return readers, [f.name for f in fields if f.default is not attrs.NOTHING]


def _position(value: object) -> int:
    if (checked := whole(integers(value), YARD, LAST_POSITION)) is None:
        raise FormatError(
            f"{quote(value)} is not a position: "
            f"they run from -1 (yard) to {LAST_POSITION} on the largest board"
        )
    return checked


def _roll(value: object) -> Roll:
    if isinstance(value, list | tuple):
        return _dice(value)
    if value is OFF_BOARD or (isinstance(value, str) and value == OFF_BOARD.value):
        return OFF_BOARD
    return whole(integers(value), 1, 6) or expected("1 to 6 or 'off_board'", value)


def _dice(value: object) -> Roll:
    return as_pair(integers(value)) or expected("two dice, such as [6, 3]", value)


def _name(value: object) -> str:
    return str(value) if isinstance(value, str) and value else expected("the name of a rule", value)


def _later_step(place: int, data: object) -> TokenMove:
    """Read the step at this *place* in a play, with those that follow it."""
    if place > MAX_STEPS:
        raise FormatError(f"a play has at most {MAX_STEPS} steps")
    readers, optional = _layout(TokenMove)
    readers = {**readers, "then": partial(_later_step, place + 1)}
    del readers["dice"], readers["thrown"]  # The first step holds what was thrown.
    members = _said(TokenMove, data) if isinstance(data, TokenMove) else data
    return TokenMove(**read_document("move", members, readers, optional))


_READERS: Final[Readers] = {
    **dict.fromkeys(["player", "color", "by"], checked_color),
    **dict.fromkeys(["winners", "ranking"], list_of(checked_color)),
    **dict.fromkeys(["source", "target"], _position),
    **dict.fromkeys(["rule", "reason"], _name),
    **dict.fromkeys(["token", "score"], number(0)),
    **dict.fromkeys(["given", "tied"], switch),
    "path": list_of(_position),
    "roll": _roll,
    "thrown": number(1, 6),
    "steps": number(1, LONGEST_STEP),
    "dice": _dice,
    "then": partial(_later_step, 2),
    "reasons": list_of(one_of(EXTRA_ROLL_REASONS)),
}

MOVES: Final = flat_records({"move": TokenMove, "pass": Pass})
ACTIONS: Final = flat_records({**MOVES, "resign": Resign, "skip": Skip})
EVENTS: Final = flat_records({event.kind: event for event in get_args(Event)})
