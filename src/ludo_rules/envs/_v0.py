"""Version 0 of the ids: an action for each token, under the options of the first release."""

from random import Random
from typing import Any, Final

import numpy as np

from ludo_rules import (
    HOME,
    STANDARD_BOARD,
    YARD,
    Color,
    Dice,
    InvalidRollError,
    InvalidRulesetError,
    Move,
    Ruleset,
    State,
)
from ludo_rules._internal import (
    FACES,
    FIRST_OPTIONS,
    check_state,
    checked_color,
    listed,
    options_beyond,
    quote,
    whole,
)

from ._episode import Episode, Mask, Observation

COLORS: Final = STANDARD_BOARD.colors

ACTIONS: Final = 4  # The same under every ruleset, so that one policy fits them all.

_POSITIONS: Final = HOME - YARD + 1
# Where each part begins. A change to the layout needs new versions of the ids.
_OTHERS: Final = ACTIONS * _POSITIONS
_ROLL: Final = _OTHERS + (len(COLORS) - 1) * _POSITIONS
_PLAYING: Final = _ROLL + len(FACES)
_COUNTERS: Final = _PLAYING + len(COLORS)
_SIZE: Final = _COUNTERS + 2


class EpisodeV0(Episode):
    """An action is the number of a token."""

    @staticmethod
    def sizes(rules: Ruleset) -> tuple[int, int]:
        _check_rules(rules)
        return ACTIONS, _SIZE

    def observation(self, color: Color) -> Observation:
        return encode(self.state, whole(self.roll) if color is self.state.turn else None, color)

    def mask(self, color: Color) -> Mask:
        movable = {move.token for move in self.moves if move.player is color}
        return np.array([token in movable for token in range(ACTIONS)], np.int8)

    def info(self, color: Color) -> dict[str, Any]:
        return {
            "color": color,
            "state": self.state,
            "roll": self.roll or 0,  # Vector environments keep it in an array of integers.
            "illegal_action": self._was_illegal[color],
        }

    def _luck(self, source: np.random.Generator) -> tuple[Dice, Random]:
        dice = Dice(source.bytes(16), off_board_chance=self._table.off_board_chance)
        return dice, Random(source.bytes(16))

    def _move_for(self, action: int) -> Move:
        return next(move for move in self.moves if move.token == action)


def _check_rules(rules: Ruleset) -> None:
    """Refuse rules that these spaces cannot show."""
    if unknown := options_beyond(rules, FIRST_OPTIONS):
        raise InvalidRulesetError(
            f"the v0 environments do not know {listed(unknown)}: use Ludo-v1 or ludo_v1"
        )


def encode(state: State, roll: int | None, color: Color | str | None = None) -> Observation:
    """Return the v0 observation of *color*, by default the player to move, with *roll* to play.

    With it, a trained policy can play outside the environments, as a bot.

    >>> from ludo_rules import envs
    >>> envs.encode(new_game(), 6).shape
    (418,)
    """
    check_state(state)
    _check_rules(state.rules)
    seat = checked_color(state.turn if color is None else color, COLORS).seat
    observer, *others = clockwise = COLORS[seat:] + COLORS[:seat]
    seen = np.zeros(_SIZE, np.float32)
    for token, position in enumerate(state.tokens.get(observer, ())):
        seen[token * _POSITIONS + position - YARD] = 1
    for index, other in enumerate(others):
        for position in state.tokens.get(other, ()):
            seen[_OTHERS + index * _POSITIONS + position - YARD] += 1 / ACTIONS
    if roll is not None and whole(roll) != 0:  # An environment's info gives 0 for no roll.
        if whole(roll) not in FACES:
            raise InvalidRollError(
                f"a roll to play is 1 to 6, or None or 0 for none, not {quote(roll)}"
            )
        seen[_ROLL + FACES.index(roll)] = 1
    seen[_PLAYING:_COUNTERS] = [player in state.active for player in clockwise]
    seen[_COUNTERS:] = state.sixes / 2, state.tries / 2
    return seen
