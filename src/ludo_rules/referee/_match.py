"""A game with its log, which takes no player's word for anything."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterable, Mapping
from functools import cache, partial
from typing import Any, Final, Never, cast

from attrs import field, frozen

import ludo_rules as ludo
from ludo_rules import Color, Dice, FormatError, Move, MoveFilter, Roll, Rule, State, formats
from ludo_rules._internal import (
    ByColor,
    check_game_is_on,
    check_state,
    checked_roll,
    draft_of,
    refusal,
    shown,
    whole,
)
from ludo_rules._json import LARGEST_RECORD, fields, json_text, parsed
from ludo_rules._json.fields import Json, document, expected, unchecked, within
from ludo_rules._json.records import plain, read_state, write

from ._dice import DiceSecret, checked_dice_terms, throw
from ._entries import Amend, End, Entry, Untold, entry_fields
from ._log import MAX_ENTRIES, Moment, replayed
from ._requests import MOVE_DETAILS, Request

MAX_META: Final = 2**16  # Characters of JSON.
_SETTINGS: Final = ("auto_play", "commitment", "seeds", "meta")

# Frozen objects are slow to fill, and each step makes one.
_draft_of: Final[Callable[[type], Callable[[], Any]]] = cache(draft_of)


@frozen(init=False, repr=False)
class Match:
    """A game as a server holds it. Get one from `start`, `resume`, `replay` or `from_json`.

    A match is immutable: each step returns a new one, or raises an `~ludo_rules.IllegalMoveError`.
    Give each step the *version* that it is meant for, so that a repeated request or a late timer is
    refused. None turns that check off. A step's *note* is kept in its `Entry`.

    >>> from ludo_rules.referee import Match
    >>> match = Match.start(new_game(2, Ruleset(tokens_out=1)))
    >>> match = match.roll("red", 6, version=0)
    >>> [(move.token, move.target) for move in match.moves]
    [(0, 6), (1, 0), (2, 0), (3, 0)]
    >>> match.move("red", 2, version=1).state.tokens["red"]
    (0, -1, 0, -1)
    """

    state: State
    """The game as it stands."""
    pending_roll: Roll | None
    """The roll that waits to be played, or None."""
    moves: tuple[Move, ...] = field(eq=False)
    """The legal moves for `pending_roll`. Empty if there is none."""
    version: int
    """The length of the log."""
    initial_state: State
    """The state at version 0."""
    auto_play: bool
    """Whether forced moves and passes are played at once."""
    commitment: str | None
    """The SHA-256 of the dice secret, if the dice are checkable."""
    _seeds: tuple[tuple[Color, str], ...]
    _meta: str  # As JSON, which nobody can change.
    _moment: Moment = field(eq=Moment.deeds, hash=False)

    def __init__(self, *args: Never, **kwargs: Never) -> None:
        raise ludo.LudoError("a match comes from Match.start, Match.replay or Match.from_json")

    @classmethod
    def start(
        cls,
        state: State,
        *,
        auto_play: bool = True,
        commitment: str | None = None,
        seeds: Mapping[Any, str] | None = None,
        meta: Mapping[str, Any] | None = None,
    ) -> Match:
        """Begin a match at *state*, with an empty log.

        :param auto_play: Play forced moves and passes at once.
        :param commitment: For checkable dice, `DiceSecret.commitment`.
        :param seeds: With a commitment, the text that each colour adds to the dice.
        :param meta: Your own JSON, such as names or a table's id. Snapshots and records show it.
        """
        check_state(state)
        if state.rules.filters or state.rules.extra_rules:  # Their names may be of any length.
            within("this match could not be loaded again", formats.to_json, state)
        terms = (
            within("auto_play", fields.switch, auto_play),
            *checked_dice_terms(state, commitment, seeds),
            within("meta", partial(json_text, limit=MAX_META), {} if meta is None else meta),
        )
        match = object.__new__(cls)
        match.__attrs_init__(state, None, (), 0, state, *terms, Moment(state))
        return match

    @classmethod
    def resume(
        cls,
        header: Json,
        entries: Iterable[Entry | Json],
        *,
        filters: Iterable[MoveFilter] = (),
        extra_rules: Iterable[Rule] = (),
    ) -> Match:
        """Rebuild a match from its `header` and its log, checking every entry as `replay` does."""
        return cls.replay(entries=entries, **_read("header", header, filters, extra_rules))

    @classmethod
    def replay(
        cls,
        initial_state: State | Json,
        entries: Iterable[Entry | Json],
        *,
        auto_play: bool = True,
        commitment: str | None = None,
        seeds: Mapping[Any, str] | None = None,
        meta: Mapping[str, Any] | None = None,
        filters: Iterable[MoveFilter] = (),
        extra_rules: Iterable[Rule] = (),
    ) -> Match:
        """Rebuild a match from its log, checking each entry and adding none.

        The state and the entries may be in JSON, with *filters* and *extra_rules* as for
        `~ludo_rules.formats.state_from_json`. The first bad entry is a `~ludo_rules.FormatError`
        that gives its number and the reason. The other arguments are those of `start`.
        """
        state = initial_state
        if not isinstance(state, State):
            state = formats.state_from_json(state, filters=filters, extra_rules=extra_rules)
        match = cls.start(state, auto_play=auto_play, commitment=commitment, seeds=seeds, meta=meta)
        return match._at(replayed(match._moment, entries))

    @classmethod
    def from_json(
        cls, data: Json, *, filters: Iterable[MoveFilter] = (), extra_rules: Iterable[Rule] = ()
    ) -> Match:
        """Read a saved match, checking every entry as `replay` does, and then its result."""
        record = _read("match", data, filters, extra_rules)
        result = record.pop("result", None)  # Records of earlier releases have none.
        match = cls.replay(**record)
        if result is not None:
            within("result", match._check_result, result)
        return match

    def to_json(self) -> str:
        """Return the whole record as one line of JSON."""
        return formats.to_json(self)

    @property
    def seeds(self) -> ByColor[str]:
        """What the players added to checkable dice, in seat order."""
        return cast("ByColor[str]", dict(self._seeds))

    @property
    def meta(self) -> dict[str, Any]:
        """A copy of the host's own JSON. It is empty if there is none."""
        return dict(json.loads(self._meta))

    def roll(
        self,
        player: Color | str,
        roll: Roll,
        *,
        version: int | None,
        note: str | None = None,
        given: bool = False,
    ) -> Match:
        """Log a roll for *player*. It must come from the server, never from the client.

        A roll that the host chooses is *given*. The log says so, and it uses up no checkable die.
        """
        roll = checked_roll(roll, self.state.rules.dice)
        return self._then(self._now(version).rolled(player, roll, given, note))

    def play(self, move: Move, *, version: int | None, note: str | None = None) -> Match:
        """Play one of `moves`."""
        now = self._now(version)
        return self._then(now.moved(now.checked_move(move), note))

    def move(
        self,
        player: Color | str,
        token: int | None,
        *,
        version: int | None,
        target: int | None = None,
        die: int | None = None,
        color: Color | str | None = None,
        then_token: int | None = None,
        then_target: int | None = None,
        then: Iterable[Mapping[str, Any]] = (),
        note: str | None = None,
    ) -> Match:
        """Play the pending roll with the move that `~ludo_rules.find_move` finds."""
        now = self._now(version)
        move = ludo.find_move(
            self.state,
            now.roll_to_play(player),
            token,
            target=target,
            die=die,
            color=color,
            then_token=then_token,
            then_target=then_target,
            then=then,
        )
        return self._then(now.moved(move, note))

    def resign(
        self, player: Color | str, *, version: int | None = None, note: str | None = None
    ) -> Match:
        """Take *player* out of the game. Another player's pending roll stands.

        A player may resign at any moment, so only a timer needs a *version*.
        """
        return self._then(self._now(version).after(ludo.Resign(player=player), note))

    def skip(self, player: Color | str, *, version: int | None, note: str | None = None) -> Match:
        """Take the turn from *player*, with any pending roll, as on a time-out."""
        return self._then(self._now(version).after(ludo.Skip(player=player), note))

    def end(
        self,
        ranking: Iterable[Color | str] | None = None,
        *,
        version: int | None,
        note: str | None = None,
    ) -> Match:
        """End the game now, on time or on points, as `~ludo_rules.end_game` does."""
        now, end = self._now(version), ludo.end_game(self.state, ranking)
        return self._then(now.after(End(ranking=end.ranking, tied=end.tied), note))

    def amend(self, state: State, *, version: int | None, note: str | None = None) -> Match:
        """Put another *state* of the same rules and seats in force, and drop any pending roll.

        This is how a host undoes a move, or grants a reroll or a power-up. It is one more entry,
        so the log keeps all that happened, and checkable dice go on from where they were.

        A game with checkable dice cannot be amended once it is over: its secret may be public.
        """
        now = self._now(version)
        if self.commitment is not None:
            check_game_is_on(self.state)
        return self._then(now.after(Amend(state=state), note))

    def handle(
        self,
        request: Request,
        *,
        player: Color | str,
        dice: Dice | DiceSecret,
        note: str | None = None,
    ) -> Match:
        """Carry out a client's request as *player*. The server must know who that is.

        The *dice* are thrown only for a roll that is allowed. If the match has a commitment,
        they must be its secret, and the log must follow from that secret and the `seeds`.
        """
        match request:
            case Request("roll", version):
                self._now(version).check_may_roll(player)
                return self.roll(player, throw(dice, self), version=version, note=note)
            case Request("move", version, token):
                details = {name: getattr(request, name) for name in MOVE_DETAILS}
                then = self.move(player, token, version=version, note=note, **details)
                if isinstance(dice, DiceSecret) and dice.commitment == self.commitment:
                    dice._check_log(self)
                return then
            case Request("resign"):
                return self.resign(player, note=note)
        return expected("a request from parse_request", request)

    def since(self, version: int) -> tuple[Entry, ...]:
        """Return the entries made after *version*, oldest first. ``since(0)`` is the whole log."""
        return tuple(map(Moment.entry, self._moment.since(self._known(version))))

    def at(self, version: int) -> Match:
        """Return the match as it was at *version*. Nothing is played again, so this is quick."""
        return self._at(self._moment.at(self._known(version)))

    def header(self) -> dict[str, Any]:
        """Return the data that never changes, as a dict of plain JSON types for `resume`."""
        return document("header", {**self._settings(), "initial_state": write(self.initial_state)})

    def snapshot(self, *, since: int | None = None) -> dict[str, Any]:
        """Return all but the log as a dict of plain JSON types, for a client.

        Give the version that the client has as *since*, and it also holds the ``entries`` after
        that. The client then has both what to animate and the moves to offer.
        """
        shot = {
            "version": self.version,
            **self._result(),
            "pending_roll": plain(self.pending_roll),
            "moves": list(map(write, self.moves)),
            **self._settings(),
        }
        if since is not None:
            shot["entries"] = list(map(write, self.since(since)))
        return document("snapshot", shot)

    def _now(self, version: int | None) -> Moment:
        """Return the present moment, for a step that is meant for *version*."""
        if version is not None and whole(version) != self.version:
            raise self._stale(version)
        return self._moment

    def _known(self, version: int) -> int:
        if (known := whole(version, 0, self.version)) is None:
            raise self._stale(version)
        return known

    def _stale(self, version: object) -> ludo.IllegalMoveError:
        return refusal(ludo.Reason.STALE_VERSION, version=self.version, claimed=shown(version))

    def _then(self, moment: Moment) -> Match:
        """Return the match at a new moment, or after the move that is then played at once."""
        moves = moment.moves()
        if moves and self.auto_play and (move := ludo.forced_move(moves, moment.state)):
            return self._at(moment.moved(move, None))
        return self._at(moment, moves)

    def _at(self, moment: Moment, moves: tuple[Move, ...] = ()) -> Match:
        """Return the match on the same terms at another moment, whose *moves* may be known."""
        match = _draft_of(type(self))()
        match.state, match.pending_roll, match.version = moment.state, moment.roll, moment.version
        match.moves, match._moment = moves or moment.moves(), moment
        match.initial_state, match.auto_play = self.initial_state, self.auto_play
        match.commitment, match._seeds, match._meta = self.commitment, self._seeds, self._meta
        match.__class__ = type(self)
        return match  # type: ignore[no-any-return]

    def _settings(self) -> dict[str, Any]:
        """Return the keyword arguments of `start`, which are JSON fields too."""
        dice = {"commitment": self.commitment, "seeds": plain(self.seeds)}
        meta = self.meta
        return {"auto_play": self.auto_play, **dice, **({"meta": meta} if meta else {})}

    def _bare_log(self) -> list[Entry]:
        """Return the log without its events, which follow from the actions."""
        return [moment.entry_with(Untold()) for moment in self._moment.since()]

    def _record(self) -> dict[str, Any]:
        entries = list(map(entry_fields, self._bare_log()))
        return self.header() | {"kind": "match", "entries": entries, "result": self._result()}

    def _result(self) -> dict[str, Any]:
        """Return the state, and spell out what follows from it for those without the rules."""
        state = self.state
        names = ["is_over", "winners", "ranking", *(["scores"] if state.rules.points else [])]
        return {"state": write(state), **{name: plain(getattr(state, name)) for name in names}}

    def _check_result(self, stored: object) -> None:
        rules, due = self.state.rules, self._result() | {"state": self.state}
        readers: dict[str, Any] = dict.fromkeys(due, unchecked)
        readers["state"] = partial(read_state, rules.filters, rules.extra_rules)
        if fields.read_fields(stored, readers) != due:
            raise FormatError(
                "the entries lead to another: the record was edited, or its rules have changed"
            )

    def __repr__(self) -> str:
        pending = "" if self.pending_roll is None else f", pending roll {self.pending_roll!r}"
        return f"<Match at version {self.version}{pending}: {formats.format_position(self.state)}>"

    def __reduce__(self) -> tuple[Callable[..., Match], tuple[State, list[Entry]]]:
        return partial(self.replay, **self._settings()), (self.initial_state, self._bare_log())

    def __copy__(self) -> Match:
        return self

    def __deepcopy__(self, memo: object) -> Match:
        return self


write.register(Match, Match._record)


def _read(
    kind: str, data: object, filters: Iterable[MoveFilter], extra_rules: Iterable[Rule]
) -> dict[str, Any]:
    """Return the fields of a saved match or of a header."""
    readers: dict[str, Any] = dict.fromkeys(_SETTINGS, unchecked)
    readers["initial_state"] = partial(read_state, filters, extra_rules)
    if kind == "match":
        readers |= {"entries": fields.list_of(unchecked, MAX_ENTRIES), "result": fields.members_of}
    return fields.read_document(kind, parsed(data, LARGEST_RECORD), readers, [*_SETTINGS, "result"])
