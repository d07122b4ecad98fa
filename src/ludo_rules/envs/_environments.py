"""The environments of Gymnasium and of PettingZoo."""

from collections.abc import Iterable, Sequence
from functools import partial
from importlib.util import find_spec
from typing import Any, cast

import gymnasium
import numpy as np
from gymnasium import spaces
from gymnasium.error import ResetNeeded
from gymnasium.utils import seeding
from gymnasium.vector import AutoresetMode, SyncVectorEnv, VectorEnv
from pettingzoo import AECEnv  # type: ignore[import-untyped]

from ludo_rules import ONLINE, Color, LudoError, Move, Ruleset, State, bots, new_game
from ludo_rules._compiled.records import refusal
from ludo_rules._internal import checked_count, listed, quote
from ludo_rules.bots import Bot

from ._episode import ROLL_LIMIT, Episode, Table, agent_colors, loaded_opponents, ruleset
from ._observation import Mask, Observation, action_count, observation_size
from ._rendering import METADATA, checked_mode, render


class _Playing:
    """What both environments tell a program that their info, which is numbers, cannot."""

    _episode: Episode | None = None
    render_mode: str | None

    @property
    def game(self) -> State:
        """The state of the game."""
        return self._started().state

    @property
    def moves(self) -> tuple[Move, ...]:
        """The choices of the agent to move, in the order of the actions. Empty at the end."""
        return self._started().moves

    def render(self) -> Any:
        """Return the board in the form that *render_mode* names."""
        return render(self._started(), self.render_mode)

    def _started(self) -> Episode:
        if self._episode is None:
            raise ResetNeeded("call reset() first")
        return self._episode


class LudoEnvV1(_Playing, gymnasium.Env[Observation, int | np.integer[Any]]):
    """One agent against bots: ``gymnasium.make("Ludo-v1")``.

    :param opponents: A bot for each other player, as `ludo_rules.bots.load` takes them,
        clockwise from the agent. Under ``teams`` the second is the agent's partner.
    :param rules: A ruleset, or the name of a game in `ludo_rules.variants`.
    :param color: The agent's colour. The default is to draw one for each episode.
    :param roll_limit: An episode is truncated after so many rolls, counting everyone's.
    :param off_board_chance: The chance that a die leaves the board.
    :param render_mode: ``"human"``, ``"ansi"``, ``"svg"`` or ``"rgb_array"``.
    """

    metadata = {**METADATA}  # noqa: RUF012 - Gymnasium's own convention.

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
        rules = ruleset(rules)
        actions, size = action_count(rules), observation_size(rules)
        self._opponents = loaded_opponents(opponents, rules)
        self._table = Table(new_game(len(opponents) + 1, rules), roll_limit, off_board_chance)
        self._given_color = color
        self._color = agent_colors(self._table, color, None)[0]
        self.render_mode = checked_mode(render_mode)
        self.observation_space = spaces.Box(0, 1, (size,), np.float32)
        self.action_space = spaces.Discrete(actions)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        """Start a game, and play it up to the agent's first choice.

        With ``options={"state": state}`` the game starts there. The agent is then the player to
        move, unless it was given a colour.
        """
        start = self._table.given_start(options)
        colors = agent_colors(self._table, self._given_color, start)
        super().reset(seed=seed)
        self._color = colors[int(self.np_random.integers(len(colors)))]
        state = start or self._table.opening
        self._episode = Episode(self._table, state, self._bots(state, self._color), self.np_random)
        self._episode.play_on()
        return self._report(self._episode)

    def step(
        self, action: int | np.integer[Any]
    ) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        """Take *action*, and play on to the agent's next choice.

        If it is masked, the first legal action is taken, and the info's ``"illegal_action"`` is
        true.
        """
        episode, color = self._started(), self._color
        episode.play(action, self.np_random)
        seen, info = self._report(episode)
        reward = episode.collect_reward(color)
        return seen, reward, episode.has_ended(color), episode.is_cut_short(color), info

    def action_masks(self) -> Mask:
        """Return a 1 for each legal action. sb3-contrib's ``MaskablePPO`` calls this."""
        return self._started().mask(self._color)

    def _bots(self, state: State, agent: Color) -> dict[Color, Bot]:
        players, seat = state.players, state.players.index(agent)
        return dict(zip(players[seat + 1 :] + players[:seat], self._opponents, strict=True))

    def _report(self, episode: Episode) -> tuple[Observation, dict[str, Any]]:
        if self.render_mode == "human":
            self.render()
        info = episode.info(self._color) | {"action_mask": self.action_masks()}
        return episode.observation(self._color), info


class LudoAECEnvV1(_Playing, AECEnv):  # type: ignore[misc]
    """An agent in every seat, named ``player_0`` and up in seat order. Its id is ``ludo_v1``.

    :param players: A count or the colours, as for `~ludo_rules.new_game`.
    :param rules: A ruleset, or the name of a game in `ludo_rules.variants`.
    :param roll_limit: An episode is truncated after so many rolls.
    :param off_board_chance: The chance that a die leaves the board.
    :param render_mode: ``"human"``, ``"ansi"``, ``"svg"`` or ``"rgb_array"``.
    """

    metadata = {**METADATA, "name": "ludo_v1", "is_parallelizable": False}  # noqa: RUF012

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
        super().__init__()
        rules = ruleset(rules)
        opening = new_game(players, rules)
        actions, size = action_count(rules), observation_size(rules)
        self._table = Table(opening, roll_limit, off_board_chance)
        self._colors = {f"player_{n}": color for n, color in enumerate(opening.players)}
        self.np_random, _ = seeding.np_random()
        self.render_mode = checked_mode(render_mode)
        self.possible_agents = list(self._colors)
        self.action_spaces = {agent: spaces.Discrete(actions) for agent in self._colors}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(0, 1, (size,), np.float32),
                action_mask=spaces.Box(0, 1, (actions,), np.int8),
            )
            for agent in self._colors
        }

    def observation_space(self, agent: str) -> spaces.Dict:
        """Return the space of ``"observation"`` and ``"action_mask"``."""
        return self.observation_spaces[self._checked(agent)]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        """Return the space of the actions, which are numbered from 0."""
        return self.action_spaces[self._checked(agent)]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """Start a game, and play it up to the first choice.

        With ``options={"state": state}`` the game starts there.
        """
        state = self._table.given_start(options) or self._table.opening
        if seed is not None:
            self.np_random, _ = seeding.np_random(seed)
        self._colors = dict(zip(self.possible_agents, state.players, strict=True))
        self._episode = Episode(self._table, state, {}, self.np_random)
        self._episode.play_on()
        self.agents = list(self.possible_agents)
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self._skip_agent_selection = None
        self._report(self._episode)

    def observe(self, agent: str) -> dict[str, Observation | Mask]:
        """Return what *agent* sees. Only the one to move has a roll and choices."""
        episode, color = self._started(), self._colors[self._checked(agent)]
        return {"observation": episode.observation(color), "action_mask": episode.mask(color)}

    def step(self, action: int | np.integer[Any] | None) -> None:
        """Take *action*, and play on to the next choice.

        If it is masked, the first legal action is taken, and the agent's info has a true
        ``"illegal_action"``. An agent that is terminated or truncated steps out with None.
        """
        episode = self._started()
        mover: str = self.agent_selection
        if not self.agents:
            raise ResetNeeded("every agent has left: call reset()")
        if self.terminations[mover] or self.truncations[mover]:
            self._was_dead_step(action)
            return
        episode.play(action, self.np_random)
        self._cumulative_rewards[mover] = 0.0
        for agent in self.agents:
            color = self._colors[agent]
            self.rewards[agent] = episode.collect_reward(color)
            self.terminations[agent] = episode.has_ended(color)
            self.truncations[agent] = episode.is_cut_short(color)
        self._accumulate_rewards()
        self._report(episode)
        self._deads_step_first()  # It comes back to the live agent that is selected now.

    def close(self) -> None:
        """Do nothing: there is no window to close."""

    def _report(self, episode: Episode) -> None:
        state = episode.state
        self.agent_selection = self.possible_agents[state.players.index(state.turn)]
        self.infos = {agent: episode.info(self._colors[agent]) for agent in self.agents}
        if self.render_mode == "human":
            self.render()

    def _checked(self, agent: str) -> str:
        if agent not in self.possible_agents:
            choices = listed(self.possible_agents, "or")
            raise LudoError(f"{quote(agent)} is not an agent: choose {choices}")
        return agent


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

    max_steps = None if max_episode_steps == -1 else max_episode_steps  # Gymnasium's "no limit".
    return LudoVectorEnv(num_envs, plain, max_steps, mode)


def _obstacle(plain: LudoEnvV1, render_mode: str | None) -> str | None:
    """Say why the games of *plain* cannot be compiled, if they cannot."""
    for bot in plain._opponents:
        if bot not in (bots.random, bots.runner, bots.learned) and not isinstance(
            bot, bots.Learned
        ):
            return "an opponent is not 'random', 'runner', 'learned' or a file of weights"
    if render_mode not in (None, "ansi", "svg", "rgb_array"):
        return f"render_mode {quote(render_mode)} draws every step"
    if find_spec("numba") is None:
        return "Numba is not installed (pip install 'ludo-rules[batch]')"
    return refusal(plain._table.opening.rules)
