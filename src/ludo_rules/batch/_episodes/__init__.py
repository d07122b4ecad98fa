"""One agent against random players, in many games at once. `ludo_rules.envs` builds on this.

It is ``Ludo-v1`` once more, compiled: the tests hold it to the same games from the same seed.
"""

from collections.abc import Sequence
from typing import Final, NamedTuple

import numpy as np
import numpy.typing as npt

from ludo_rules import Color, LudoError, Ruleset, State
from ludo_rules._internal import LARGEST_NUMBER, MAX_TOKENS, listed, quote

from .._inputs import Codes, one_each, to_codes
from .._records import GAME, game_records, refusal, rules_record
from . import observing, playing

__all__ = ["Episodes", "Report", "refusal"]

_ACTIONS: Final = range(MAX_TOKENS)


class Report(NamedTuple):
    """How each episode stands. Every array is new."""

    observations: npt.NDArray[np.float32]
    choices: npt.NDArray[np.int64]
    seats: npt.NDArray[np.int64]
    was_illegal: npt.NDArray[np.bool_]
    rewards: npt.NDArray[np.float64]
    is_settled: npt.NDArray[np.bool_]


class Episodes:
    """Games that each wait for their agent's choice, or have ended."""

    def __init__(
        self, count: int, rules: Ruleset, roll_limit: int, off_board_chance: float
    ) -> None:
        self._rules = rules
        self._roll_limit = min(roll_limit, LARGEST_NUMBER)
        self._off_board_chance = off_board_chance
        self._faces = observing.faces_between(rules_record(rules))
        self._games = np.zeros(count, GAME)
        self._episodes = np.zeros(count, playing.EPISODE)

    def checked_actions(self, actions: object) -> Codes:
        """Return an action for each game, or name the first game that has none."""
        given = one_each(actions, "action", len(self._games), LudoError)
        codes = to_codes(given, _ACTIONS[0], _ACTIONS[-1])
        if (bad := codes > _ACTIONS[-1]).any():
            game = int(bad.argmax())
            raise LudoError(
                f"game {game}: an action is {listed(_ACTIONS, 'or')}, not {quote(given.item(game))}"
            )
        return codes

    def advance(
        self,
        actions: Codes | None,
        restart: npt.NDArray[np.bool_],
        start: State,
        colors: Sequence[Color],
        source: np.random.Generator,
    ) -> Report:
        """Begin some games from *start*, with the agent as one of *colors*. Step the others."""
        games, episodes, rules = self._games, self._episodes, rules_record(self._rules)
        orders = np.where(restart, playing.RESTART, playing.WAIT if actions is None else actions)
        playing.advance(
            games,
            episodes,
            rules,
            orders.astype(np.uint8),
            game_records([start]),
            np.array([color.seat for color in colors], np.uint8),
            self._roll_limit,
            self._off_board_chance,
            source,
        )
        seen = np.zeros((len(games), observing.SIZE), np.float32)
        tokens = self._rules.tokens_per_player
        observing.observe(games, episodes, rules, self._faces, tokens, np.empty(1, GAME), seen)
        return Report(
            observations=seen,
            choices=episodes["choices"].astype(np.int64),
            seats=episodes["seat"].astype(np.int64),
            was_illegal=episodes["was_illegal"].copy(),
            rewards=episodes["reward"].copy(),
            is_settled=episodes["is_settled"].copy(),
        )
