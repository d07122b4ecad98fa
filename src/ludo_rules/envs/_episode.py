"""One game, played on from each choice of an agent to the next. Every environment shares it."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from gymnasium.error import ResetNeeded

from ludo_rules import (
    Color,
    LudoError,
    Move,
    Roll,
    State,
    apply,
    forced_move,
    legal_moves,
)
from ludo_rules._internal import listed, quote, whole
from ludo_rules.bots import Bot, choose

from ._table import Table
from ._v1.choices import Mask, action_count, in_order, mask_of, narrowed
from ._v1.luck import NumpyDice, NumpyRandom
from ._v1.observation import Observation, observe


class Episode:
    """The state, the dice, and the choice that is waiting, if one is.

    An action is an index into `moves`, which holds the real choices that are left.
    """

    def __init__(
        self, table: Table, state: State, bots: Mapping[Color, Bot], source: np.random.Generator
    ) -> None:
        self.state = state
        self.roll: Roll | None = None
        self.moves: tuple[Move, ...] = ()
        self._table = table
        self._actions = action_count(state.rules)
        self._bots = bots
        self._rolls_left = table.roll_limit
        self._draw_from(source)
        self._agents = [color for color in state.players if color not in bots]
        self._was_illegal = dict.fromkeys(self._agents, False)
        self._paid: set[Color] = set()
        self._play_on()

    def observation(self, color: Color) -> Observation:
        """Return what *color* sees. The roll shows only to the player who must play it."""
        return observe(self.state, color, self.moves if color is self.state.turn else ())

    def mask(self, color: Color) -> Mask:
        """Return a new array with a 1 for each action that *color* may take now."""
        # With nothing left to choose, action 0 is allowed: a policy cannot sample an empty mask.
        choices = len(self.moves) * (color is self.state.turn) if self.moves else 1
        return mask_of(choices, self._actions)

    def info(self, color: Color) -> dict[str, Any]:
        """Return numbers alone, because wrappers turn every value into a tensor."""
        return {"seat": color.seat, "illegal_action": self._was_illegal[color]}

    def play(self, action: object, source: np.random.Generator) -> None:
        """Take *action*, or the first legal one if it is masked."""
        number = checked_action(action, self._actions)
        if not self.moves:
            return  # The game ended before any choice came up, so any action will do.
        if source is not self._source:  # A search gives each of its copies other dice this way.
            self._draw_from(source)
        self._was_illegal[self.state.turn] = is_masked = number >= len(self.moves)
        self.moves = narrowed(self.moves, 0 if is_masked else number, self._actions)
        if len(self.moves) == 1:
            self.state = apply(self.state, self.moves[0])
            self._play_on()

    def _draw_from(self, source: np.random.Generator) -> None:
        self._source = source
        self._dice = NumpyDice(source, self._table.off_board_chance)
        self._rng = NumpyRandom(source)

    def _play_on(self) -> None:
        """Roll until an agent has a choice, or no agent is left, or the rolls run out."""
        self.roll, self.moves = None, ()
        while self._rolls_left and not all(map(self._is_settled, self._agents)):
            state = self.state
            roll = self._dice.throw(state.rules)
            self._rolls_left -= 1
            if state.turn in self._bots:
                self.state = apply(state, choose(self._bots[state.turn], state, roll, self._rng))
                continue
            moves = legal_moves(state, roll)
            forced = forced_move(moves)
            if forced is None:
                self.roll, self.moves = roll, in_order(moves, state)
                return
            self.state = apply(state, forced)

    def _is_settled(self, color: Color) -> bool:
        """Tell whether the result of *color* is known. A partner waits for the team's."""
        state = self.state
        return state.is_over or (state.rules.play_for_places and color in state.finished)

    def has_ended(self, color: Color) -> bool:
        """Tell whether the agent of *color* is terminated."""
        # All agents leave together. TorchRL cannot go on with a game that some have left.
        return not self.moves and self._is_settled(color)

    def is_cut_short(self, color: Color) -> bool:
        """Tell whether the rolls ran out before the result of *color* was known."""
        return not self.moves and not self.has_ended(color)

    def collect_reward(self, color: Color) -> float:
        """Pay from 1 (won) to -1 (lost), once, when the agent of *color* is terminated."""
        state = self.state
        if color in self._paid or not self.has_ended(color):
            return 0.0
        self._paid.add(color)
        if state.rules.play_for_places:
            return 1 - 2 * state.ranking.index(color) / (len(state.players) - 1)
        return 1.0 if color in state.winners else -1.0


class ShowsItsGame:
    """What an environment tells a program that its info, which is numbers, cannot."""

    _episode: Episode | None

    @property
    def game(self) -> State:
        """The state of the game."""
        return started(self._episode).state

    @property
    def moves(self) -> tuple[Move, ...]:
        """The choices of the agent to move, in the order of the actions. Empty at the end."""
        return started(self._episode).moves


def checked_action(action: Any, actions: int) -> int:
    """Return the number of one of so many actions. A policy may give it as an array or a tensor."""
    if getattr(action, "ndim", None) == 0:
        action = action.item()
    number = whole(action, 0, actions - 1)
    if number is None:
        raise LudoError(f"an action is {listed(range(actions), 'or')}, not {quote(action)}")
    return number


def started(episode: Episode | None) -> Episode:
    """Return an environment's episode, or say what to do if it has none yet."""
    if episode is None:
        raise ResetNeeded("call reset() first")
    return episode
