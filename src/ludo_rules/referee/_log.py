"""A log: its entries, the chain of moments that they link, and playing it again."""

from __future__ import annotations

import json
import zlib
from collections.abc import Iterable, Mapping
from functools import cache, partial
from typing import Any, ClassVar, Final, Self, TypeAlias

from attrs import field, frozen

from ludo_rules import (
    Action,
    Color,
    Event,
    FormatError,
    GameOver,
    IllegalMoveError,
    InvalidStateError,
    LudoError,
    Move,
    MoveFilter,
    Pass,
    Reason,
    Resign,
    Roll,
    Rule,
    Skip,
    State,
    TokenMove,
    TurnChanged,
    apply,
    end_game,
    events_for,
    formats,
)
from ludo_rules._internal import (
    as_player,
    as_roll,
    check_state,
    check_turn,
    checked_move,
    checked_roll,
    count_plays,
    events_between,
    has_long_plays,
    items_of,
    own_rules,
    perform,
    quote,
    refusal,
    whole,
)
from ludo_rules._json import parsed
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
    switch,
    within,
)
from ludo_rules._json.records import ACTIONS, EVENTS, read_record, write_record

MAX_NOTE: Final = 200
MAX_ENTRIES: Final = 100_000
# The last few entries are kept for a pending move and resignations, so any match can be ended.
LAST_TURN: Final = MAX_ENTRIES - 10
# A record within the readers' limits has room for that many rolls and plays of two steps, and for
# this many characters more. Stored logs were written under these numbers: never tighten them.
MAX_EXTRA: Final = 1_500_000
_FURTHER_STEP: Final = 100
_AMENDMENT: Final = 1_000
# To check a move is to list the plays of its roll, and bonuses can give thousands. So that a record
# loads in seconds, a log has room for only so many beyond those that two dice give four tokens.
MAX_PLAYS: Final = 200_000
_USUAL_PLAYS: Final = 32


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


def read_state(filters: Iterable[MoveFilter], extra_rules: Iterable[Rule], data: object) -> State:
    """Read a state inside another document, where text must not be parsed a second time."""
    return formats.state_from_json(members_of(data), filters=filters, extra_rules=extra_rules)


def _read_action(filters: Iterable[MoveFilter], extra_rules: Iterable[Rule], data: object) -> Any:
    if members_of(data).get("kind") != "amend":
        return read_record(_ACTIONS, data)
    read_kind(data, ["amend"])
    return Amend(**read_fields(data, {"state": partial(read_state, filters, extra_rules)}))


class Moment:
    """A state, the roll that waits to be played, and the entry that led there.

    Each points to the one before it. Branches share their past, so a step is O(1) and needs no
    lock. The chain must never be compared, printed or pickled, which Python would do by recursion.
    """

    __slots__ = (
        *("state", "roll", "version", "action", "note", "previous", "dice", "checked_for"),
        *("_entry", "_extra", "_plays", "_far_back"),
    )

    state: State
    roll: Roll | None
    version: int
    action: Deed
    note: str | None
    previous: Moment
    dice: int  # How many dice of the secret's have been used up.
    checked_for: object  # A cache: the terms under which those are known to be the secret's.
    _entry: Entry | None  # A cache.
    _extra: int  # Characters, against MAX_EXTRA.
    _plays: int  # Against MAX_PLAYS.
    _far_back: Moment

    @classmethod
    def opening(cls, state: State) -> Moment:
        """Return the moment at version 0, which has no entry."""
        first = cls()
        first.state, first.roll, first.checked_for, first._far_back = state, None, None, first
        first.version = first.dice = first._extra = first._plays = 0
        return first

    def since(self, version: int) -> list[Moment]:
        """Return the moments after *version*, oldest first, without a look at any before."""
        moments, then = [], self
        while then.version > version:
            moments.append(then)
            then = then.previous
        moments.reverse()
        return moments

    def at(self, version: int) -> Moment:
        """Return the moment at an earlier *version*, in a few dozen steps at most."""
        then = self
        while then.version > version:
            then = then._far_back if then._far_back.version >= version else then.previous
        return then

    def entry(self) -> Entry:
        """Return the entry. Its events are worked out when first wanted: a record needs none."""
        if self._entry is None:
            if isinstance(self.action, DieRoll):  # Half of all entries, and they have no events.
                self._entry = Entry(self.version, self.action, (), self.note)
            else:
                self._entry = self.entry_with(self._events(self.action))
        return self._entry

    def entry_with(self, events: tuple[Event, ...]) -> Entry:
        """Return the entry, with these *events*."""
        checksum = None
        if self.state.rules.extra_rules and not isinstance(self.action, DieRoll):
            checksum = f"{zlib.crc32(formats.format_position(self.state).encode()):08x}"
        return Entry(self.version, self.action, events, self.note, checksum=checksum)

    def check_may_roll(self, player: Color | str) -> None:
        """Refuse unless *player* is to roll."""
        if player is not self.state.turn or self.state.is_over:
            check_turn(self.state, player)
        if self.roll is not None:
            raise refusal(Reason.ROLL_PENDING, "roll_pending", player=self.state.turn)
        self._check_room()

    def roll_to_play(self, player: Color | str) -> Roll:
        """Return the pending roll, or refuse unless *player* is to play one."""
        if player is not self.state.turn or self.state.is_over:
            check_turn(self.state, player)
        if self.roll is None:
            raise refusal(Reason.NO_ROLL, "no_roll", player=self.state.turn)
        return self.roll

    def checked_move(self, move: Move) -> Move:
        """Return the engine's own copy of *move*, or refuse unless it plays the pending roll."""
        if isinstance(move, TokenMove | Pass):
            roll = self.roll_to_play(move.player)
            if (claimed := checked_roll(move.throw, self.state.rules.dice)) != roll:
                facts = {"player": self.state.turn, "roll": roll, "claimed": claimed}
                raise refusal(Reason.MISMATCH, "wrong_roll", **facts)
        return checked_move(self.state, move)

    def rolled(self, player: Color | str, roll: Roll, given: bool, note: str | None) -> Moment:
        """Log a valid roll."""
        self.check_may_roll(player)
        action, dice = _die_roll(self.state.turn, roll, given)
        then = self._then(action, self.state, note, roll)
        then.dice += dice
        return then

    def moved(self, move: Move, note: str | None) -> Moment:
        """Log one of the engine's own moves for the pending roll."""
        rules = self.state.rules
        if rules.extra_rules:
            then = self._performed(move, note)
            then._extra += len(json.dumps([step.rule for step in move.steps]))
        else:
            then = self._then(move, apply(self.state, move), note)
        if not move.is_pass and move.then is not None:
            then._extra += _FURTHER_STEP * (len(move.steps) - 2)
        if has_long_plays(rules):
            then._plays += max(0, count_plays(self.state, move.throw) - _USUAL_PLAYS)
        return then

    def skipped(self, player: Color | str, note: str | None) -> Moment:
        """Log a lost turn. A pending roll is lost with it."""
        then = self._performed(Skip(player=player), note)
        self._check_room()
        return then

    def resigned(self, player: Color | str, note: str | None) -> Moment:
        """Log a resignation. Another player's pending roll stands, if the game goes on."""
        then = self._performed(Resign(player=player), note)
        if then.state.turn is self.state.turn and not then.state.is_over:
            then.roll = self.roll
        return then

    def ended(self, ranking: Iterable[Color | str] | None, note: str | None) -> Moment:
        """Log the host's end of the game."""
        state = end_game(self.state, ranking)
        return self._then(End(ranking=state.ranking, tied=state.tied), state, note)

    def amended(self, state: State, note: str | None) -> Moment:
        """Log another state of the same game. A pending roll is dropped."""
        then, rules = self._then(Amend(state=state), state, note), self.state.rules
        if state.rules != rules:
            raise InvalidStateError("an amendment must keep the rules of the match")
        if state.players != self.state.players:
            raise InvalidStateError("an amendment must keep the seats of the match")
        then._extra += _AMENDMENT + len(json.dumps([dict(state.notes), *own_rules(rules)]))
        self._check_room(then._extra - self._extra)
        return then

    def _performed(self, action: Move | Skip | Resign, note: str | None) -> Moment:
        """Log an action with its events at once, so that a program's own rules run only once."""
        state, events = perform(self.state, action)
        then = self._then(action, state, note)
        then._entry = then.entry_with(events)
        return then

    def _then(
        self, action: Deed, state: State, note: str | None, roll: Roll | None = None
    ) -> Moment:
        then = Moment()
        then.state = state
        then.roll = roll
        then.version = self.version + 1
        then.action = action
        then.previous = self
        then.dice = self.dice
        then.note = then.checked_for = then._entry = None
        then._extra = self._extra
        then._plays = self._plays
        if note is not None:
            then.note = within("note", _READERS["note"], note)
            then._extra += len(json.dumps(note))
        # Two leaps of one length join into one, as in Myers's random-access stack.
        near = self._far_back
        far = near._far_back
        then._far_back = far if self.version + far.version == 2 * near.version else self
        return then

    def _events(self, action: Action | End | Amend) -> tuple[Event, ...]:
        if isinstance(action, End):
            return (GameOver(self.state.winners, self.state.ranking),)
        if isinstance(action, Amend):
            before, now = self.previous.state, self.state
            # A client that has been told of the end must be told that the game goes on.
            goes_on = before.is_over and not now.is_over and now.turn is before.turn
            return (*events_between(before, now, "amendment"), *[TurnChanged(now.turn)] * goes_on)
        return events_for(self.previous.state, action)

    def _check_room(self, extra: int = 0) -> None:
        if self.version >= LAST_TURN or self._extra + extra >= MAX_EXTRA or self._plays > MAX_PLAYS:
            raise refusal(Reason.LOG_FULL, "log_full", entries=f"{self.version:,}")


@cache
def _die_roll(player: Color, roll: Roll, given: bool) -> tuple[DieRoll, int]:
    """Return a roll as an action, which all logs share, and how many dice it uses up."""
    dice = 1 if isinstance(roll, int) else 2 if isinstance(roll, tuple) else 0
    return DieRoll(player=player, roll=roll, given=given), 0 if given else dice


def replayed(state: State, entries: Iterable[Entry | Json]) -> Moment:
    """Return where *entries* lead from *state*, or a `FormatError` that names the first bad one."""
    if isinstance(entries, str | bytes | Mapping) or not isinstance(entries, Iterable):
        raise FormatError(f"expected a list of entries, not {quote(entries)}")
    if isinstance(entries, list | tuple) and len(entries) > MAX_ENTRIES:
        raise FormatError(
            f"the log is too long: {len(entries):,} entries, and the limit is {MAX_ENTRIES:,}"
        )
    moment, rules = Moment.opening(state), state.rules
    for place, entry in enumerate(entries, 1):
        try:
            if not isinstance(entry, Entry):
                entry = Entry.from_json(entry, filters=rules.filters, extra_rules=rules.extra_rules)
            moment = _after_entry(moment, entry)
        except IllegalMoveError as error:
            raise FormatError(f"entry {place}: {error.reason}: {error}") from error
        except LudoError as error:
            raise FormatError(f"entry {place}: {error}") from None
    return moment


def _after_entry(moment: Moment, entry: Entry) -> Moment:
    if whole(entry.number) != moment.version + 1:
        raise FormatError(
            f"it is numbered {quote(entry.number)}: an entry is missing, repeated or out of order"
        )
    then = _after_action(moment, entry.action, entry.note)
    if entry.checksum is not None and entry.checksum != then.entry().checksum:
        raise FormatError(
            "it led to another position when it was played: "
            "load it with the extra rules as they were then"
        )
    if not isinstance(entry.events, tuple | list):
        raise FormatError(f"events: expected a list, not {quote(entry.events)}")
    if entry.events is not UNTOLD and tuple(entry.events) != (due := then.entry().events):
        message = f"the events are not those of the action: {list(due)}"
        raise IllegalMoveError(message, Reason.MISMATCH, {"events": [event.kind for event in due]})
    return then


def _after_action(moment: Moment, action: Deed, note: str | None) -> Moment:
    match action:
        case DieRoll(player=player, roll=roll, given=given):
            roll = checked_roll(roll, moment.state.rules.dice)
            return moment.rolled(player, roll, within("given", switch, given), note)
        case TokenMove() | Pass():
            return moment.moved(moment.checked_move(action), note)
        case Resign(player=player):
            return moment.resigned(player, note)
        case Skip(player=player):
            return moment.skipped(player, note)
        case End(ranking=ranking, tied=tied):
            then = moment.ended(None if tied else ranking, note)
            if tied and then.action != action:
                raise FormatError("it ends the game in a tie that the scores do not show")
            return then
        case Amend(state=state):
            return moment.amended(state, note)
    raise FormatError(f"{quote(action)} is not an action")
