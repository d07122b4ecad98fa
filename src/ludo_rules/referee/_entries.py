"""What a log is made of."""

from collections.abc import Iterable, Mapping
from functools import partial
from typing import Any, ClassVar, Final, Self, TypeAlias

from attrs import field, frozen

from ludo_rules import (
    Action,
    Color,
    Event,
    FormatError,
    MoveFilter,
    Roll,
    Rule,
    State,
    formats,
)
from ludo_rules._internal import as_player, as_roll, check_state, items_of, quote
from ludo_rules._json.fields import (
    Json,
    Reader,
    document,
    list_of,
    members_of,
    nullable,
    number,
    read_fields,
    read_kind,
    short_text,
    within,
)
from ludo_rules._json.records import ACTIONS, EVENTS, read_record, write_record
from ludo_rules._json.text import parsed

MAX_NOTE: Final = 200


def _as_players(players: Iterable[Color | str]) -> tuple[Color, ...]:
    if (items := items_of(players)) is None:
        raise FormatError(f"ranking must be a list of colours, not {quote(players)}")
    return tuple(map(as_player, items))


@frozen(kw_only=True, repr=False)
class DieRoll:
    """Rolling the dice. It is an entry of its own, so that a roll outlasts a restart."""

    player: Color = field(converter=as_player)
    """Who rolls."""
    roll: Roll = field(converter=as_roll)
    """What was thrown. Of two dice, the higher is first."""
    given: bool = False
    """Whether the host gave this roll, in place of the dice."""

    def __repr__(self) -> str:
        given = ", given=True" if self.given else ""
        return f"DieRoll(player={self.player!r}, roll={self.roll!r}{given})"

    def _document(self) -> dict[str, Any]:
        return write_record("roll", DieRoll, self)


@frozen(kw_only=True)
class End:
    """The host ending the game, with `Match.end`."""

    player: ClassVar[None] = None
    """None, because no player does it."""

    ranking: tuple[Color, ...] = field(converter=_as_players)
    """Every player, best first."""
    tied: bool = field(default=False, repr=False)
    """Whether the host gave no ranking, and equal scores then shared the win."""

    def _document(self) -> dict[str, Any]:
        return write_record("end", End, self)


@frozen(kw_only=True)
class Amend:
    """The host putting another state in force, with `Match.amend`."""

    player: ClassVar[None] = None
    """None, because no player does it."""

    state: State
    """The state from which the game goes on."""

    def __attrs_post_init__(self) -> None:
        check_state(self.state)

    def _document(self) -> dict[str, Any]:
        return document("amend", {"state": formats.to_dict(self.state)})


Deed: TypeAlias = DieRoll | Action | End | Amend


@frozen
class Entry:
    """One line of a match's log."""

    number: int
    """Its place in the log, from 1: the version of the match once it was made."""
    action: DieRoll | Action | End | Amend
    """What was done."""
    events: tuple[Event, ...]
    """What came of it. A roll has none."""
    note: str | None = field(default=None, repr=False)
    """The host's remark, such as ``"timeout"``, of at most 200 characters."""
    checksum: str | None = field(default=None, repr=False, eq=False, kw_only=True)
    """Under a `~ludo_rules.Rule` of your own, a checksum of the position that followed.

    A rule is stored only by name, so this is how loading notices that it was edited.
    """

    def to_json(self) -> str:
        """Return the entry as one line of JSON, for a database row or a client."""
        return formats.to_json(self)

    @classmethod
    def from_json(
        cls, data: Json, *, filters: Iterable[MoveFilter] = (), extra_rules: Iterable[Rule] = ()
    ) -> Self:
        """Read an entry. Whether it is legal is for `Match.replay` to say.

        An entry of a saved match has no events. Replaying it works them out. The keywords serve
        the state of an amendment, as in `~ludo_rules.formats.state_from_json`.
        """
        members = parsed(data)
        read_kind(members, ["entry"])
        read_action: Reader[Any] = partial(_read_action, filters, extra_rules)
        readers = {**_READERS, "action": read_action}
        fields = read_fields(members, readers, optional=["events", "note", "checksum"])
        return cls(events=fields.pop("events", UNTOLD), **fields)

    def _document(self) -> dict[str, Any]:
        return document("entry", self._fields())

    def _fields(self) -> dict[str, Any]:
        fields: dict[str, Any] = {
            "number": within("number", _READERS["number"], self.number),
            "action": formats.to_dict(self.action),
        }
        if self.events is not UNTOLD:
            fields["events"] = list(within("events", list_of(formats.to_dict), self.events))
        for name in "note", "checksum":
            if (text := getattr(self, name)) is not None:
                fields[name] = within(name, _READERS[name], text)
        return fields


class _Untold(tuple[Event, ...]):
    """The events of an entry that left them out, which is no claim that there were none."""

    __slots__ = ()

    def __reduce__(self) -> str:
        return "UNTOLD"


UNTOLD: Final = _Untold()

_ACTIONS: Final = {"roll": DieRoll, **ACTIONS, "end": End, "amend": Amend}
_READERS: Final[Mapping[str, Reader[Any]]] = {
    "number": number(1),
    "events": list_of(partial(read_record, EVENTS)),
    "note": nullable(short_text(MAX_NOTE)),
    "checksum": short_text(8),
}


def checked_note(note: object) -> str:
    """Return the host's note on a step, or raise `FormatError`."""
    return within("note", short_text(MAX_NOTE), note)


def read_state(filters: Iterable[MoveFilter], extra_rules: Iterable[Rule], data: object) -> State:
    """Read a state inside another document, where text must not be parsed a second time."""
    return formats.state_from_json(members_of(data), filters=filters, extra_rules=extra_rules)


def _read_action(filters: Iterable[MoveFilter], extra_rules: Iterable[Rule], data: object) -> Any:
    if members_of(data).get("kind") != "amend":
        return read_record(_ACTIONS, data)
    read_kind(data, ["amend"])
    return Amend(**read_fields(data, {"state": partial(read_state, filters, extra_rules)}))
