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
    forced_move,
    legal_moves,
)
from ludo_rules._internal import checked_chance, perform, quote
from ludo_rules._json.fields import by_color, document, nullable, number, read_fields
from ludo_rules.formats import to_dict
from ludo_rules.referee import DieRoll, End, Match

HUMAN: Final = "human"


@define
class Table:
    """A game in progress."""

    match: Match
    seats: Mapping[Color, str] = Factory(dict)
    seed: int | None = None
    off_board_chance: float = 0.0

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
        """Throw the die."""
        return Dice(self._stream("dice"), off_board_chance=self.off_board_chance).roll()

    def rng(self) -> Random:
        """Return a bot's randomness for the move at hand."""
        return Random(self._stream("bot"))

    def _stream(self, user: str) -> str | None:
        # Seeded afresh at each step, so that a game goes the same way after a resume.
        return None if self.seed is None else f"{self.seed}/{self.match.version}/{user}"

    def undo(self) -> bool:
        """Go back to the last choice that a person made, and tell whether there was one."""
        state, last = self.match.initial_state, None
        for entry in self.match.since(0):
            action = entry.action
            if action.player in self.humans and _was_chosen(state, action):
                last = entry.number - 1
            if not isinstance(action, DieRoll | End):
                state = perform(state, action)[0]
        if last is not None:
            self.match = rewound(self.match, last)
        return last is not None


def rewound(match: Match, version: int) -> Match:
    """Return *match* as it was at *version*, from where it plays nothing by itself."""
    return Match.replay(match.initial_state, match.since(0)[:version], auto_play=False)


def may_throw_away(state: State) -> bool:
    """Tell whether to offer a throw off the board, with which Ludu players keep a block whole."""
    owners = (color for color, _ in block_positions(state))
    return state.rules.off_board_loss and state.turn in owners


def _was_chosen(state: State, action: object) -> bool:
    if isinstance(action, TokenMove):
        return forced_move(legal_moves(state, action.roll)) is None
    if isinstance(action, DieRoll):
        return action.roll is OFF_BOARD and may_throw_away(state)
    return isinstance(action, Resign)


def _name(value: object) -> str:
    if not isinstance(value, str):
        raise FormatError(f"expected a name, not {quote(value)}")
    return value
