"""A state as one player sees it, in numbers."""

from typing import Any, Final, TypeAlias

import numpy as np
import numpy.typing as npt
from gymnasium import spaces

from ludo_rules import (
    HOME,
    STANDARD_BOARD,
    YARD,
    Color,
    InvalidRollError,
    InvalidRulesetError,
    Ruleset,
    State,
)
from ludo_rules._internal import (
    FACES,
    FIRST_OPTIONS,
    check_state,
    listed,
    options_beyond,
    quote,
    whole,
)

COLORS: Final = STANDARD_BOARD.colors

Observation: TypeAlias = npt.NDArray[np.float32]
Mask: TypeAlias = npt.NDArray[np.int8]

ACTIONS: Final = 4  # The same under every ruleset, so that one policy fits them all.

_POSITIONS: Final = HOME - YARD + 1
# Where each part begins. A change to the layout needs new versions of the ids.
_OTHERS: Final = ACTIONS * _POSITIONS
_ROLL: Final = _OTHERS + (len(COLORS) - 1) * _POSITIONS
_PLAYING: Final = _ROLL + len(FACES)
_COUNTERS: Final = _PLAYING + len(COLORS)
_SIZE: Final = _COUNTERS + 2


def observation_space() -> spaces.Space[Any]:
    """Return a new space that holds every observation."""
    return spaces.Box(0, 1, (_SIZE,), np.float32)


def check_rules(rules: Ruleset) -> None:
    """Refuse rules that these spaces cannot show."""
    if unknown := options_beyond(rules, FIRST_OPTIONS):
        raise InvalidRulesetError(f"the v0 environments do not know {listed(unknown)}")


def encode(state: State, roll: int | None, color: Color | str | None = None) -> Observation:
    """Return the observation of *color*, by default the player to move, who has *roll* to play.

    With it, a trained policy can play outside the environments, as a bot.

    >>> from ludo_rules import envs
    >>> envs.encode(new_game(), 6).shape
    (418,)
    """
    check_state(state)
    check_rules(state.rules)
    seat = Color(state.turn if color is None else color).seat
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
