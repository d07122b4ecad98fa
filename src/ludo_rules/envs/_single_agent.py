"""The Gymnasium environment."""

from collections.abc import Sequence
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces

from ludo_rules import ONLINE, Color, LudoError, Ruleset, new_game
from ludo_rules._internal import checked_count, listed, quote
from ludo_rules.bots import Bot, load
from ludo_rules.bots._contests.games import ROLL_LIMIT

from ._episode import Episode, started
from ._observation import ACTIONS, Mask, Observation, check_rules, observation_space
from ._rendering import METADATA, checked_mode, render


class LudoEnv(gymnasium.Env[Observation, int | np.integer[Any]]):
    """One agent against bots: ``gymnasium.make("Ludo-v0")``.

    :param opponents: One to three bots, as `ludo_rules.bots.load` takes them, clockwise from
        the agent. Under ``teams`` the second is the agent's partner.
    :param color: The agent's colour. The default is to draw one for each episode.
    :param roll_limit: An episode is truncated after so many rolls, counting everyone's.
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
        render_mode: str | None = None,
    ) -> None:
        is_list = isinstance(opponents, Sequence) and not isinstance(opponents, str)
        if not (is_list and 1 <= len(opponents) <= 3):
            raise LudoError(f"opponents must be a list of 1, 2 or 3 bots, not {quote(opponents)}")
        self._opponents = [load(bot) for bot in opponents]
        self._opening = new_game(len(opponents) + 1, rules)
        check_rules(rules)
        players = self._opening.players
        if color is not None and Color(color) not in players:
            raise LudoError(f"{color} is not seated: choose {listed(players, 'or')}")
        self._colors = players if color is None else (Color(color),)
        self._color = self._colors[0]
        self._roll_limit = checked_count("roll_limit", roll_limit, 1)
        self._episode: Episode | None = None
        self.render_mode = checked_mode(render_mode)
        self.observation_space = observation_space()
        self.action_space = spaces.Discrete(ACTIONS)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        """Start a game, and play it up to the agent's first choice. *options* are ignored."""
        super().reset(seed=seed)
        self._color = self._colors[self.np_random.integers(len(self._colors))]
        players = self._opening.players
        seat = players.index(self._color)
        bots = dict(zip(players[seat + 1 :] + players[:seat], self._opponents, strict=True))
        self._episode = Episode(self._opening, self.np_random, self._roll_limit, bots)
        return self._report(self._episode)

    def step(
        self, action: int | np.integer[Any]
    ) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        """Move the token numbered *action*, and play on to the agent's next choice.

        If that token cannot move, the first that can is moved, and the info's
        ``"illegal_action"`` is true.
        """
        episode, color = started(self._episode), self._color
        episode.play(action)
        seen, info = self._report(episode)
        reward = episode.collect_reward(color)
        return seen, reward, episode.has_ended(color), episode.is_cut_short(color), info

    def action_masks(self) -> Mask:
        """Return a 1 for each token that can move. sb3-contrib's ``MaskablePPO`` calls this."""
        return started(self._episode).mask(self._color)

    def render(self) -> Any:
        """Return the board in the form that *render_mode* names."""
        return render(started(self._episode), self.render_mode)

    def _report(self, episode: Episode) -> tuple[Observation, dict[str, Any]]:
        if self.render_mode == "human":
            self.render()
        info = episode.info(self._color) | {"action_mask": self.action_masks()}
        return episode.observation(self._color), info
