"""A game with its log, which takes no player's word for anything."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Any, Never, TypeAlias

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
from ludo_rules._internal import ByColor, checked_roll, quote, refusal, shown, typed_by_color, whole

from . import _saving
from ._entries import Entry, checked_note
from ._fairness import DiceSecret, check_log, throw
from ._progress import Progress
from ._replay import replayed
from ._requests import Request
from ._terms import Terms, agree

Json: TypeAlias = str | bytes | Mapping[str, Any]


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

    _terms: Terms
    _progress: Progress
    _moves: tuple[Move, ...]

    def __init__(self, *args: Never, **kwargs: Never) -> None:
        raise LudoError("a match comes from Match.start, Match.replay or Match.from_json")

    @classmethod
    def _of(cls, terms: Terms, progress: Progress) -> Match:
        match = object.__new__(cls)
        roll = progress.roll
        moves = () if roll is None else legal_moves(progress.state, roll)
        match.__attrs_init__(terms, progress, moves)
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
        return cls._of(agree(state, auto_play, commitment, seeds, meta), Progress(state))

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
        return cls.replay(entries=entries, **_saving.read("header", header, filters, extra_rules))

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
        return cls._of(agree(state, auto_play, commitment, seeds, meta), replayed(state, entries))

    @classmethod
    def from_json(
        cls, data: Json, *, filters: Iterable[MoveFilter] = (), extra_rules: Iterable[Rule] = ()
    ) -> Match:
        """Read a saved match, checking every entry as `replay` does."""
        return cls.replay(**_saving.read("match", data, filters, extra_rules))

    def to_json(self) -> str:
        """Return the whole record as one line of JSON."""
        return formats.to_json(self)

    @property
    def state(self) -> State:
        """The game as it stands."""
        return self._progress.state

    @property
    def pending_roll(self) -> Roll | None:
        """The roll that waits to be played, or None."""
        return self._progress.roll

    @property
    def moves(self) -> tuple[Move, ...]:
        """The legal moves for `pending_roll`. Empty if there is none."""
        return self._moves

    @property
    def version(self) -> int:
        """The length of the log."""
        return self._progress.version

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
        self, player: Color | str, roll: Roll, *, version: int | None, note: str | None = None
    ) -> Match:
        """Log a roll for *player*. It must come from the server's dice, never from the client."""
        roll = checked_roll(roll, self.state.rules.dice)
        return self._then(self._now(version).rolled(player, roll, checked_note(note)))

    def play(self, move: Move, *, version: int | None, note: str | None = None) -> Match:
        """Play one of `moves`."""
        progress = self._now(version)
        return self._then(progress.moved(progress.checked_move(move), checked_note(note)))

    def move(
        self,
        player: Color | str,
        token: int | None,
        *,
        version: int | None,
        target: int | None = None,
        die: int | None = None,
        then_token: int | None = None,
        then_target: int | None = None,
        note: str | None = None,
    ) -> Match:
        """Play the pending roll with the move that `~ludo_rules.find_move` finds."""
        progress = self._now(version)
        details = {"die": die, "then_token": then_token, "then_target": then_target}
        move = find_move(self.state, progress.roll_to_play(player), token, target=target, **details)
        return self._then(progress.moved(move, checked_note(note)))

    def resign(
        self, player: Color | str, *, version: int | None = None, note: str | None = None
    ) -> Match:
        """Take *player* out of the game. Another player's pending roll stands.

        A player may resign at any moment, so only a timer needs a *version*.
        """
        return self._then(self._now(version).resigned(player, checked_note(note)))

    def skip(self, player: Color | str, *, version: int | None, note: str | None = None) -> Match:
        """Take the turn from *player*, with any pending roll, as on a time-out."""
        return self._then(self._now(version).skipped(player, checked_note(note)))

    def end(
        self,
        ranking: Iterable[Color | str] | None = None,
        *,
        version: int | None,
        note: str | None = None,
    ) -> Match:
        """End the game now, on time or on points, as `~ludo_rules.end_game` does."""
        return self._then(self._now(version).ended(ranking, checked_note(note)))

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
                check_log(dice, self)
                note = checked_note(note)
                return self.roll(player, throw(dice, self), version=version, note=note)
            case Request("move", version, token, target):
                details = {n: getattr(request, n) for n in ("die", "then_token", "then_target")}
                then = self.move(
                    player, token, version=version, target=target, note=note, **details
                )
                check_log(dice, self)
                return then
            case Request("resign"):
                return self.resign(player, note=note)
        raise FormatError(f"expected a request from parse_request, not {quote(request)}")

    def since(self, version: int) -> tuple[Entry, ...]:
        """Return the entries made after *version*, oldest first. ``since(0)`` is the whole log."""
        return self._progress.since(self._known(version))

    def at(self, version: int) -> Match:
        """Return the match as it was at *version*. Nothing is played again, so this is quick."""
        return self._of(self._terms, self._progress.at(self._known(version)))

    def header(self) -> dict[str, Any]:
        """Return the data that never changes, as a dict of plain JSON types for `resume`."""
        return _saving.header(self._terms)

    def snapshot(self) -> dict[str, Any]:
        """Return all but the log as a dict of plain JSON types, for a client that reconnects."""
        return _saving.snapshot(self._terms, self._progress, self._moves)

    def _document(self) -> dict[str, Any]:
        return _saving.record(self._terms, self.since(0))

    def _now(self, version: int | None) -> Progress:
        if version is not None and whole(version) != self._progress.version:
            raise self._stale(version)
        return self._progress

    def _known(self, version: int) -> int:
        known = whole(version, 0, self.version)
        if known is None:
            raise self._stale(version)
        return known

    def _stale(self, version: object) -> IllegalMoveError:
        versions = {"version": self.version, "claimed": shown(version)}
        return refusal(Reason.STALE_VERSION, "stale_version", **versions)

    def _then(self, progress: Progress) -> Match:
        match = self._of(self._terms, progress)
        if match._moves and self._terms.auto_play and (move := forced_move(match._moves)):
            return self._of(self._terms, progress.moved(move, None))
        return match

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Match):
            return NotImplemented
        return self._summary() == other._summary() and self.since(0) == other.since(0)

    def __hash__(self) -> int:
        return hash(self._summary())

    def _summary(self) -> tuple[object, ...]:
        return self._terms, self.version, self.state, self.pending_roll

    def __repr__(self) -> str:
        pending = "" if self.pending_roll is None else f", pending roll {self.pending_roll!r}"
        return f"<Match at version {self.version}{pending}: {formats.format_position(self.state)}>"

    def __reduce__(self) -> tuple[Callable[..., Match], tuple[State, tuple[Entry, ...]]]:
        replay = partial(self.replay, **_saving.settings(self._terms))
        return replay, (self.initial_state, self.since(0))

    def __copy__(self) -> Match:
        return self

    def __deepcopy__(self, memo: object) -> Match:
        return self
