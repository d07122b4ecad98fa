"""A match with who sits at it and how its dice fall: all that a saved game holds."""

import json
from collections.abc import Mapping
from random import Random
from typing import Any, Final, Self

from attrs import Factory, define

from ludo_rules import (
    OFF_BOARD,
    Color,
    Dice,
    FormatError,
    Resign,
    Roll,
    State,
    TokenMove,
    block_positions,
)
from ludo_rules._internal import checked_chance, quote
from ludo_rules._json.fields import by_color, document, nullable, number, read_fields
from ludo_rules.formats import to_dict
from ludo_rules.referee import DieRoll, Match
from ludo_rules.view import Choice

HUMAN: Final = "human"


@define
class Table:
    """A game in progress."""

    match: Match
    seats: Mapping[Color, str] = Factory(dict)
    seed: int | None = None
    off_board_chance: float = 0.0
    as_read: bytes | None = None  # The file that it came from.

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> Self:
        """Read a saved game."""
        readers: dict[str, Any] = {
            "seats": by_color(_name),
            "seed": nullable(number(0)),
            "off_board_chance": checked_chance,
            "match": Match.from_json,
        }
        return cls(**read_fields(data, readers))

    def to_json(self) -> str:
        """Return the text of a saved game."""
        fields = {
            "seats": self.seats,
            "seed": self.seed,
            "off_board_chance": self.off_board_chance,
            "match": to_dict(self.match),
        }
        return json.dumps(document("saved_game", fields)) + "\n"

    @property
    def humans(self) -> list[Color]:
        """The colours that people play."""
        return [color for color, who in self.seats.items() if who == HUMAN]

    def throw(self) -> Roll:
        """Throw the dice."""
        dice = Dice(self._stream("dice"), off_board_chance=self.off_board_chance)
        return dice.throw(self.match.state.rules)

    def rng(self) -> Random:
        """Return a bot's randomness for the move at hand."""
        return Random(self._stream("bot"))

    def _stream(self, user: str) -> str | None:
        # Seeded afresh at each step, so that a game goes the same way after a resume.
        return None if self.seed is None else f"{self.seed}/{self.match.version}/{user}"

    def undo(self) -> bool:
        """Go back to the last choice that a person made, and tell whether there was one."""
        for entry in reversed(self.match.since(0)):
            if entry.action.player in self.humans:
                before = self.match.at(entry.number - 1)
                if _was_chosen(before, entry.action):
                    self.match = before
                    return True
        return False


def by_hand(match: Match) -> Match:
    """Return *match* so that from now on it plays nothing by itself."""
    return Match.resume(match.header() | {"auto_play": False}, match.since(0))


def may_throw_away(state: State) -> bool:
    """Tell whether to offer a throw off the board, with which Ludu players keep a block whole."""
    owners = (color for color, _ in block_positions(state))
    return state.rules.off_board_loss and state.turn in owners


def _was_chosen(before: Match, action: object) -> bool:
    if isinstance(action, TokenMove):
        return Choice(before.state, before.moves).move is None
    if isinstance(action, DieRoll):
        return action.roll is OFF_BOARD and may_throw_away(before.state)
    return isinstance(action, Resign)


def _name(value: object) -> str:
    if not isinstance(value, str):
        raise FormatError(f"expected a name, not {quote(value)}")
    return value
