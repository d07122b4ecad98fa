"""What a player can do. These are plain records: the engine checks them against a state."""

from typing import Any, ClassVar, Literal, TypeAlias

import attrs
from attrs import Factory, field, frozen

from ..colors import Color, as_player
from ..dice import Pair, Roll, as_pair, as_roll
from .board import Path, Place


# These tidy what is right, and leave anything else for the engine to refuse.
def _as_dice(dice: Pair | None) -> Pair | None:
    return as_pair(dice) or dice


def _as_later(step: Any) -> Any:
    has_the_roll = isinstance(step, TokenMove) and (step.dice, step.thrown) != (None, None)
    return attrs.evolve(step, dice=None, thrown=None) if has_the_roll else step


class Listed:
    """What the engine knows of a step that it listed. One that is built by hand has none of it."""

    __slots__ = ("__weakref__", "_meetings", "_obstacles", "_path")

    _path: Path
    _obstacles: int  # A bit for each place where a stack might bar the path.
    _meetings: tuple[Place, ...] | None  # If it only walks unless it meets somebody: where.


@frozen(kw_only=True, repr=False)
class TokenMove(Listed, object):  # noqa: UP004 - Its one public base.
    """A whole play: one step of one token, and in `then` the steps that follow it.

    A step spends a die or a bonus. One die that earns no bonus gives a play of one step.
    """

    is_pass: ClassVar[Literal[False]] = False
    """False. A type checker narrows a `Move` on this."""

    player: Color = field(converter=as_player)
    """Who threw."""
    color: Color = field(default=Factory(lambda m: m.player, takes_self=True), converter=as_player)
    """Whose token moves: the player's own, except under ``partner_tokens``."""
    roll: int
    """The die or the bonus that this step spends."""
    token: int
    """The token's index among those of its colour."""
    source: int
    """The position that it leaves."""
    target: int
    """The end of its path. A rule may then carry it further, which a `Placed` event tells."""
    dice: Pair | None = field(default=None, converter=_as_dice)
    """With two dice, both of them, the higher first. The first step of a play holds them."""
    thrown: int | None = None
    """The die that was thrown, if the play begins with a 6 from the bank instead."""
    then: "TokenMove | None" = field(default=None, converter=_as_later)
    """The rest of the play. `steps` is the easy way to read it."""
    rule: str | None = field(default=None, eq=False)
    """``"back_kick"``, ``"side_kick"``, ``"home_kick"``, or the `Rule` that gave this step."""

    @property
    def steps(self) -> tuple["TokenMove", ...]:
        """This move, followed by each later step of the play."""
        steps, step = [self], self
        while isinstance(step.then, TokenMove):
            steps.append(step := step.then)
        return tuple(steps)

    @property
    def throw(self) -> Roll:
        """The whole roll, as `legal_moves` was given it."""
        if self.dice is not None:
            return self.dice
        return self.roll if self.thrown is None else self.thrown

    def __repr__(self) -> str:
        values = attrs.asdict(self, recurse=False, filter=lambda a, value: value is not a.default)
        if self.color is self.player:
            del values["color"]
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
Interruption: TypeAlias = Resign | Skip
Action: TypeAlias = TokenMove | Pass | Resign | Skip
