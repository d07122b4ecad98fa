"""Everything that the library raises on bad input."""

from collections.abc import Iterable, Mapping
from enum import StrEnum
from typing import Any, Self


class Reason(StrEnum):
    """Why an action was refused.

    The values are stable and safe to send to a client. Later releases may add more.
    """

    STALE_VERSION = "stale_version"
    """The request was made against another version of the match."""
    GAME_OVER = "game_over"
    """The game has ended."""
    NOT_PLAYING = "not_playing"
    """A colour that is not seated, or has left already, tried to resign."""
    NOT_YOUR_TURN = "not_your_turn"
    """Another colour is to move."""
    ROLL_PENDING = "roll_pending"
    """The player rolled again before playing the last roll."""
    NO_ROLL = "no_roll"
    """The player moved before rolling."""
    LOG_FULL = "log_full"
    """The match has run to the limit of its log, and can only be resigned."""
    NO_SUCH_TOKEN = "no_such_token"
    """The index is not one of the player's tokens, or the player may not move that colour."""
    OFF_BOARD = "off_board"
    """A token was moved on a die that left the board."""
    THIRD_SIX = "third_six"
    """A token was moved on a third 6 in a row."""
    BANKED = "banked"
    """A token was moved on a 6 that goes to the bank."""
    MUST_MOVE = "must_move"
    """The player passed, though a token can move."""
    ALREADY_HOME = "already_home"
    """The token has finished its way."""
    NEEDS_ENTRY_ROLL = "needs_entry_roll"
    """The token is in the yard, and this roll does not bring it out."""
    OVERSHOOTS = "overshoots"
    """The roll would take the token past home."""
    BLOCKED = "blocked"
    """An opposing block, or anybody's barrier, bars the token's path."""
    CELL_FULL = "cell_full"
    """Under ``barriers``, the token would land on a cell that holds two."""
    OWN_TOKEN = "own_token"
    """Without ``stacking``, the token would land on another of its colour."""
    MUST_CLEAR_START = "must_clear_start"
    """Under ``clear_start``, the token on the start square must move first."""
    MUST_OPEN_BARRIER = "must_open_barrier"
    """Under ``barriers``, a 6 must be played by a token of one of the player's barriers."""
    MUST_USE_BOTH = "must_use_both"
    """One die was played, though both can be."""
    PLAY_UNFINISHED = "play_unfinished"
    """A die of the bank, or a bonus, is left that could be played."""
    FILTERED = "filtered"
    """One of the ruleset's filters removed the move."""
    MISMATCH = "mismatch"
    """The move is stale or forged: it is not what this state gives."""


class LudoError(ValueError):
    """The base of every error that the library raises on bad input."""


class IllegalMoveError(LudoError):
    """An action that the rules refuse. The message is fit to show to a player.

    .. attribute:: reason
       :type: Reason

       The cause, for programs.

    .. attribute:: details
       :type: dict

       All that the message names, in JSON's own types: the player, token, roll and so on.
    """

    def __init__(
        self, message: str, reason: Reason, details: Mapping[str, Any] | None = None
    ) -> None:
        super().__init__(message)
        self.reason = reason
        self.details = dict(details or {})

    def __reduce__(self) -> tuple[type[Self], tuple[str, Reason], dict[str, object]]:
        return type(self), (str(self), self.reason), vars(self)


class InvalidRollError(LudoError):
    """A roll that no die gives, or a die that cannot be made."""


class InvalidStateError(LudoError):
    """A colour, position or whole state that cannot occur in a game."""


class InvalidRulesetError(LudoError):
    """A mistyped or contradictory ruleset, or a filter or rule that misbehaves."""


class FormatError(LudoError):
    """Text or JSON that cannot be read."""


def refuse(error: type[LudoError], faults: Iterable[str]) -> None:
    """Raise one *error* that lists all of *faults*, if there are any."""
    if message := "; ".join(faults):
        raise error(message)


# Tracebacks then name the module to import the error from.
for _error in LudoError, *LudoError.__subclasses__():
    _error.__module__ = "ludo_rules"
