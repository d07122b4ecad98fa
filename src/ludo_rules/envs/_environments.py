"""The environments of Gymnasium and of PettingZoo."""

from collections.abc import Iterable, Sequence
from functools import partial
from importlib.util import find_spec
from typing import Any, Final, TypeAlias, cast

import gymnasium
import numpy as np
from gymnasium import spaces
from gymnasium.error import ResetNeeded
from gymnasium.utils import seeding
from gymnasium.vector import AutoresetMode, SyncVectorEnv, VectorEnv
from pettingzoo import AECEnv  # type: ignore[import-untyped]

import ludo_rules as ludo
from ludo_rules import ONLINE, Color, LudoError, Ruleset, State, bots, variants
from ludo_rules._compiled.tables import refusal
from ludo_rules._internal import check_ruleset, checked_count, did_you_mean, listed, quote
from ludo_rules.bots import Bot

from ._observation import Mask, Observation
from ._table import RENDER_MODES, ROLL_LIMIT, Table

Action: TypeAlias = int | np.integer[Any]
Info: TypeAlias = dict[str, Any]

_METADATA: Final = {"render_modes": RENDER_MODES, "render_fps": 2}


class LudoEnvV1(Table, gymnasium.Env[Observation, Action]):
    """One agent against bots: ``gymnasium.make("Ludo-v1")``.

    :param opponents: A bot for each other player, as `ludo_rules.bots.load` takes them,
        clockwise from the agent. Under ``teams`` the second is the agent's partner.
    :param rules: A ruleset, or the name of a game in `ludo_rules.variants`.
    :param color: The agent's colour. The default is to draw one for each episode.
    :param roll_limit: An episode is truncated after so many rolls, counting everyone's.
    :param off_board_chance: The chance that a die leaves the board.
    :param render_mode: ``"human"``, ``"ansi"``, ``"svg"`` or ``"rgb_array"``.
    """

    metadata = {**_METADATA}  # noqa: RUF012 - Gymnasium's own convention.

    def __init__(
        self,
        opponents: Sequence[Bot | str] = ("heuristic", "heuristic", "heuristic"),
        rules: Ruleset | str = ONLINE,
        *,
        color: Color | str | None = None,
        roll_limit: int = ROLL_LIMIT,
        off_board_chance: float = 0.0,
        render_mode: str | None = None,
    ) -> None:
        rules = _ruleset(rules)
        counts = range(1, rules.board.arms)
        is_list = isinstance(opponents, Sequence) and not isinstance(opponents, str)
        if not (is_list and len(opponents) in counts):
            raise LudoError(
                f"opponents must be a list of {listed(counts, 'or')} bots, not {quote(opponents)}"
            )
        opening = ludo.new_game(len(opponents) + 1, rules)
        super().__init__(opening, roll_limit, off_board_chance, render_mode)
        self._opponents = [bots.load(bot) for bot in opponents]
        self._given_color = None if color is None else Color(color)
        self._beginnings(None)  # A colour that is not seated is refused now.
        self.metadata = dict(self.metadata)  # Some vector environments write into it.
        self.observation_space = self._observation_space()
        self.action_space = spaces.Discrete(self._actions)

    def reset(
        self, *, seed: int | None = None, options: Info | None = None
    ) -> tuple[Observation, Info]:
        """Start a game, and play it up to the agent's first choice.

        With ``options={"state": state}`` the game starts there. The agent is then the player to
        move, unless it was given a colour.
        """
        state, colors = self._beginnings(options)
        super().reset(seed=seed)
        self._color, self._is_paid = colors[int(self.np_random.integers(len(colors)))], False
        self._begin(state, self._seated(state, self._color))
        return self._report()

    def step(self, action: Action) -> tuple[Observation, float, bool, bool, Info]:
        """Take *action*, and play on to the agent's next choice.

        If it is masked, the first legal action is taken, and the info's ``"illegal_action"`` is
        true.
        """
        self._act(action)
        reward, terminated, truncated = self._outcome(self._color)
        reward, self._is_paid = 0.0 if self._is_paid else reward, terminated
        seen, info = self._report()
        return seen, reward, terminated, truncated, info

    def action_masks(self) -> Mask:
        """Return a 1 for each legal action. sb3-contrib's ``MaskablePPO`` calls this."""
        return self._mask(self.game.turn)

    def _beginnings(self, options: Info | None) -> tuple[State, Sequence[Color]]:
        """Return where an episode starts, and the colours from which the agent's is drawn."""
        start, color = self._given_start(options), self._given_color
        state = start or self._opening
        if color is None:
            return state, [start.turn] if start else state.players
        if color not in state.players:
            raise LudoError(f"{color} is not seated: choose {listed(state.players, 'or')}")
        return state, [color]

    def _seated(self, state: State, agent: Color) -> dict[Color, Bot]:
        """Return the opponents by their colours."""
        players, seat = state.players, state.players.index(agent)
        return dict(zip(players[seat + 1 :] + players[:seat], self._opponents, strict=True))

    def _report(self) -> tuple[Observation, Info]:
        if self.render_mode == "human":
            self.render()
        info = self._info(self._color) | {"action_mask": self.action_masks()}
        return self._observation(self._color), info


class LudoAECEnvV1(Table, AECEnv):  # type: ignore[misc]
    """An agent in every seat, named ``player_0`` and up in seat order. Its id is ``ludo_v1``.

    :param players: A count or the colours, as for `~ludo_rules.new_game`.
    :param rules: A ruleset, or the name of a game in `ludo_rules.variants`.
    :param roll_limit: An episode is truncated after so many rolls.
    :param off_board_chance: The chance that a die leaves the board.
    :param render_mode: ``"human"``, ``"ansi"``, ``"svg"`` or ``"rgb_array"``.
    """

    metadata = {**_METADATA, "name": "ludo_v1", "is_parallelizable": False}  # noqa: RUF012

    np_random: np.random.Generator
    """Where the dice come from. Replace it in a copy, and the copy throws other dice."""

    def __init__(
        self,
        players: int | Iterable[Color | str] = 4,
        rules: Ruleset | str = ONLINE,
        *,
        roll_limit: int = ROLL_LIMIT,
        off_board_chance: float = 0.0,
        render_mode: str | None = None,
    ) -> None:
        opening = ludo.new_game(players, _ruleset(rules))
        super().__init__(opening, roll_limit, off_board_chance, render_mode)
        self.np_random, _ = seeding.np_random()
        self.possible_agents = agents = [f"player_{n}" for n in range(len(opening.players))]
        self.action_spaces = {agent: spaces.Discrete(self._actions) for agent in agents}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=self._observation_space(),
                action_mask=spaces.Box(0, 1, (self._actions,), np.int8),
            )
            for agent in agents
        }

    def observation_space(self, agent: str) -> spaces.Dict:
        """Return the space of ``"observation"`` and ``"action_mask"``."""
        return self.observation_spaces[self._checked(agent)]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        """Return the space of the actions, which are numbered from 0."""
        return self.action_spaces[self._checked(agent)]

    def reset(self, seed: int | None = None, options: Info | None = None) -> None:
        """Start a game, and play it up to the first choice.

        With ``options={"state": state}`` the game starts there.
        """
        state = self._given_start(options) or self._opening
        if seed is not None:
            self.np_random, _ = seeding.np_random(seed)
        self._begin(state, {})
        self.agents = list(self.possible_agents)
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self._skip_agent_selection = None
        self._report()

    def observe(self, agent: str) -> dict[str, Observation | Mask]:
        """Return what *agent* sees. Only the one to move has a roll and choices."""
        color = self._color_of(agent)
        return {"observation": self._observation(color), "action_mask": self._mask(color)}

    def step(self, action: Action | None) -> None:
        """Take *action*, and play on to the next choice.

        If it is masked, the first legal action is taken, and the agent's info has a true
        ``"illegal_action"``. An agent that is terminated or truncated steps out with None.
        """
        if not getattr(self, "agents", None):
            raise ResetNeeded("no agent is playing: call reset()")
        mover: str = self.agent_selection
        if self.terminations[mover] or self.truncations[mover]:
            self._was_dead_step(action)
            return
        self._act(action)
        self._cumulative_rewards[mover] = 0.0
        for agent in self.agents:
            outcome = self._outcome(self._color_of(agent))
            self.rewards[agent], self.terminations[agent], self.truncations[agent] = outcome
        self._accumulate_rewards()
        self._report()
        self._deads_step_first()  # It comes back to the live agent that is selected now.

    def close(self) -> None:
        """Do nothing: there is no window to close."""

    def _report(self) -> None:
        state = self.game
        self.agent_selection = self.possible_agents[state.players.index(state.turn)]
        self.infos = {agent: self._info(self._color_of(agent)) for agent in self.agents}
        if self.render_mode == "human":
            self.render()

    def _color_of(self, agent: str) -> Color:
        return self.game.players[self.possible_agents.index(self._checked(agent))]

    def _checked(self, agent: str) -> str:
        if agent not in self.possible_agents:
            choices = listed(self.possible_agents, "or")
            raise LudoError(f"{quote(agent)} is not an agent: choose {choices}")
        return agent


def _ruleset(rules: Ruleset | str) -> Ruleset:
    """Return *rules*, or the game that they name."""
    if isinstance(rules, str) and rules not in variants.ALL:
        raise ludo.InvalidRulesetError(
            f"there is no game called {quote(rules)}{did_you_mean(rules, variants.ALL)}: "
            f"choose {listed(variants.ALL, 'or')}"
        )
    rules = variants.ALL[rules] if isinstance(rules, str) else rules
    check_ruleset(rules)
    return rules


def make_vector_env(
    num_envs: int,
    *,
    autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
    copy: bool = True,
    max_episode_steps: int | None = None,
    **arguments: Any,
) -> VectorEnv[Any, Any, Any]:
    """Return compiled games if they can do what is asked, or else plain ones in a row."""
    num_envs, mode = checked_count("num_envs", num_envs, 1), AutoresetMode(autoreset_mode)
    make = partial(gymnasium.make, "Ludo-v1", max_episode_steps, **arguments)
    plain = cast("LudoEnvV1", make().unwrapped)
    if why := _obstacle(plain, arguments.get("render_mode")):
        gymnasium.logger.warn(
            "%s. So these games are not compiled, and are far slower. "
            "If that is fine, give vectorization_mode='sync'.",
            why,
        )
        return SyncVectorEnv([make] * num_envs, copy=copy, autoreset_mode=mode)
    from ._vector import LudoVectorEnv  # Late: the rest needs no Numba.

    return LudoVectorEnv(num_envs, plain, max_episode_steps, mode)


def _obstacle(plain: LudoEnvV1, render_mode: str | None) -> str | None:
    """Say why the games of *plain* cannot be compiled, if they cannot."""
    named = bots.random, bots.runner, bots.learned
    if not all(bot in named or isinstance(bot, bots.Learned) for bot in plain._opponents):
        return "an opponent is not 'random', 'runner', 'learned' or a file of weights"
    if render_mode not in (None, "ansi", "svg", "rgb_array"):
        return f"render_mode {quote(render_mode)} draws every step"
    if find_spec("numba") is None:
        return "Numba is not installed (pip install 'ludo-rules[batch]')"
    return refusal(plain._opening.rules)
