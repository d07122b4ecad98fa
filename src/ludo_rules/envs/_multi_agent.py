"""The PettingZoo environment."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from gymnasium import spaces
from gymnasium.error import ResetNeeded
from gymnasium.utils import seeding
from pettingzoo import AECEnv  # type: ignore[import-untyped]

from ludo_rules import ONLINE, Color, LudoError, Ruleset, new_game
from ludo_rules._internal import listed, quote

from ._episode import Episode, ShowsItsGame, started
from ._rendering import METADATA, checked_mode, render
from ._table import ROLL_LIMIT, Table
from ._v1.choices import Mask, action_count
from ._v1.observation import Observation, observation_size


class LudoAECEnvV1(ShowsItsGame, AECEnv):  # type: ignore[misc]
    """An agent in every seat, named ``player_0`` and up in seat order. Its id is ``ludo_v1``.

    :param players: A count or the colours, as for `~ludo_rules.new_game`.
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
        rules: Ruleset = ONLINE,
        *,
        roll_limit: int = ROLL_LIMIT,
        off_board_chance: float = 0.0,
        render_mode: str | None = None,
    ) -> None:
        super().__init__()
        opening = new_game(players, rules)
        actions, size = action_count(rules), observation_size(rules)
        self._table = Table(opening, roll_limit, off_board_chance)
        self._colors = {f"player_{n}": color for n, color in enumerate(opening.players)}
        self.np_random, _ = seeding.np_random()
        self._episode: Episode | None = None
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
        self.agents = list(self.possible_agents)
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self._skip_agent_selection = None
        self._report(self._episode)

    def observe(self, agent: str) -> dict[str, Observation | Mask]:
        """Return what *agent* sees. Only the one to move has a roll and choices."""
        episode, color = started(self._episode), self._colors[self._checked(agent)]
        return {"observation": episode.observation(color), "action_mask": episode.mask(color)}

    def step(self, action: int | np.integer[Any] | None) -> None:
        """Take *action*, and play on to the next choice.

        If it is masked, the first legal action is taken, and the agent's info has a true
        ``"illegal_action"``. An agent that is terminated or truncated steps out with None.
        """
        episode = started(self._episode)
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

    def render(self) -> Any:
        """Return the board in the form that *render_mode* names."""
        return render(started(self._episode), self.render_mode)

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
