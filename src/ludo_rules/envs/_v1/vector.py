"""What ``gymnasium.make_vec("Ludo-v1")`` makes."""

from functools import partial
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

import gymnasium
import numpy as np
import numpy.typing as npt
from gymnasium.error import ResetNeeded
from gymnasium.vector import AutoresetMode, SyncVectorEnv, VectorEnv
from gymnasium.vector.utils import batch_space

from ludo_rules import LudoError, State, bots
from ludo_rules._internal import checked_count, quote

from .._single_agent import LudoEnvV1
from .._table import agent_colors
from .choices import action_count
from .observation import Observation

if TYPE_CHECKING:
    from ludo_rules.batch._episodes import Report

Flags = npt.NDArray[np.bool_]


def make_vector_env(
    num_envs: int, max_episode_steps: int | None = None, **arguments: Any
) -> VectorEnv[Any, Any, Any]:
    """Return the compiled environment if it can do what is asked, or else plain ones in a row."""
    num_envs = checked_count("num_envs", num_envs, 1)
    plain = LudoEnvV1(**arguments)
    why = "max_episode_steps is set" if max_episode_steps is not None else _obstacle(plain)
    if why is None:
        return LudoVectorEnv(num_envs, plain)
    gymnasium.logger.warn(
        "%s, so these games are not compiled, and are far slower. "
        "If that is fine, give vectorization_mode='sync'.",
        why,
    )
    one = partial(gymnasium.make, "Ludo-v1", max_episode_steps=max_episode_steps, **arguments)
    return SyncVectorEnv([one] * num_envs)


def _obstacle(plain: LudoEnvV1) -> str | None:
    """Say why the games of *plain* cannot be compiled, if they cannot."""
    if any(bot is not bots.random for bot in plain._opponents):
        return "an opponent is not 'random'"
    if plain.render_mode is not None:
        return "render_mode is set"
    if find_spec("numba") is None:
        return "Numba is not installed (pip install 'ludo-rules[batch]')"
    from ludo_rules.batch._episodes import refusal

    return refusal(plain._table.opening.rules)


class LudoVectorEnv(VectorEnv[Observation, Any, Any]):
    """Many copies of a plain environment, compiled. They share one ``np_random``."""

    metadata = {"autoreset_mode": AutoresetMode.NEXT_STEP, "render_modes": []}  # noqa: RUF012

    def __init__(self, num_envs: int, plain: LudoEnvV1) -> None:
        from ludo_rules.batch._episodes import Episodes  # Late: the rest needs no Numba.

        self.num_envs = num_envs
        self.single_observation_space = plain.observation_space
        self.single_action_space = plain.action_space
        self.observation_space = batch_space(plain.observation_space, num_envs)
        self.action_space = batch_space(plain.action_space, num_envs)
        self._table = table = plain._table
        self._given_color = plain._given_color
        self._episodes = Episodes(
            num_envs, table.opening.rules, table.roll_limit, table.off_board_chance
        )
        self._has_ended: Flags | None = None

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        """Start every game, or those in the option ``"reset_mask"``, from ``"state"`` if given."""
        start = self._table.given_start(options)
        restart = self._games_to_reset((options or {}).get("reset_mask"))
        super().reset(seed=seed)
        report = self._advance(None, restart, start)
        self._has_ended = ~restart if self._has_ended is None else self._has_ended & ~restart
        return report.observations, self._info(report)

    def step(
        self, actions: Any
    ) -> tuple[Observation, npt.NDArray[np.float64], Flags, Flags, dict[str, Any]]:
        """Take each game's action. A game that ended at the last step starts again instead."""
        restart = self._started()
        report = self._advance(self._episodes.checked_actions(actions), restart, None)
        self._has_ended = (report.choices == 0) & ~restart
        terminated = self._has_ended & report.is_settled
        rewards = np.where(terminated, report.rewards, 0.0)
        truncated = self._has_ended & ~terminated
        return report.observations, rewards, terminated, truncated, self._info(report)

    def _advance(
        self, actions: npt.NDArray[np.uint8] | None, restart: Flags, start: State | None
    ) -> "Report":
        colors = agent_colors(self._table, self._given_color, start)
        state = start or self._table.opening
        return self._episodes.advance(actions, restart, state, colors, self.np_random)

    def _info(self, report: "Report") -> dict[str, Any]:
        actions = np.arange(action_count(self._table.opening.rules))
        info = {
            "seat": report.seats,
            "illegal_action": report.was_illegal,
            "action_mask": (actions < report.choices.clip(min=1)[:, None]).astype(np.int8),
        }
        # Gymnasium's way to say which games have a key. Here all do.
        return info | {f"_{key}": np.ones(self.num_envs, np.bool_) for key in info}

    def _games_to_reset(self, mask: object) -> Flags:
        if mask is None:
            return np.ones(self.num_envs, np.bool_)
        flags = np.array(mask)
        if flags.shape != (self.num_envs,) or flags.dtype != np.bool_:
            raise LudoError(f"reset_mask must be {self.num_envs} booleans, not {quote(mask)}")
        if not flags.all():
            self._started()
        return flags

    def _started(self) -> Flags:
        if self._has_ended is None:
            raise ResetNeeded("call reset() first")
        return self._has_ended
