"""Actions and events: flat records, read and written by the names of their fields."""

from collections.abc import Mapping
from functools import cache
from typing import Any, Final, get_args

import attrs

from ludo_rules import Event, Pass, Resign, Skip, TokenMove
from ludo_rules._core.board import checked_color
from ludo_rules._core.events import ExtraRollReason, PassReason

from ._fields import Reader, list_of, number, one_of, position, read_fields, read_kind, roll

# Classes by kind.
MOVES: Final[Mapping[str, type]] = {"move": TokenMove, "pass": Pass}
ACTIONS: Final[Mapping[str, type]] = {**MOVES, "resign": Resign, "skip": Skip}
EVENTS: Final[Mapping[str, type]] = {event.kind: event for event in get_args(Event)}

# A name means the same in every record.
_FIELDS: Final[Mapping[str, Reader[Any]]] = {
    "player": checked_color,
    "by": checked_color,
    "winners": list_of(checked_color),
    "ranking": list_of(checked_color),
    "roll": roll,
    "token": number(0),
    "source": position,
    "target": position,
    "path": list_of(position),
    "reason": one_of(get_args(PassReason)),
    "reasons": list_of(one_of(get_args(ExtraRollReason))),
}


@cache
def readers_of(record: type) -> Mapping[str, Reader[Any]]:
    """Return the reader of each field of a record's class."""
    return {name: _FIELDS[name] for name in attrs.fields_dict(record)}


def read_record(classes: Mapping[str, type], data: object) -> Any:
    """Read a record of one of *classes*."""
    record = classes[read_kind(data, classes)]
    return record(**read_fields(data, readers_of(record)))
