"""The entries of a log, and their JSON."""

from collections.abc import Iterable
from functools import partial
from typing import Any, ClassVar, Final, Self, TypeAlias

from attrs import field, frozen

from ludo_rules import Action, Color, Event, FormatError, MoveFilter, Roll, Rule, State, formats
from ludo_rules._internal import as_call, as_player, as_roll, check_state, items_of, quote
from ludo_rules._json import fields, parsed
from ludo_rules._json.fields import Json, Readers, document, members_of, read_document
from ludo_rules._json.records import ACTIONS, EVENTS, flat_records, read_record, read_state, write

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
        return as_call(self)


@frozen(kw_only=True)
class End:
    """The host ending the game, with `Match.end`."""

    player: ClassVar[None] = None
    """None, because no player does it."""

    ranking: tuple[Color, ...] = field(converter=_as_players)
    """Every player, best first."""
    tied: bool = field(default=False, repr=False)
    """Whether the host gave no ranking, and equal scores then shared the win."""


@frozen(kw_only=True)
class Amend:
    """The host putting another state in force, with `Match.amend`."""

    player: ClassVar[None] = None
    """None, because no player does it."""

    state: State
    """The state from which the game goes on."""

    def __attrs_post_init__(self) -> None:
        check_state(self.state)


Deed: TypeAlias = DieRoll | Action | End | Amend


class Untold(tuple[Event, ...]):
    """The events of an entry that left them out, which is no claim that there were none."""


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
        readers: Readers = {**_READERS, "action": partial(_read_action, filters, extra_rules)}
        given = read_document("entry", parsed(data), readers, _OPTIONAL)
        return cls(events=tuple(given.pop("events")) if "events" in given else Untold(), **given)


read_note: Final = fields.short_text(MAX_NOTE)
_ACTIONS: Final = {**flat_records({"roll": DieRoll, **ACTIONS, "end": End}), "amend": Amend}
_OPTIONAL: Final = "events", "note", "checksum"
_READERS: Final[Readers] = {
    "number": fields.number(1),
    "action": fields.unchecked,  # An amendment needs the caller's rules.
    "events": fields.list_of(partial(read_record, EVENTS)),
    "note": fields.nullable(read_note),
    "checksum": fields.short_text(8),
}
_WRITERS: Final[Readers] = {**_READERS, "action": write, "events": fields.list_of(write)}


def _read_action(filters: Iterable[MoveFilter], extra_rules: Iterable[Rule], data: object) -> Any:
    if members_of(data).get("kind") != "amend":
        return read_record(_ACTIONS, data)
    readers = {"state": partial(read_state, filters, extra_rules)}
    return Amend(**read_document("amend", data, readers))


def entry_fields(entry: Entry) -> dict[str, Any]:
    """Return what an entry says, as JSON. A saved match lists these alone."""
    said = {}
    for name, convert in _WRITERS.items():
        value = getattr(entry, name)
        if name not in _OPTIONAL or not (value is None or isinstance(value, Untold)):
            said[name] = fields.within(name, convert, value)
    return said


write.register(Entry, lambda entry: document("entry", entry_fields(entry)))
write.register(Amend, lambda amend: document("amend", {"state": write(amend.state)}))
