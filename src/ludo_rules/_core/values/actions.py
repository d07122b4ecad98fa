"""What a player can do. These are plain records: the engine checks them against a state."""

from __future__ import annotations

from typing import TYPE_CHECKING, ClassVar, Literal, TypeAlias, cast

import attrs
from attrs import field, frozen

from .colors import Color, as_player
from .dice import Pair, Roll, as_pair

if TYPE_CHECKING:
    from .board import Path
    from .state import State
    from .tokens import Place


# These tidy what is right, and leave anything else for the engine to refuse.
def _as_dice(dice: Pair | None) -> Pair | None:
    return as_pair(dice) or dice


def as_roll(roll: Roll) -> Roll:
    """Put the higher of two dice first."""
    return roll if type(roll) is int else as_pair(roll) or roll


def _as_second(step: TokenMove | None) -> TokenMove | None:
    has_dice = isinstance(step, TokenMove) and step.dice is not None
    return attrs.evolve(cast("TokenMove", step), dice=None) if has_dice else step


class _Listed:
    """What the engine knows of a move that it listed. One that is built by hand has none of it."""

    __slots__ = ("__weakref__", "_meetings", "_obstacles", "_origin", "_path")

    _path: Path
    _obstacles: frozenset[Place]  # Where an opposing block would bar the path.
    _meetings: tuple[Place, ...] | None  # If it only walks unless it meets an opponent: where.
    _origin: State | None  # The state that it was listed for, unless many share the move.


@frozen(kw_only=True, repr=False)
class TokenMove(_Listed, object):  # noqa: UP004 - Its one public base.
    """Moving one token with one die. With two dice it is a whole play, which `then` continues."""

    is_pass: ClassVar[Literal[False]] = False
    """False. A type checker narrows a `Move` on this."""

    player: Color = field(converter=as_player)
    """Who moves."""
    roll: int
    """The die that this step uses."""
    token: int
    """The token's index among the player's own."""
    source: int
    """The position that it leaves."""
    target: int
    """The end of its path. A rule may then carry it further, which a `Placed` event tells."""
    dice: Pair | None = field(default=None, converter=_as_dice)
    """With two dice, both of them, the higher first. The first step of a play holds them."""
    then: TokenMove | None = field(default=None, converter=_as_second)
    """The step of the second die, if it is played."""
    rule: str | None = field(default=None, eq=False)
    """``"back_kick"``, ``"side_kick"``, ``"home_kick"``, or the `Rule` that gave this step."""

    @property
    def steps(self) -> tuple[TokenMove, ...]:
        """This move, followed by `then` if there is one."""
        return (self,) if self.then is None else (self, self.then)

    @property
    def throw(self) -> Roll:
        """The whole roll, as `legal_moves` takes it: `dice` if there are two, or else `roll`."""
        return self.roll if self.dice is None else self.dice

    def __repr__(self) -> str:
        values = attrs.asdict(self, recurse=False, filter=lambda a, value: value is not a.default)
        return f"TokenMove({', '.join(f'{name}={value!r}' for name, value in values.items())})"


@frozen(kw_only=True)
class Pass:
    """Moving nothing: the only move when a roll cannot be played."""

    is_pass: ClassVar[Literal[True]] = True
    """True. A type checker narrows a `Move` on this."""
    token: ClassVar[None] = None
    """None, which is what `find_move` takes for the pass."""
    steps: ClassVar[tuple[TokenMove, ...]] = ()
    """Empty, because no token moves."""
    _meetings: ClassVar[None] = None

    player: Color = field(converter=as_player)
    """Who passes."""
    roll: Roll = field(converter=as_roll)
    """What was thrown. Of two dice, the higher is first."""

    @property
    def throw(self) -> Roll:
        """The same as `roll`."""
        return self.roll


@frozen(kw_only=True)
class Resign:
    """Leaving the game, which an active player may do at any time."""

    player: Color = field(converter=as_player)
    """Who leaves."""


@frozen(kw_only=True)
class Skip:
    """Losing the turn without a roll, as on a server's time-out."""

    player: Color = field(converter=as_player)
    """Whose turn is lost."""


Move: TypeAlias = TokenMove | Pass
Moves: TypeAlias = tuple[TokenMove, ...]
Action: TypeAlias = TokenMove | Pass | Resign | Skip
