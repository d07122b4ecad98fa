"""A game with its log, which takes no player's word for anything."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from itertools import count
from numbers import Integral, Real
from typing import Any, Final, Never

from attrs import frozen

from ludo_rules import (
    Color,
    Dice,
    FormatError,
    IllegalMoveError,
    LudoError,
    Move,
    MoveFilter,
    Reason,
    Roll,
    Rule,
    State,
    find_move,
    forced_move,
    formats,
    legal_moves,
)
from ludo_rules._internal import (
    ByColor,
    check_game_is_on,
    check_state,
    checked_roll,
    quote,
    refusal,
    shown,
    typed_by_color,
    whole,
)
from ludo_rules._json import LARGEST_RECORD, MAX_DEPTH, decode, parsed
from ludo_rules._json.fields import (
    Json,
    by_color,
    document,
    list_of,
    members_of,
    nullable,
    read_fields,
    read_kind,
    short_text,
    switch,
    unchecked,
    within,
)
from ludo_rules._json.records import plain

from ._dice import DiceSecret, checked_commitment, throw
from ._log import MAX_ENTRIES, UNTOLD, Entry, Moment, read_state, replayed
from ._requests import MOVE_DETAILS, Request

MAX_SEED: Final = 256
MAX_META: Final = 2**16  # Characters of JSON.
_SETTINGS: Final = ("auto_play", "commitment", "seeds", "meta")


@frozen(init=False, eq=False, repr=False)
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

    _terms: _Terms
    _moment: Moment
    _moves: tuple[Move, ...]

    def __init__(self, *args: Never, **kwargs: Never) -> None:
        raise LudoError("a match comes from Match.start, Match.replay or Match.from_json")

    @classmethod
    def _of(cls, terms: _Terms, moment: Moment, moves: tuple[Move, ...] = ()) -> Match:
        if moment.roll is not None and not moves:
            moves = legal_moves(moment.state, moment.roll)
        match = object.__new__(cls)
        match.__attrs_init__(terms, moment, moves)
        return match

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
        return cls._of(_agree(state, auto_play, commitment, seeds, meta), Moment.opening(state))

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
        return cls._of(_agree(state, auto_play, commitment, seeds, meta), replayed(state, entries))

    @classmethod
    def from_json(
        cls, data: Json, *, filters: Iterable[MoveFilter] = (), extra_rules: Iterable[Rule] = ()
    ) -> Match:
        """Read a saved match, checking every entry as `replay` does, and then its result."""
        fields = _read("match", data, filters, extra_rules)
        result = fields.pop("result", None)  # Records of earlier releases have none.
        match = cls.replay(**fields)
        if result is not None:
            within("result", match._check_result, result)
        return match

    def to_json(self) -> str:
        """Return the whole record as one line of JSON."""
        return formats.to_json(self)

    @property
    def state(self) -> State:
        """The game as it stands."""
        return self._moment.state

    @property
    def pending_roll(self) -> Roll | None:
        """The roll that waits to be played, or None."""
        return self._moment.roll

    @property
    def moves(self) -> tuple[Move, ...]:
        """The legal moves for `pending_roll`. Empty if there is none."""
        return self._moves

    @property
    def version(self) -> int:
        """The length of the log."""
        return self._moment.version

    @property
    def initial_state(self) -> State:
        """The state at version 0."""
        return self._terms.initial_state

    @property
    def auto_play(self) -> bool:
        """Whether forced moves and passes are played at once."""
        return self._terms.auto_play

    @property
    def commitment(self) -> str | None:
        """The SHA-256 of the dice secret, if the dice are checkable."""
        return self._terms.commitment

    @property
    def seeds(self) -> ByColor[str]:
        """What the players added to checkable dice, in seat order."""
        return typed_by_color(dict(self._terms.seeds))

    @property
    def meta(self) -> dict[str, Any]:
        """A copy of the host's own JSON. It is empty if there is none."""
        return dict(json.loads(self._terms.meta))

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
        roll = checked_roll(roll, self._moment.state.rules.dice)
        if given is not False:
            within("given", switch, given)
        return self._then(self._now(version).rolled(player, roll, given, note))

    def play(self, move: Move, *, version: int | None, note: str | None = None) -> Match:
        """Play one of `moves`."""
        moment = self._now(version)
        return self._then(moment.moved(moment.checked_move(move), note))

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
        moment = self._now(version)
        move = find_move(
            moment.state,
            moment.roll_to_play(player),
            token,
            target=target,
            die=die,
            color=color,
            then_token=then_token,
            then_target=then_target,
            then=then,
        )
        return self._then(moment.moved(move, note))

    def resign(
        self, player: Color | str, *, version: int | None = None, note: str | None = None
    ) -> Match:
        """Take *player* out of the game. Another player's pending roll stands.

        A player may resign at any moment, so only a timer needs a *version*.
        """
        return self._then(self._now(version).resigned(player, note))

    def skip(self, player: Color | str, *, version: int | None, note: str | None = None) -> Match:
        """Take the turn from *player*, with any pending roll, as on a time-out."""
        return self._then(self._now(version).skipped(player, note))

    def end(
        self,
        ranking: Iterable[Color | str] | None = None,
        *,
        version: int | None,
        note: str | None = None,
    ) -> Match:
        """End the game now, on time or on points, as `~ludo_rules.end_game` does."""
        return self._then(self._now(version).ended(ranking, note))

    def amend(self, state: State, *, version: int | None, note: str | None = None) -> Match:
        """Put another *state* of the same rules and seats in force, and drop any pending roll.

        This is how a host undoes a move, or grants a reroll or a power-up. It is one more entry,
        so the log keeps all that happened, and checkable dice go on from where they were.

        A game with checkable dice cannot be amended once it is over: its secret may be public.
        """
        moment = self._now(version)
        if self.commitment is not None:
            check_game_is_on(moment.state)
        return self._then(moment.amended(state, note))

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
        raise FormatError(f"expected a request from parse_request, not {quote(request)}")

    def since(self, version: int) -> tuple[Entry, ...]:
        """Return the entries made after *version*, oldest first. ``since(0)`` is the whole log."""
        return tuple([moment.entry() for moment in self._moment.since(self._known(version))])

    def at(self, version: int) -> Match:
        """Return the match as it was at *version*. Nothing is played again, so this is quick."""
        return self._of(self._terms, self._moment.at(self._known(version)))

    def header(self) -> dict[str, Any]:
        """Return the data that never changes, as a dict of plain JSON types for `resume`."""
        return document("header", self._opening())

    def snapshot(self, *, since: int | None = None) -> dict[str, Any]:
        """Return all but the log as a dict of plain JSON types, for a client.

        Give the version that the client has as *since*, and it also holds the ``entries`` after
        that. The client then has both what to animate and the moves to offer.
        """
        fields = {
            "version": self.version,
            **self._result(),
            "pending_roll": plain(self.pending_roll),
            "moves": list(map(formats.to_dict, self._moves)),
            **self._terms.settings(),
        }
        if since is not None:
            fields["entries"] = list(map(formats.to_dict, self.since(since)))
        return document("snapshot", fields)

    def _document(self) -> dict[str, Any]:
        entries = [entry._fields() for entry in self._bare_log()]
        return document("match", {**self._opening(), "entries": entries, "result": self._result()})

    def _bare_log(self) -> list[Entry]:
        """Return the log without its events, which follow from the actions."""
        return [moment.entry_with(UNTOLD) for moment in self._moment.since(0)]

    def _opening(self) -> dict[str, Any]:
        return {**self._terms.settings(), "initial_state": formats.to_dict(self.initial_state)}

    def _result(self) -> dict[str, Any]:
        """Return the state, and spell out what follows from it for those without the rules."""
        state = self.state
        names = ["is_over", "winners", "ranking", *(["scores"] if state.rules.points else [])]
        return {"state": formats.to_dict(state), **{n: plain(getattr(state, n)) for n in names}}

    def _check_result(self, stored: Mapping[str, Any]) -> None:
        rules, due = self.state.rules, self._result() | {"state": self.state}
        readers: dict[str, Any] = dict.fromkeys(due, unchecked)
        readers["state"] = partial(read_state, rules.filters, rules.extra_rules)
        if read_fields(stored, readers) != due:
            raise FormatError(
                "the entries lead to another: the record was edited, or its rules have changed"
            )

    def _now(self, version: int | None) -> Moment:
        moment = self._moment
        if version is not None and whole(version) != moment.version:
            raise self._stale(version)
        return moment

    def _known(self, version: int) -> int:
        known = whole(version, 0, self._moment.version)
        if known is None:
            raise self._stale(version)
        return known

    def _stale(self, version: object) -> IllegalMoveError:
        versions = {"version": self.version, "claimed": shown(version)}
        return refusal(Reason.STALE_VERSION, "stale_version", **versions)

    def _then(self, moment: Moment) -> Match:
        if moment.roll is None:
            return self._of(self._terms, moment)
        moves = legal_moves(moment.state, moment.roll)
        if self._terms.auto_play and (move := forced_move(moves, moment.state)):
            return self._of(self._terms, moment.moved(move, None))
        return self._of(self._terms, moment, moves)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Match):
            return NotImplemented
        return self._summary() == other._summary() and self._deeds() == other._deeds()

    def __hash__(self) -> int:
        return hash(self._summary())

    def _summary(self) -> tuple[object, ...]:
        return self._terms, self.version, self.state, self.pending_roll

    def _deeds(self) -> list[object]:
        return [(moment.action, moment.note) for moment in self._moment.since(0)]

    def __repr__(self) -> str:
        pending = "" if self.pending_roll is None else f", pending roll {self.pending_roll!r}"
        return f"<Match at version {self.version}{pending}: {formats.format_position(self.state)}>"

    def __reduce__(self) -> tuple[Callable[..., Match], tuple[State, list[Entry]]]:
        replay = partial(self.replay, **self._terms.settings())
        return replay, (self.initial_state, self._bare_log())

    def __copy__(self) -> Match:
        return self

    def __deepcopy__(self, memo: object) -> Match:
        return self


def _read(
    kind: str, data: object, filters: Iterable[MoveFilter], extra_rules: Iterable[Rule]
) -> dict[str, Any]:
    """Return the fields of a saved match or of a header."""
    members = parsed(data, LARGEST_RECORD)
    read_kind(members, [kind])
    readers: dict[str, Any] = dict.fromkeys(_SETTINGS, unchecked)
    readers["initial_state"] = partial(read_state, filters, extra_rules)
    if kind == "match":
        readers |= {"entries": list_of(unchecked, MAX_ENTRIES), "result": members_of}
    return read_fields(members, readers, optional=[*_SETTINGS, "result"])


@frozen
class _Terms:
    """The opening, the manner of play, the public half of the dice, and the host's own data."""

    initial_state: State
    auto_play: bool
    commitment: str | None
    seeds: tuple[tuple[Color, str], ...]  # In seat order.
    meta: str  # As JSON, which nobody can change.

    def settings(self) -> dict[str, Any]:
        """Return the keyword arguments of `Match.start`, which are JSON fields too."""
        meta = json.loads(self.meta)
        return {
            "auto_play": self.auto_play,
            "commitment": self.commitment,
            "seeds": {color.value: seed for color, seed in self.seeds},
            **({"meta": meta} if meta else {}),
        }


def _agree(
    state: State, auto_play: bool, commitment: str | None, seeds: object, meta: object
) -> _Terms:
    """Return checked terms."""
    check_state(state)
    if state.rules.filters or state.rules.extra_rules:  # Their names may be of any length.
        within("this match could not be loaded again", formats.to_json, state)
    within("auto_play", switch, auto_play)
    commitment = within("commitment", nullable(checked_commitment), commitment)
    given = within("seeds", nullable(by_color(short_text(MAX_SEED))), seeds) or {}
    if given and commitment is None:
        raise FormatError("seeds: they mean nothing without a commitment")
    for color in given:
        if color not in state.tokens:
            raise FormatError(f"seeds: {color} is not in this game")
    in_order = tuple((color, given[color]) for color in state.players if color in given)
    return _Terms(state, auto_play, commitment, in_order, within("meta", _meta, meta))


def _meta(meta: object) -> str:
    try:
        ready = {} if meta is None else _json_ready(members_of(meta), MAX_DEPTH, count())
        return decode(json.dumps(ready, allow_nan=False, sort_keys=True), MAX_META)
    except (ValueError, OverflowError) as error:
        raise FormatError(str(error)) from None


def _json_ready(value: object, depth: int, seen: Iterator[int]) -> object:
    if next(seen) > MAX_META:  # One list can stand in another many times, at no cost in memory.
        raise FormatError(f"it is too long: the limit is {MAX_META:,} characters of JSON")
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, Real):  # NumPy's numbers.
        return int(value) if isinstance(value, Integral) else float(value)
    if not depth:
        raise FormatError(f"nested more than {MAX_DEPTH} deep")
    if isinstance(value, list | tuple):
        return [_json_ready(item, depth - 1, seen) for item in value]
    if isinstance(value, Mapping) and all(isinstance(key, str) for key in value):
        return {key: _json_ready(item, depth - 1, seen) for key, item in value.items()}
    raise FormatError(f"{quote(value)} has no JSON form")
