"""What a log is made of."""

from collections.abc import Mapping
from functools import partial
from typing import Any, Final, Self

from attrs import field, frozen

from ludo_rules import Color, Event, Pass, Resign, Roll, Skip, TokenMove, formats
from ludo_rules._core.actions import as_player
from ludo_rules.formats._fields import Reader, list_of, number, read_fields, read_kind, within
from ludo_rules.formats._records import ACTIONS, EVENTS, read_record
from ludo_rules.formats._text import parsed
from ludo_rules.formats._writing import body, register_record


@frozen(kw_only=True)
class DieRoll:
    """Rolling the die. It is an entry of its own, so that a roll outlasts a restart."""

    player: Color = field(converter=as_player)
    """Who rolls."""
    roll: Roll
    """What the die showed."""


@frozen
class Entry:
    """One line of a match's log."""

    number: int
    """Its place in the log, from 1: the version of the match once it was made."""
    action: DieRoll | TokenMove | Pass | Resign | Skip
    """What was done."""
    events: tuple[Event, ...]
    """What came of it. A roll has none."""

    def to_json(self) -> str:
        """Return the entry as one line of JSON, for a database row or a client."""
        return formats.to_json(self)

    @classmethod
    def from_json(cls, data: str | bytes | Mapping[str, Any]) -> Self:
        """Read an entry. Whether it is legal is for `Match.replay` to say."""
        return cls(**read_entry(parsed(data)))


_NUMBER: Final = number(1)
_READERS: Final[Mapping[str, Reader[Any]]] = {
    "number": _NUMBER,
    "action": partial(read_record, {"roll": DieRoll, **ACTIONS}),
    "events": list_of(partial(read_record, EVENTS)),
}


def read_entry(data: object, *optional: str) -> dict[str, Any]:
    """Return the fields of an entry in parsed JSON."""
    read_kind(data, ["entry"])
    return read_fields(data, _READERS, optional)


@body.register
def _entry(entry: Entry) -> dict[str, Any]:
    return {
        "kind": "entry",
        "number": within("number", _NUMBER, entry.number),
        "action": body(entry.action),
        "events": list(within("events", list_of(body), entry.events)),
    }


register_record("roll", DieRoll)
