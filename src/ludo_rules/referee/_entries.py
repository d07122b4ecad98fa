"""What a log is made of."""

import re
from collections.abc import Iterable, Mapping
from functools import partial
from typing import Any, ClassVar, Final, Self

from attrs import field, frozen

from ludo_rules import Color, Event, FormatError, Pass, Resign, Roll, Skip, TokenMove, formats
from ludo_rules._internal import as_player, as_roll, items_of, quote
from ludo_rules._json.fields import (
    Reader,
    document,
    list_of,
    nested,
    nullable,
    number,
    read_fields,
    read_kind,
    within,
)
from ludo_rules._json.records import ACTIONS, EVENTS, read_record, write_record
from ludo_rules._json.text import parsed

MAX_NOTE: Final = 200


def _as_players(players: Iterable[Color | str]) -> tuple[Color, ...]:
    if (items := items_of(players)) is None:
        raise FormatError(f"ranking must be a list of colours, not {quote(players)}")
    return tuple(map(as_player, items))


@frozen(kw_only=True)
class DieRoll:
    """Rolling the dice. It is an entry of its own, so that a roll outlasts a restart."""

    player: Color = field(converter=as_player)
    """Who rolls."""
    roll: Roll = field(converter=as_roll)
    """What was thrown. Of two dice, the higher is first."""

    def _document(self) -> dict[str, Any]:
        return write_record("roll", DieRoll, self)


@frozen(kw_only=True)
class End:
    """The host ending the game, with `Match.end`."""

    player: ClassVar[None] = None
    """None, because no player does it."""

    ranking: tuple[Color, ...] = field(converter=_as_players)
    """Every player, best first."""

    def _document(self) -> dict[str, Any]:
        return write_record("end", End, self)


@frozen
class Entry:
    """One line of a match's log."""

    number: int
    """Its place in the log, from 1: the version of the match once it was made."""
    action: DieRoll | TokenMove | Pass | Resign | Skip | End
    """What was done."""
    events: tuple[Event, ...]
    """What came of it. A roll has none."""
    note: str | None = field(default=None, repr=False)
    """The host's remark, such as ``"timeout"``, of at most 200 characters."""

    def to_json(self) -> str:
        """Return the entry as one line of JSON, for a database row or a client."""
        return formats.to_json(self)

    @classmethod
    def from_json(cls, data: str | bytes | Mapping[str, Any]) -> Self:
        """Read an entry. Whether it is legal is for `Match.replay` to say.

        An entry of a saved match has no events. Replaying it works them out.
        """
        fields = read_entry(parsed(data))
        return cls(events=fields.pop("events", UNTOLD), **fields)

    def _document(self) -> dict[str, Any]:
        return document(
            "entry",
            self._fields(with_events=self.events is not UNTOLD),
            is_new=self.note is not None,
        )

    def _fields(self, *, with_events: bool) -> dict[str, Any]:
        fields = {"number": within("number", _NUMBER, self.number), "action": _inner(self.action)}
        if with_events:
            fields["events"] = list(within("events", list_of(_inner), self.events))
        return fields if self.note is None else fields | {"note": checked_note(self.note)}


class _Untold(tuple[Event, ...]):
    """The events of an entry that left them out, which is no claim that there were none."""

    __slots__ = ()

    def __reduce__(self) -> str:
        return "UNTOLD"


UNTOLD: Final = _Untold()


def short_text(limit: int) -> Reader[str]:
    """Return a reader of text that has a UTF-8 form and at most *limit* characters."""

    def read(value: object) -> str:
        if not isinstance(value, str) or len(value) > limit:
            raise FormatError(f"expected text of at most {limit} characters, not {quote(value)}")
        if re.search(r"[\ud800-\udfff]", value):
            raise FormatError(
                f"{quote(value)} holds half a surrogate pair, and so has no UTF-8 form"
            )
        return str(value)

    return read


_NUMBER: Final = number(1)
_NOTE: Final = nullable(short_text(MAX_NOTE))
_READERS: Final[Mapping[str, Reader[Any]]] = {
    "number": _NUMBER,
    "action": partial(read_record, {"roll": DieRoll, **ACTIONS, "end": End}),
    "events": list_of(partial(read_record, EVENTS)),
    "note": _NOTE,
}


def checked_note(note: object) -> str | None:
    """Return the host's note on a step, or raise `FormatError`."""
    return None if note is None else within("note", _NOTE, note)


def read_entry(data: object) -> dict[str, Any]:
    """Return the fields of an entry in parsed JSON."""
    read_kind(data, ["entry"])
    return read_fields(data, _READERS, ["events", "note"])


def _inner(value: object) -> dict[str, Any]:
    return nested(formats.to_dict(value))
