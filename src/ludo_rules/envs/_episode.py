"""One game, played on from each choice of an agent to the next. Both environments share it."""

from collections.abc import Mapping
from random import Random
from typing import Any

import numpy as np
from gymnasium.error import ResetNeeded

from ludo_rules import Color, Dice, LudoError, Move, State, apply, forced_move, legal_moves
from ludo_rules._internal import listed, quote, whole
from ludo_rules.bots import Bot, choose

from ._observation import ACTIONS, Mask, Observation, encode


class Episode:
    """The state, the dice, and the choice that is waiting, if one is."""

    def __init__(
        self, state: State, seeds: np.random.Generator, roll_limit: int, bots: Mapping[Color, Bot]
    ) -> None:
        self.state = state
        self.roll: int | None = None
        self.moves: tuple[Move, ...] = ()
        self._bots = bots
        self._rolls_left = roll_limit
        self._dice = Dice(seeds.bytes(16))
        self._rng = Random(seeds.bytes(16))
        self._agents = [color for color in state.players if color not in bots]
        self._was_illegal = dict.fromkeys(self._agents, False)
        self._paid: set[Color] = set()
        self._play_on()

    def play(self, action: object) -> None:
        """Move the token that *action* names, or else the first that can."""
        if isinstance(action, np.ndarray) and action.ndim == 0:
            action = action.item()
        token = whole(action, 0, ACTIONS - 1)
        if token is None:
            raise LudoError(f"an action is {listed(range(ACTIONS), 'or')}, not {quote(action)}")
        if not self.moves:
            return  # The game ended before any choice came up, so any action will do.
        move = next((move for move in self.moves if move.token == token), None)
        self._was_illegal[self.state.turn] = move is None
        self.state = apply(self.state, move or self.moves[0])
        self._play_on()

    def _play_on(self) -> None:
        """Roll until an agent has a choice, or no agent is left, or the rolls run out."""
        while self._rolls_left and not all(map(self.has_ended, self._agents)):
            state, roll = self.state, self._dice.roll()
            self._rolls_left -= 1
            if state.turn in self._bots:
                self.state = apply(state, choose(self._bots[state.turn], state, roll, self._rng))
                continue
            moves = legal_moves(state, roll)
            forced = forced_move(moves)
            if forced is None:
                self.roll, self.moves = whole(roll), moves
                return
            self.state = apply(state, forced)
        self.roll, self.moves = None, ()

    def has_ended(self, color: Color) -> bool:
        """Tell whether the result of *color* is settled. A partner waits for the team's."""
        state = self.state
        return state.is_over or (state.rules.play_for_places and color in state.finished)

    def is_cut_short(self, color: Color) -> bool:
        """Tell whether the rolls ran out before the result of *color* was settled."""
        return not self.moves and not self.has_ended(color)

    def collect_reward(self, color: Color) -> float:
        """Pay from 1 (won) to -1 (lost), once, when the result of *color* is settled."""
        state = self.state
        if color in self._paid or not self.has_ended(color):
            return 0.0
        self._paid.add(color)
        if state.rules.play_for_places:
            return 1 - 2 * state.ranking.index(color) / (len(state.players) - 1)
        return 1.0 if color in state.winners else -1.0

    def observation(self, color: Color) -> Observation:
        """Return what *color* sees. The die shows only to the player who must play it."""
        return encode(self.state, self.roll if color is self.state.turn else None, color)

    def mask(self, color: Color) -> Mask:
        """Return a new array with a 1 for each token that *color* may move now."""
        movable = {move.token for move in self.moves if move.player is color}
        return np.array([token in movable for token in range(ACTIONS)], np.int8)

    def info(self, color: Color) -> dict[str, Any]:
        """Return what a policy does not need: enough to ask a bot, and how its last action went."""
        return {
            "color": color,
            "state": self.state,
            "roll": self.roll or 0,  # Vector environments keep it in an array of integers.
            "illegal_action": self._was_illegal[color],
        }


def started(episode: Episode | None) -> Episode:
    """Return an environment's episode, or say what to do if it has none yet."""
    if episode is None:
        raise ResetNeeded("call reset() first")
    return episode
