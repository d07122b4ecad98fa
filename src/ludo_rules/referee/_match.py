"""A game with its log, which takes no player's word for anything."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Any, Never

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
    State,
    find_move,
    forced_move,
    formats,
)
from ludo_rules._core.by_color import ByColor, typed_by_color
from ludo_rules._core.dice import checked_roll
from ludo_rules._core.inputs import quote, whole
from ludo_rules.formats._writing import body

from . import _saving
from ._entries import Entry
from ._fairness import DiceSecret, throw
from ._progress import Progress
from ._replay import replayed
from ._requests import Request
from ._terms import Terms, agree


@frozen(init=False, eq=False, repr=False)
class Match:
    """A game as a server holds it. Get one from `start`, `replay` or `from_json`.

    A match is immutable: each step returns a new one, or raises an `~ludo_rules.IllegalMoveError`.
    Each must be given the *version* that it is meant for, which makes a retried request or a late
    timer harmless. None opts out.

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

    def __init__(self, *args: Never, **kwargs: Never) -> None:
        raise LudoError("a match comes from Match.start, Match.replay or Match.from_json")

    @classmethod
    def _of(cls, terms: Terms, progress: Progress) -> Match:
        match = object.__new__(cls)
        match.__attrs_init__(terms, progress)
        return match

    @classmethod
    def start(
        cls,
        state: State,
        *,
        auto_play: bool = True,
        commitment: str | None = None,
        seeds: Mapping[Any, str] | None = None,
    ) -> Match:
        """Begin a match at *state*, with an empty log.

        :param auto_play: Play forced moves and passes at once.
        :param commitment: For checkable dice, `DiceSecret.commitment`.
        :param seeds: With a commitment, the text that each colour adds to the dice.
        """
        return cls._of(agree(state, auto_play, commitment, seeds), Progress(state))

    @classmethod
    def replay(
        cls,
        initial_state: State | str | bytes | Mapping[str, Any],
        entries: Iterable[Entry | str | bytes | Mapping[str, Any]],
        *,
        auto_play: bool = True,
        commitment: str | None = None,
        seeds: Mapping[Any, str] | None = None,
        filters: Iterable[MoveFilter] = (),
    ) -> Match:
        """Rebuild a match from its log, checking each entry and adding none.

        The state and the entries may be in JSON, with *filters* as for
        `~ludo_rules.formats.state_from_json`. The first bad entry is a `~ludo_rules.FormatError`
        that gives its number and the reason. The other arguments are those of `start`.
        """
        if not isinstance(initial_state, State):
            initial_state = formats.state_from_json(initial_state, filters=filters)
        terms = agree(initial_state, auto_play, commitment, seeds)
        return cls._of(terms, replayed(initial_state, entries))

    @classmethod
    def from_json(
        cls, data: str | bytes | Mapping[str, Any], *, filters: Iterable[MoveFilter] = ()
    ) -> Match:
        """Read a saved match, checking every entry as `replay` does."""
        return cls.replay(**_saving.read(data, filters))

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
        return self._progress.moves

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

    def roll(self, player: Color | str, roll: Roll, *, version: int | None) -> Match:
        """Log a roll for *player*. It must come from the server's die, never from the client."""
        roll = checked_roll(roll)
        return self._then(self._at(version).rolled(player, roll))

    def move(
        self,
        player: Color | str,
        token: int | None,
        *,
        version: int | None,
        target: int | None = None,
    ) -> Match:
        """Play the pending roll. *token* and *target* are as for `~ludo_rules.find_move`."""
        progress = self._at(version)
        move = find_move(progress.state, progress.roll_to_play(player), token, target=target)
        return self._then(progress.moved(move))

    def resign(self, player: Color | str, *, version: int | None) -> Match:
        """Take *player* out of the game. Another player's pending roll stands."""
        return self._then(self._at(version).resigned(player))

    def skip(self, player: Color | str, *, version: int | None) -> Match:
        """Take the turn from *player*, with any pending roll, as on a time-out."""
        return self._then(self._at(version).skipped(player))

    def handle(self, request: Request, *, player: Color | str, dice: Dice | DiceSecret) -> Match:
        """Carry out a client's request for the *player* whom the server knows it to be.

        The *dice* are thrown only for a roll that is allowed. If the match has a commitment,
        they must be its secret.
        """
        match request:
            case Request("roll", version):
                self._at(version).check_may_roll(player)
                return self.roll(player, throw(dice, self), version=version)
            case Request("move", version, token, target):
                return self.move(player, token, version=version, target=target)
            case Request("resign", version):
                return self.resign(player, version=version)
        raise FormatError(f"expected a request from parse_request, not {quote(request)}")

    def since(self, version: int) -> tuple[Entry, ...]:
        """Return the entries made after *version*, oldest first. ``since(0)`` is the whole log."""
        known = whole(version, 0, self.version)
        if known is None:
            raise self._stale(version)
        return self._progress.since(known)

    def snapshot(self) -> dict[str, Any]:
        """Return all but the log as a dict of plain JSON types, for a client that reconnects."""
        return _saving.snapshot(self._terms, self._progress)

    def _at(self, version: int | None) -> Progress:
        if version is not None and whole(version) != self._progress.version:
            raise self._stale(version)
        return self._progress

    def _stale(self, version: object) -> IllegalMoveError:
        return IllegalMoveError(
            f"the match is at version {self.version}, not {quote(version)}", Reason.STALE_VERSION
        )

    def _then(self, progress: Progress) -> Match:
        if progress.moves and self._terms.auto_play and (move := forced_move(progress.moves)):
            progress = progress.moved(move)
        return self._of(self._terms, progress)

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


@body.register
def _match(match: Match) -> dict[str, Any]:
    return _saving.record(match._terms, match.since(0))
