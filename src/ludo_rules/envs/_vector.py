"""Many copies of ``Ludo-v1``, stepped together in compiled code."""

from collections.abc import Sequence
from functools import cached_property, partial
from typing import Any, TypeAlias

import gymnasium
import numpy as np
import numpy.typing as npt
from gymnasium.error import ResetNeeded
from gymnasium.vector import AutoresetMode, SyncVectorEnv

from ludo_rules import LudoError, Move, State, bots, legal_moves
from ludo_rules._compiled.arrays import BAD, in_game, one_each, whole_numbers
from ludo_rules._compiled.drivers import tools_for
from ludo_rules._compiled.judge import judge_of
from ludo_rules._compiled.records import GAME, Array, Records, game_records, roll_of, state_of
from ludo_rules._compiled.tables import rules_record
from ludo_rules._internal import LARGEST_NUMBER, quote, whole

from ._environments import Action, Info, LudoEnvV1
from ._kernels import AGENT, EPISODE, NOT_YET, advance
from ._observation import Observation, checked_action, in_order

Flags: TypeAlias = npt.NDArray[np.bool_]
Step: TypeAlias = tuple[Observation, npt.NDArray[np.float64], Flags, Flags]


class LudoVectorEnv(SyncVectorEnv):
    """Gymnasium's own, but the games are records, and each of its ``envs`` is a view of one."""

    def __init__(
        self, num_envs: int, plain: LudoEnvV1, max_steps: int | None, autoreset_mode: AutoresetMode
    ) -> None:
        views = [partial(_View, plain, self, game) for game in range(num_envs)]
        super().__init__(views, autoreset_mode=autoreset_mode)
        self._plain, self._rules = plain, plain._opening.rules
        self._max_steps = LARGEST_NUMBER if max_steps in (None, -1) else max_steps  # As in `make`.
        self._players = [None, bots.random, bots.runner, *plain._opponents]  # From AGENT up.
        self._openings = self._beginnings(None)
        for bot in plain._opponents:
            if bot not in (bots.random, bots.runner):
                judge_of(bot, self._rules)  # Weights that cannot play these rules are refused now.
        self._episodes = np.zeros(num_envs, EPISODE)
        self._offers = np.zeros((num_envs, plain._actions), GAME)
        self._by_choices = np.tri(plain._actions, dtype=np.int8)  # The mask for 1, 2, 3...
        self._every = np.ones(num_envs, np.bool_)

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: Info | None = None
    ) -> tuple[Observation, Info]:
        """Start every game, or those in the option ``"reset_mask"``, from ``"state"`` if given."""
        mask = (options or {}).get("reset_mask")
        chosen = self._every if mask is None else np.array(mask)
        if chosen.shape != (self.num_envs,) or chosen.dtype != np.bool_:
            raise LudoError(f"reset_mask must be {self.num_envs} booleans, not {quote(mask)}")
        self._check_has_begun(~chosen)
        beginnings, seeds = self._beginnings(options), self._seeds(seed)
        for game in np.flatnonzero(chosen).tolist():
            gymnasium.Env.reset(self.envs[game], seed=seeds[game])
        self._restart(chosen, beginnings)
        return self._advance(self._every), self._info(chosen)

    def step(self, actions: Any) -> tuple[Observation, npt.NDArray[np.float64], Flags, Flags, Info]:
        """Take each game's action. What follows the end of a game depends on ``autoreset_mode``."""
        self._check_has_begun()
        numbers, restarts = self._checked(actions), self._episodes["has_ended"].copy()
        if self.autoreset_mode is AutoresetMode.DISABLED and restarts.any():
            raise ResetNeeded(f"game {restarts.argmax()} has ended: reset it with a reset_mask")
        self._restart(restarts, self._openings)
        seen, rewards, terminated, truncated = self._step(self._every, numbers, ~restarts)
        ended, last = terminated | truncated, {}
        if self.autoreset_mode is AutoresetMode.SAME_STEP and ended.any():
            observations = np.full(self.num_envs, None)
            for game in np.flatnonzero(ended):
                observations[game] = seen[game].copy()
            last = _marked({"final_obs": observations, "final_info": self._info(ended)}, ended)
            self._restart(ended, self._openings)
            seen[ended] = self._advance(ended)[ended]
        return seen, rewards, terminated, truncated, last | self._info(self._every)

    def call(self, name: str, *args: Any, **kwargs: Any) -> tuple[Any, ...]:
        """Call a method of each game's environment, or get an attribute."""
        if name != "action_masks":  # Trainers ask for those at every step.
            return super().call(name, *args, **kwargs)
        self._check_has_begun()
        return tuple(self._info(self._every)["action_mask"])

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_tools"}

    @cached_property
    def _tools(self) -> tuple[Any, Any]:
        """The first arguments of `advance`. They hold addresses, so a copy makes its own."""
        sources = [env.np_random.bit_generator for env in self.envs]
        if len(set(map(type, sources))) > 1:
            raise LudoError("the games' np_random must all have one kind of bit generator")
        addresses = np.array([source.ctypes.state_address for source in sources], np.uintp)
        luck = sources[0].ctypes.next_double, addresses, self._plain._off_board_chance
        return tools_for(rules_record(self._rules)), luck

    def _beginnings(self, options: Info | None) -> Records:
        """Return a new episode for each colour that the agent may get."""
        state, colors = self._plain._beginnings(options)
        episodes = np.zeros(len(colors), EPISODE)
        episodes["game"], episodes["seat"] = game_records([state]), [c.seat for c in colors]
        episodes["rolls_left"] = min(self._plain._roll_limit, LARGEST_NUMBER)
        episodes["roll"] = episodes["action"] = NOT_YET
        for players, agent in zip(episodes["players"], colors, strict=True):
            for color, bot in self._plain._seated(state, agent).items():
                players[color.seat] = self._players.index(bot)
        return episodes

    def _restart(self, chosen: Flags, beginnings: Records) -> None:
        if games := np.flatnonzero(chosen).tolist():
            drawn = [self.envs[game].np_random.integers(len(beginnings)) for game in games]
            self._episodes.put(games, beginnings.take(drawn))

    def _step(self, chosen: Flags, actions: Array, acting: Flags) -> Step:
        """Play on in the *chosen* games. Those that are *acting* take their actions first."""
        episodes = self._episodes
        episodes["action"] = np.where(acting, actions, NOT_YET)
        episodes["steps"] += acting
        seen = self._advance(chosen)
        is_out, is_settled = acting & (episodes["choices"] == 0), episodes["is_settled"]
        terminated = is_out & is_settled
        truncated = (is_out & ~is_settled) | (episodes["steps"] >= self._max_steps)
        rewards = np.where(terminated & ~episodes["has_ended"], episodes["reward"], 0.0)
        episodes["has_ended"] |= terminated | truncated
        return seen, rewards, terminated, truncated

    def _advance(self, chosen: Flags) -> Observation:
        """Play on in the *chosen* games, up to each agent's next choice."""
        episodes, games = self._episodes, np.flatnonzero(chosen)
        waits_for, states, rolls = episodes["waits_for"], episodes["game"], episodes["roll"]
        seen = np.zeros(self.observation_space.shape or (), np.float32)
        while len(games):
            advance(*self._tools, episodes, games, self._offers, seen)
            games = games[waits_for[games] != AGENT]
            for network in set(waits_for[games].tolist()):
                judge = judge_of(self._players[network], self._rules)
                theirs = games[waits_for[games] == network]
                _, states[theirs] = judge.choose(states[theirs], rolls[theirs])
                rolls[theirs] = NOT_YET
        return seen

    def _info(self, chosen: Flags) -> Info:
        """Return the info of the *chosen* games, with zeros for the others."""
        masks = self._by_choices.take(self._episodes["choices"] - 1, axis=0, mode="clip")
        masks[~chosen] = 0
        seats, flags = self._episodes["seat"] * chosen, self._episodes["was_illegal"] & chosen
        return _marked({"seat": seats, "illegal_action": flags, "action_mask": masks}, chosen)

    def _checked(self, actions: object) -> Array:
        given = one_each(actions, "action", (self.num_envs,), LudoError)
        numbers = whole_numbers(given, 0, self._plain._actions - 1)
        for game in np.flatnonzero(numbers == BAD):
            with in_game(game):
                numbers[game] = checked_action(given.item(game), self._plain._actions)
        return numbers

    def _seeds(self, seed: Any) -> Sequence[int | None]:
        if seed is None:
            return [None] * self.num_envs
        if (first := whole(seed, 0)) is not None:
            return range(first, first + self.num_envs)
        if isinstance(seed, Sequence | np.ndarray) and len(seed) == self.num_envs:
            seeds = [whole(own, 0) for own in seed]
            if seeds.count(None) == sum(own is None for own in seed):
                return seeds
        raise LudoError(
            f"seed must be a whole number from 0, or a list of {self.num_envs}, not {quote(seed)}"
        )

    def _check_has_begun(self, games: Any = ...) -> None:
        if not self._episodes["game"]["seated"][games].all():
            raise ResetNeeded("call reset() first")


def _marked(info: Info, games: Flags) -> Info:
    """Add Gymnasium's way to say which games have each key."""
    return info | {f"_{key}": games.copy() for key in info}


class _View(LudoEnvV1):
    """One of the compiled *games*, as a plain environment. It holds only that game's generator."""

    _games: LudoVectorEnv
    _index: int

    def __init__(self, plain: LudoEnvV1, games: LudoVectorEnv, index: int) -> None:
        vars(self).update(vars(plain), _games=games, _index=index)

    def __setattr__(self, name: str, value: Any) -> None:
        super().__setattr__(name, value)
        vars(self._games).pop("_tools", None)  # The generator may be another one now.

    @property
    def game(self) -> State:
        self._games._check_has_begun(self._index)
        return state_of(self._games._episodes[self._index].game, self._opening.rules)

    @property
    def moves(self) -> tuple[Move, ...]:
        state, episode = self.game, self._games._episodes[self._index]
        moves = legal_moves(state, roll_of(int(episode.roll))) if episode.choices else ()
        return in_order(state, moves)[episode.skipped :]

    def reset(
        self, *, seed: int | None = None, options: Info | None = None
    ) -> tuple[Observation, Info]:
        beginnings = self._games._beginnings(options)
        gymnasium.Env.reset(self, seed=seed)
        self._games._restart(self._alone, beginnings)
        return self._games._advance(self._alone)[self._index].copy(), self._own_info()

    def step(self, action: Action) -> tuple[Observation, float, bool, bool, Info]:
        self._games._check_has_begun(self._index)
        number = checked_action(action, self._actions)
        step: tuple[Array, ...] = self._games._step(self._alone, number, self._alone)
        seen, reward, terminated, truncated = (each[self._index].copy() for each in step)
        return seen, float(reward), bool(terminated), bool(truncated), self._own_info()

    @property
    def _alone(self) -> Array:
        return np.arange(self._games.num_envs) == self._index

    def _own_info(self) -> Info:
        info = self._games._info(self._alone)
        return {key: info[key][self._index] for key in info if not key.startswith("_")}
