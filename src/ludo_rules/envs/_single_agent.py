"""The Gymnasium environment."""

from collections.abc import Sequence
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces

from ludo_rules import ONLINE, Color, Ruleset, new_game
from ludo_rules._internal import check_ruleset
from ludo_rules.bots import Bot

from ._episode import Episode, ShowsItsGame, started
from ._rendering import METADATA, checked_mode, render
from ._table import ROLL_LIMIT, Table, agent_colors, loaded_opponents
from ._v1.choices import Mask, action_count
from ._v1.observation import Observation, observation_size


class LudoEnvV1(ShowsItsGame, gymnasium.Env[Observation, int | np.integer[Any]]):
    """One agent against bots: ``gymnasium.make("Ludo-v1")``.

    :param opponents: A bot for each other player, as `ludo_rules.bots.load` takes them,
        clockwise from the agent. Under ``teams`` the second is the agent's partner.
    :param color: The agent's colour. The default is to draw one for each episode.
    :param roll_limit: An episode is truncated after so many rolls, counting everyone's.
    :param off_board_chance: The chance that a die leaves the board.
    :param render_mode: ``"human"``, ``"ansi"``, ``"svg"`` or ``"rgb_array"``.
    """

    metadata = {**METADATA}  # noqa: RUF012 - Gymnasium's own convention.

    def __init__(
        self,
        opponents: Sequence[Bot | str] = ("heuristic", "heuristic", "heuristic"),
        rules: Ruleset = ONLINE,
        *,
        color: Color | str | None = None,
        roll_limit: int = ROLL_LIMIT,
        off_board_chance: float = 0.0,
        render_mode: str | None = None,
    ) -> None:
        check_ruleset(rules)
        actions, size = action_count(rules), observation_size(rules)
        self._opponents = loaded_opponents(opponents, rules)
        self._table = Table(new_game(len(opponents) + 1, rules), roll_limit, off_board_chance)
        self._given_color = color
        self._color = agent_colors(self._table, color, None)[0]
        self._episode: Episode | None = None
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
        players = state.players
        seat = players.index(self._color)
        bots = dict(zip(players[seat + 1 :] + players[:seat], self._opponents, strict=True))
        self._episode = Episode(self._table, state, bots, self.np_random)
        return self._report(self._episode)

    def step(
        self, action: int | np.integer[Any]
    ) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        """Take *action*, and play on to the agent's next choice.

        If it is masked, the first legal action is taken, and the info's ``"illegal_action"`` is
        true.
        """
        episode, color = started(self._episode), self._color
        episode.play(action, self.np_random)
        seen, info = self._report(episode)
        reward = episode.collect_reward(color)
        return seen, reward, episode.has_ended(color), episode.is_cut_short(color), info

    def action_masks(self) -> Mask:
        """Return a 1 for each legal action. sb3-contrib's ``MaskablePPO`` calls this."""
        return started(self._episode).mask(self._color)

    def render(self) -> Any:
        """Return the board in the form that *render_mode* names."""
        return render(started(self._episode), self.render_mode)

    def _report(self, episode: Episode) -> tuple[Observation, dict[str, Any]]:
        if self.render_mode == "human":
            self.render()
        info = episode.info(self._color) | {"action_mask": self.action_masks()}
        return episode.observation(self._color), info
