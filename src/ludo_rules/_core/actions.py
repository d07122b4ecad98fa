"""What a player can do. These are plain records: the engine checks them against a state."""

from typing import ClassVar, Literal, TypeAlias, cast

from attrs import field, frozen

from .board import Color, color_named
from .dice import Roll


def as_player(player: Color | str) -> Color:
    """Turn a name into its colour, and leave anything else for the engine to refuse."""
    return color_named(player) or cast("Color", player)


@frozen(kw_only=True)
class TokenMove:
    """Moving one token with one roll."""

    is_pass: ClassVar[Literal[False]] = False
    """False. A type checker narrows a `Move` on this."""

    player: Color = field(converter=as_player)
    """Who moves."""
    roll: int
    """What the die showed."""
    token: int
    """The token's index among the player's own."""
    source: int
    """The position that it leaves."""
    target: int
    """The position that it ends on."""


@frozen(kw_only=True)
class Pass:
    """Moving nothing: the only move when a roll cannot be played."""

    is_pass: ClassVar[Literal[True]] = True
    """True. A type checker narrows a `Move` on this."""
    token: ClassVar[None] = None
    """None, which is what `find_move` takes for the pass."""

    player: Color = field(converter=as_player)
    """Who passes."""
    roll: Roll
    """What the die showed."""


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
Action: TypeAlias = TokenMove | Pass | Resign | Skip
