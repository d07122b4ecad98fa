"""A log as a chain of moments: what each action needs, what it leads to, and playing it again."""

from __future__ import annotations

import json
import zlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cache
from typing import Final, TypeAlias

import ludo_rules as ludo
from ludo_rules import Color, Event, FormatError, Move, Pass, Reason, Roll, State, TokenMove
from ludo_rules._internal import (
    check_turn,
    checked_move,
    checked_roll,
    count_plays,
    draft_of,
    events_between,
    has_long_plays,
    own_rules,
    perform,
    quote,
    refusal,
    whole,
)
from ludo_rules._json.fields import Json, expected, switch, within
from ludo_rules.formats import format_position

from ._entries import Amend, Deed, DieRoll, End, Entry, Untold, read_note

Events: TypeAlias = tuple[Event, ...]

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

_Draft: Final = draft_of(Entry)  # Frozen objects are slow to fill, and each roll makes two.


@dataclass(slots=True, eq=False, repr=False)
class Moment:
    """A state, the roll that waits to be played, and the entry that led there.

    Each points to the one before it. Branches share their past, so a step is O(1) and needs no
    lock. The chain must never be compared, printed or pickled, which Python would do by recursion.
    """

    state: State
    version: int = 0
    roll: Roll | None = None
    note: str | None = None
    thrown: int | None = None  # A secret's count of the rolls so far, once it has checked them.
    action: Deed = field(init=False)  # The opening has none, and nothing before it.
    previous: Moment = field(init=False)
    _far_back: Moment | None = None
    _entry: Entry | None = None
    _extra: int = 0  # Characters, against MAX_EXTRA.
    _plays: int = 0  # Against MAX_PLAYS.

    def at(self, version: int) -> Moment:
        """Return the moment at an earlier *version*, in a few dozen steps at most."""
        then = self
        while then.version > version:
            far = then._far_back
            then = far if far and far.version >= version else then.previous
        return then

    def since(self, version: int = 0) -> list[Moment]:
        """Return the moments after *version*, oldest first, without a look at any before."""
        moments, then = [], self
        while then.version > version:
            moments.append(then)
            then = then.previous
        return moments[::-1]

    def deeds(self) -> list[tuple[Deed, str | None]]:
        """Return each action so far with its note. All else in a log follows from those."""
        return [(moment.action, moment.note) for moment in self.since()]

    def entry(self) -> Entry:
        """Return the entry that led here. A plain move's events wait until they are wanted."""
        if self._entry is None:
            events: Events = ()
            if isinstance(self.action, (TokenMove, Pass)):
                _, events = perform(self.previous.state, self.action)
            self._entry = self.entry_with(events)
        return self._entry

    def entry_with(self, events: Events) -> Entry:
        """Return the entry that led here, with these *events*."""
        entry = _Draft()
        entry.number, entry.action, entry.events = self.version, self.action, events
        entry.note, entry.checksum = self.note, None
        if self.state.rules.extra_rules and not isinstance(self.action, DieRoll):
            entry.checksum = f"{zlib.crc32(format_position(self.state).encode()):08x}"
        entry.__class__ = Entry
        return entry  # type: ignore[no-any-return]

    def moves(self) -> tuple[Move, ...]:
        """Return the legal moves for the pending roll, if there is one."""
        return () if self.roll is None else ludo.legal_moves(self.state, self.roll)

    def check_may_roll(self, player: Color | str) -> None:
        """Refuse unless *player* is to roll."""
        if player is not self.state.turn or self.state.is_over:
            check_turn(self.state, player)
        if self.roll is not None:
            raise refusal(Reason.ROLL_PENDING, player=self.state.turn)
        self._check_room()

    def roll_to_play(self, player: Color | str) -> Roll:
        """Return the pending roll, or refuse unless *player* is to play one."""
        if player is not self.state.turn or self.state.is_over:
            check_turn(self.state, player)
        if self.roll is None:
            raise refusal(Reason.NO_ROLL, player=self.state.turn)
        return self.roll

    def checked_move(self, move: Move) -> Move:
        """Return the engine's own copy of *move*, or refuse unless it plays the pending roll."""
        if isinstance(move, (TokenMove, Pass)):
            roll = self.roll_to_play(move.player)
            if (claimed := checked_roll(move.throw, self.state.rules.dice)) != roll:
                facts = {"player": self.state.turn, "roll": roll, "claimed": claimed}
                raise refusal(Reason.MISMATCH, "wrong_roll", **facts)
        return checked_move(self.state, move)

    def after(self, action: Deed, note: str | None) -> Moment:
        """Return the moment after any *action*, or refuse it."""
        state = self.state
        match action:
            case DieRoll(player=player, roll=roll, given=given):
                return self.rolled(player, checked_roll(roll, state.rules.dice), given, note)
            case TokenMove() | Pass():
                return self.moved(self.checked_move(action), note)
            case ludo.Skip():
                then = self._then(action, note, *perform(state, action))
                self._check_room()
            case ludo.Resign():
                then = self._then(action, note, *perform(state, action))
                if then.state.turn is state.turn and not then.state.is_over:
                    then.roll = self.roll  # It is another player's, and stands.
            case End(ranking=ranking, tied=tied):
                end = ludo.end_game(state, None if tied else ranking)
                if tied and not (end.tied and end.ranking == ranking):
                    raise FormatError("it ends the game in a tie that the scores do not show")
                then = self._then(action, note, end, (ludo.GameOver(end.winners, end.ranking),))
            case Amend(state=new):
                then = self._then(action, note, new, _amending(state, new))
                texts = [dict(new.notes), *own_rules(new.rules)]
                then._extra += _AMENDMENT + len(json.dumps(texts))
                self._check_room(then._extra - self._extra)
            case _:
                raise FormatError(f"{quote(action)} is not an action")
        return then

    def rolled(self, player: Color | str, roll: Roll, given: bool, note: str | None) -> Moment:
        """Return the moment after a roll that the dice can show."""
        if given is not False:
            within("given", switch, given)
        self.check_may_roll(player)
        then = self._then(_die_roll(self.state.turn, roll, given), note, self.state)
        then.roll = roll
        return then

    def moved(self, move: Move, note: str | None) -> Moment:
        """Return the moment after one of the engine's own moves for the pending roll."""
        rules = self.state.rules
        if rules.extra_rules:  # With its events at once, so that a program's rules run only once.
            then = self._then(move, note, *perform(self.state, move))
            then._extra += len(json.dumps([step.rule for step in move.steps]))
        else:
            then = self._then(move, note, ludo.apply(self.state, move))
        if has_long_plays(rules):
            then._plays += max(0, count_plays(self.state, move.throw) - _USUAL_PLAYS)
        if not move.is_pass and move.then is not None:
            then._extra += _FURTHER_STEP * (len(move.steps) - 2)
        return then

    def _then(
        self, action: Deed, note: str | None, state: State, events: Events | None = None
    ) -> Moment:
        then = Moment(state, self.version + 1)
        then.action, then.previous = action, self
        then._extra, then._plays = self._extra, self._plays
        # Two leaps of one length join into one, as in Myers's random-access stack.
        near = self._far_back or self
        far = near._far_back or near
        then._far_back = far if self.version + far.version == 2 * near.version else self
        if note is not None:
            then.note = within("note", read_note, note)
            then._extra += len(json.dumps(note))
        if events is not None:
            then._entry = then.entry_with(events)
        return then

    def _check_room(self, extra: int = 0) -> None:
        if self.version >= LAST_TURN or self._extra + extra >= MAX_EXTRA or self._plays > MAX_PLAYS:
            raise refusal(Reason.LOG_FULL, entries=f"{self.version:,}")


@cache  # Half of all entries are these few, so all logs share them.
def _die_roll(player: Color, roll: Roll, given: bool) -> DieRoll:
    return DieRoll(player=player, roll=roll, given=given)


def _amending(before: State, now: State) -> Events:
    """Return the events of an amendment, or refuse one that brings another game."""
    if now.rules != before.rules:
        raise ludo.InvalidStateError("an amendment must keep the rules of the match")
    if now.players != before.players:
        raise ludo.InvalidStateError("an amendment must keep the seats of the match")
    events = events_between(before, now, "amendment")
    # A client that has been told of the end must be told that the game goes on.
    goes_on = before.is_over and not now.is_over and now.turn is before.turn
    return (*events, ludo.TurnChanged(now.turn)) if goes_on else events


def replayed(moment: Moment, entries: Iterable[Entry | Json]) -> Moment:
    """Return where *entries* lead, or raise a `FormatError` that names the first bad one."""
    if isinstance(entries, str | bytes | Mapping) or not isinstance(entries, Iterable):
        expected("a list of entries", entries)
    if isinstance(entries, list | tuple) and len(entries) > MAX_ENTRIES:
        raise FormatError(
            f"the log is too long: {len(entries):,} entries, and the limit is {MAX_ENTRIES:,}"
        )
    rules = moment.state.rules
    for place, entry in enumerate(entries, 1):
        try:
            if not isinstance(entry, Entry):
                entry = Entry.from_json(entry, filters=rules.filters, extra_rules=rules.extra_rules)
            moment = _after_entry(moment, entry)
        except ludo.IllegalMoveError as error:
            raise FormatError(f"entry {place}: {error.reason}: {error}") from error
        except ludo.LudoError as error:
            raise FormatError(f"entry {place}: {error}") from None
    return moment


def _after_entry(moment: Moment, entry: Entry) -> Moment:
    if whole(entry.number) != moment.version + 1:
        raise FormatError(
            f"it is numbered {quote(entry.number)}: an entry is missing, repeated or out of order"
        )
    then = moment.after(entry.action, entry.note)
    if entry.checksum is not None and entry.checksum != then.entry().checksum:
        raise FormatError(
            "it led to another position when it was played: "
            "load it with the extra rules as they were then"
        )
    if not isinstance(entry.events, tuple | list):
        raise FormatError(f"events: expected a list, not {quote(entry.events)}")
    if not isinstance(entry.events, Untold) and tuple(entry.events) != (due := then.entry().events):
        details = {"events": [event.kind for event in due]}
        message = f"the events are not those of the action: {list(due)}"
        raise ludo.IllegalMoveError(message, Reason.MISMATCH, details)
    return then
