"""What both environments do: play a game on from each choice of an agent to the next."""

from collections.abc import Callable, Mapping
from random import Random
from typing import Any, Final

import numpy as np
from gymnasium import logger, spaces
from gymnasium.error import ResetNeeded

import ludo_rules as ludo
from ludo_rules import Color, InvalidRulesetError, InvalidStateError, LudoError, Move, State, view
from ludo_rules._compiled.records import NO_FACE, SECOND_DIE, roll_of
from ludo_rules._internal import check_state, checked_chance, checked_count, listed, quote, require
from ludo_rules.bots import Bot, choose

from . import _observation as agent
from ._observation import Mask, Observation

ROLL_LIMIT: Final = 10_000
RENDER_MODES: Final = ["human", "ansi", "svg", "rgb_array"]


class Table:
    """A game, its dice and its bots. The players without a bot are the agents."""

    np_random: np.random.Generator
    _state: State | None = None
    _moves: tuple[Move, ...]  # The real choices that are left. An action is an index into them.

    def __init__(
        self, opening: State, roll_limit: int, off_board_chance: float, render_mode: str | None
    ) -> None:
        if render_mode not in (*RENDER_MODES, None):
            choices = listed([*map(repr, RENDER_MODES), None], "or")
            raise LudoError(f"render_mode must be {choices}, not {quote(render_mode)}")
        self.render_mode = render_mode
        self._opening, self._actions = opening, agent.action_count(opening.rules)
        self._roll_limit = checked_count("roll_limit", roll_limit, 1)
        self._off_board_chance = checked_chance(off_board_chance)

    @property
    def game(self) -> State:
        """The state of the game."""
        if self._state is None:
            raise ResetNeeded("call reset() first")
        return self._state

    @property
    def moves(self) -> tuple[Move, ...]:
        """The choices of the agent to move, in the order of the actions. Empty at the end."""
        return () if self.game.is_over else self._moves

    def render(self) -> Any:
        """Return the board in the form that *render_mode* names."""
        state, moves = self.game, self.moves
        roll = moves[0].throw if moves else None
        match self.render_mode:
            case "svg":
                return view.to_svg(state, moves=moves)
            case "rgb_array":
                require("rl", "render_mode='rgb_array'", "PIL")
                from ._picture import picture  # Late: the rest needs no Pillow.

                return np.array(picture(state))
            case "ansi":
                return view.to_text(state, roll=roll)
            case "human":
                print(view.to_text(state, roll=roll), end="\n\n")
            case _:
                logger.warn("there is nothing to render: make the environment with a render_mode")
        return None

    def _given_start(self, options: Mapping[str, Any] | None) -> State | None:
        """Return the state that the options of ``reset`` name, if they do."""
        if not isinstance(options, Mapping) or options.get("state") is None:
            return None
        state: State = options["state"]
        check_state(state)
        rules, players = self._opening.rules, len(self._opening.players)
        if state.rules != rules:
            raise InvalidRulesetError(
                f"this environment plays {rules}, and the state is under {state.rules}"
            )
        if len(state.players) != players:
            raise InvalidStateError(
                f"this environment seats {players} players, and the state has {len(state.players)}"
            )
        if state.is_over:
            raise InvalidStateError("an episode cannot start from a game that is over")
        return state

    def _begin(self, state: State, bots: Mapping[Color, Bot]) -> None:
        self._bots, self._rolls_left = bots, self._roll_limit
        self._was_illegal = dict.fromkeys(state.players, False)
        self._play_on(state)

    def _act(self, action: object) -> None:
        """Take *action*, or the first legal one if it is masked."""
        state, number = self.game, agent.checked_action(action, self._actions)
        if not self._moves:
            return  # The game ended before any choice came up, so any action will do.
        self._was_illegal[state.turn] = is_masked = number >= len(self._moves)
        self._moves = agent.narrowed(self._moves, 0 if is_masked else number, self._actions)
        if len(self._moves) == 1:
            self._play_on(ludo.apply(state, self._moves[0]))

    def _play_on(self, state: State) -> None:
        """Roll until an agent has a choice, or no agent is left, or the rolls run out."""
        self._state, self._moves = state, ()
        source, rng = self.np_random, _NumpyRandom(self.np_random)
        dice, chance = state.rules.dice, self._off_board_chance
        while self._rolls_left and not self._moves and not state.is_over:
            if state.finished and all(map(self._is_settled, set(state.players) - set(self._bots))):
                break
            self._rolls_left -= 1
            roll = roll_of(throw(dice, np.random.Generator.random, source, chance))
            moves = ludo.legal_moves(state, roll)
            if len(moves) > 1 and state.turn in self._bots:
                moves = (choose(self._bots[state.turn], state, roll, rng),)
            if len(moves) > 1 and len(choices := agent.in_order(state, moves)) > 1:
                self._moves = choices
            else:
                self._state = state = ludo.apply(state, moves[0])

    def _is_settled(self, color: Color) -> bool:
        """Tell whether the result of *color* is known. A partner waits for the team's."""
        state = self.game
        return state.is_over or (state.rules.play_for_places and color in state.finished)

    def _outcome(self, color: Color) -> tuple[float, bool, bool]:
        """Return an agent's reward, whether it is terminated, and whether it is truncated."""
        state = self.game
        # All agents leave together. TorchRL cannot go on with a game that some have left.
        if self._moves or not self._is_settled(color):
            return 0.0, False, not self._moves
        if state.rules.play_for_places:
            return 1 - 2 * state.ranking.index(color) / (len(state.players) - 1), True, False
        return 1.0 if color in state.winners else -1.0, True, False

    def _observation(self, color: Color) -> Observation:
        """Return what *color* sees. The roll shows only to the player who must play it."""
        return agent.observation(self.game, color, self._moves if color is self.game.turn else ())

    def _observation_space(self) -> spaces.Space[Any]:
        return spaces.Box(0, 1, (agent.observation_size(self._opening.rules),), np.float32)

    def _mask(self, color: Color) -> Mask:
        # With nothing left to choose, action 0 is allowed: a policy cannot sample an empty mask.
        moves = self.moves
        choices = len(moves) * (color is self.game.turn) if moves else 1
        return agent.mask_of(choices, self._actions)

    def _info(self, color: Color) -> dict[str, Any]:
        """Return numbers alone, because wrappers turn every value into a tensor."""
        return {"seat": color.seat, "illegal_action": self._was_illegal[color]}


def throw(dice: int, draw: Callable[[Any], float], source: Any, off_board_chance: float) -> int:
    """Return the code of a roll. Compiled games run this too, so a seed gives the same dice."""
    roll, is_lost = 0, False
    for _ in range(dice):
        if off_board_chance and draw(source) < off_board_chance:
            is_lost = True
        else:
            roll = SECOND_DIE * roll + int(draw(source) * 6) + 1
    return NO_FACE if is_lost else roll


class _NumpyRandom(Random):
    """A NumPy generator as the ``rng`` of a bot. Every other method builds on these two."""

    def __init__(self, source: np.random.Generator) -> None:
        self._source, self.gauss_next = source, None  # Random's own would seed an unused state.

    def random(self) -> float:
        """Return a number from 0 up to 1."""
        return self._source.random()

    def getrandbits(self, k: int, /) -> int:
        """Return a number of *k* random bits."""
        return int.from_bytes(self._source.bytes(k // 8 + 1)) % (1 << k)

    def __reduce__(self) -> tuple[type["_NumpyRandom"], tuple[np.random.Generator]]:
        return type(self), (self._source,)
