"""Actions and events: flat records, read and written by the names of their fields."""

from collections.abc import Mapping
from enum import Enum
from functools import cache, partial
from typing import Any, Final, get_args

import attrs

from ludo_rules import (
    OFF_BOARD,
    YARD,
    Board,
    BonusEarned,
    Event,
    ExtraRoll,
    FormatError,
    LudoError,
    Pass,
    Passed,
    Resign,
    Roll,
    Skip,
    TokenMove,
)
from ludo_rules._internal import OPTIONS, checked_color, checked_roll, quote, whole

from .fields import (
    Reader,
    document,
    integers,
    list_of,
    number,
    one_of,
    read_fields,
    read_kind,
    switch,
)

# Classes by kind.
MOVES: Final[Mapping[str, type]] = {"move": TokenMove, "pass": Pass}
ACTIONS: Final[Mapping[str, type]] = {**MOVES, "resign": Resign, "skip": Skip}
EVENTS: Final[Mapping[str, type]] = {event.kind: event for event in get_args(Event)}

LAST_POSITION: Final = Board(arms=6, arm_length=20, column_length=8).positions[-1]
MAX_STEPS: Final = 12  # Each nests one level deeper. No legal play has more than seven.
LONGEST_STEP: Final = max(OPTIONS[name].choices[-1] for name in ("capture_steps", "home_steps"))
BONUS_REASONS: Final = get_args(attrs.fields(BonusEarned).reason.type)
PASS_REASONS: Final = get_args(attrs.fields(Passed).reason.type)
EXTRA_ROLL_REASONS: Final = get_args(get_args(attrs.fields(ExtraRoll).reasons.type)[0])


def read_record(classes: Mapping[str, type], data: object) -> Any:
    """Read a record of one of *classes*."""
    record = classes[read_kind(data, classes)]
    return record(**read_fields(data, _readers(record), _optional(record)))


def write_record(kind: str, record: type, value: object) -> dict[str, Any]:
    """Return *value*, which is a *record*, as a document.

    Anyone can put anything in a record, so each field is read: what is written can be read back.
    """
    fields = read_fields(_fields(record, value), _readers(record), _optional(record))
    return document(kind, {name: plain(field) for name, field in fields.items()})


def plain(value: object) -> Any:
    """Return the value of a field in JSON's own types."""
    if isinstance(value, Enum):
        return value.value
    if isinstance(value, tuple):
        return list(map(plain, value))
    if isinstance(value, int | str):
        return value
    if isinstance(value, frozenset):
        return sorted(value)
    if isinstance(value, TokenMove):
        value = _fields(TokenMove, value)
    elif isinstance(value, Board):
        value = attrs.asdict(value)
    if isinstance(value, Mapping):
        return {plain(key): plain(item) for key, item in value.items()}
    return value


def _fields(record: type, value: object) -> dict[str, Any]:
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
def _readers(record: type) -> Mapping[str, Reader[Any]]:
    known = {**_READERS, **_OWN_READERS.get(record, {})}
    return {name: known[name] for name in attrs.fields_dict(record)}


@cache
def _optional(record: type) -> list[str]:
    return [field.name for field in attrs.fields(record) if field.default is not attrs.NOTHING]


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
    if (checked := whole(integers(value), 1, 6)) is None:
        raise FormatError(f"expected 1 to 6 or 'off_board', not {quote(value)}")
    return checked


def _dice(value: object) -> Roll:
    try:
        return checked_roll(integers(value), 2)
    except LudoError:
        raise FormatError(f"expected two dice, such as [6, 3], not {quote(value)}") from None


def _name(value: object) -> str:
    if not (isinstance(value, str) and value):
        raise FormatError(f"expected the name of a rule, not {quote(value)}")
    return str(value)


def _later_step(place: int, data: object) -> TokenMove:
    """Read the step at this *place* in a play, with those that follow it."""
    if place > MAX_STEPS:
        raise FormatError(f"a play has at most {MAX_STEPS} steps")
    members = _fields(TokenMove, data) if isinstance(data, TokenMove) else data
    read_kind(members, ["move"])
    readers = dict(_readers(TokenMove))
    readers["then"] = partial(_later_step, place + 1)
    del readers["dice"], readers["thrown"]  # The first step holds what was thrown.
    return TokenMove(**read_fields(members, readers, _optional(TokenMove)))


_READERS: Final[Mapping[str, Reader[Any]]] = {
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
# Where a name has a narrower meaning than in other records.
_OWN_READERS: Final[Mapping[type, Mapping[str, Reader[Any]]]] = {
    TokenMove: {"roll": number(1, LONGEST_STEP)},
    BonusEarned: {"reason": one_of(BONUS_REASONS)},
    Passed: {"reason": one_of(PASS_REASONS)},
}
