"""What can happen in a game. A front end that follows these alone shows the right board."""

from collections.abc import Iterable
from typing import Any, ClassVar, Literal, TypeAlias

from attrs import field, frozen

from ..colors import Color, as_player

PassReason: TypeAlias = Literal["no_move", "third_six", "off_board", "skipped", "banked"]
ExtraRollReason: TypeAlias = Literal["six", "capture", "home", "another_try", "rethrow", "rule"]


def _as_tuple(items: Iterable[Any]) -> tuple[Any, ...]:
    return tuple(items)


def _as_players(players: Iterable[Color | str]) -> tuple[Color, ...]:
    return tuple(map(as_player, players))


@frozen
class Moved:
    """A token moved."""

    kind: ClassVar[Literal["moved"]] = "moved"

    player: Color = field(converter=as_player)
    """The token's owner."""
    token: int
    source: int
    """The position that it left."""
    path: tuple[int, ...] = field(converter=_as_tuple)
    """Each position that it stepped on. It now stands on the last."""


@frozen
class Captured:
    """A token was captured, and is back in its yard."""

    kind: ClassVar[Literal["captured"]] = "captured"

    player: Color = field(converter=as_player)
    """The owner of the captured token."""
    token: int
    source: int
    """The position that it lost."""
    by: Color = field(converter=as_player)
    """Who captured it."""


@frozen
class Placed:
    """A token was put down without walking there."""

    kind: ClassVar[Literal["placed"]] = "placed"

    player: Color = field(converter=as_player)
    """The token's owner."""
    token: int
    source: int
    """The position that it left."""
    target: int
    """The position on which it now stands."""
    reason: str
    """``"jump"``, or the name of the option or `Rule` that put it there.

    The options are ``repel``, ``capturer_goes_home``, ``capture_to_start`` and
    ``third_six_returns``.
    """


@frozen
class ReachedHome:
    """The token that was just moved or placed is home."""

    kind: ClassVar[Literal["reached_home"]] = "reached_home"

    player: Color = field(converter=as_player)
    token: int


@frozen
class BonusEarned:
    """A step earned a further move. The next `Moved` plays it; if there is none, it was lost."""

    kind: ClassVar[Literal["bonus_earned"]] = "bonus_earned"

    player: Color = field(converter=as_player)
    steps: int
    """How far the further move goes."""
    reason: Literal["capture", "home"]


@frozen
class ScoreChanged:
    """Under ``points``, a player's score went up or down."""

    kind: ClassVar[Literal["score_changed"]] = "score_changed"

    player: Color = field(converter=as_player)
    score: int
    """The new score."""


@frozen
class Passed:
    """A player moved nothing."""

    kind: ClassVar[Literal["passed"]] = "passed"

    player: Color = field(converter=as_player)
    reason: PassReason
    """``"no_move"``, ``"third_six"``, ``"off_board"``, ``"skipped"`` or ``"banked"``."""


@frozen
class ExtraRoll:
    """The same player rolls again: once, however many reasons there are."""

    kind: ClassVar[Literal["extra_roll"]] = "extra_roll"

    player: Color = field(converter=as_player)
    reasons: tuple[ExtraRollReason, ...] = field(converter=_as_tuple)
    """Some of ``"six"``, ``"capture"``, ``"home"``, ``"another_try"`` and ``"rethrow"``.

    It is ``"rule"`` alone if a `Rule` kept a turn that would have passed.
    """


@frozen
class TurnChanged:
    """The turn passed."""

    kind: ClassVar[Literal["turn_changed"]] = "turn_changed"

    player: Color = field(converter=as_player)
    """Who rolls next."""


@frozen
class Finished:
    """A player has brought enough tokens home."""

    kind: ClassVar[Literal["finished"]] = "finished"

    player: Color = field(converter=as_player)


@frozen
class Resigned:
    """A player resigned."""

    kind: ClassVar[Literal["resigned"]] = "resigned"

    player: Color = field(converter=as_player)


@frozen
class Withdrawn:
    """A token went back to its yard, because its owner left a game that goes on."""

    kind: ClassVar[Literal["withdrawn"]] = "withdrawn"

    player: Color = field(converter=as_player)
    token: int
    source: int
    """The position that it left."""


@frozen
class GameOver:
    """The game ended."""

    kind: ClassVar[Literal["game_over"]] = "game_over"

    winners: tuple[Color, ...] = field(converter=_as_players)
    ranking: tuple[Color, ...] = field(converter=_as_players)


Event: TypeAlias = (
    Moved
    | Captured
    | Placed
    | ReachedHome
    | BonusEarned
    | ScoreChanged
    | Passed
    | ExtraRoll
    | TurnChanged
    | Finished
    | Resigned
    | Withdrawn
    | GameOver
)
Events: TypeAlias = tuple[Event, ...]
