"""Many copies of ``Ludo-v1`` in compiled code, which behave as a ``SyncVectorEnv`` of them does."""

import copy
from collections.abc import Callable, Sequence
from typing import Any, Final, TypeAlias

import gymnasium
import numpy as np
import numpy.typing as npt
from gymnasium.error import ResetNeeded
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

from ludo_rules import Color, LudoError, State, bots, legal_moves
from ludo_rules._compiled.arrays import BAD, one_each, whole_numbers
from ludo_rules._compiled.engine import new_room
from ludo_rules._compiled.judge import judge_of
from ludo_rules._compiled.records import (
    COLORS,
    GAME,
    Array,
    Record,
    Records,
    game_records,
    roll_code,
    roll_of,
    rules_record,
    state_of,
)
from ludo_rules._internal import LARGEST_NUMBER, quote, whole

from ._environments import LudoEnvV1
from ._episode import Episode, agent_colors
from ._kernels import AGENT, EPISODE, NETWORK, NO_ACTION, NOT_ROLLED, RANDOM, RUNNER, advance
from ._observation import Observation, action_count, checked_action, in_order

Flags: TypeAlias = npt.NDArray[np.bool_]
Info: TypeAlias = dict[str, Any]

_SIMPLE_BOTS: Final = {id(bots.random): RANDOM, id(bots.runner): RUNNER}


class LudoVectorEnv(VectorEnv[Observation, Any, Any]):
    """The games are records. Each has a plain environment too, for its generator and for `call`."""

    def __init__(
        self, num_envs: int, plain: LudoEnvV1, max_steps: int | None, autoreset_mode: AutoresetMode
    ) -> None:
        self.num_envs, self.autoreset_mode = num_envs, autoreset_mode
        self.metadata = {**plain.metadata, "autoreset_mode": autoreset_mode}
        self.render_mode = plain.render_mode
        self.single_observation_space = plain.observation_space
        self.single_action_space = plain.action_space
        self.observation_space = batch_space(plain.observation_space, num_envs)
        self.action_space = batch_space(plain.action_space, num_envs)
        self._plain, self._envs = plain, [copy.copy(plain) for _ in range(num_envs)]
        self._rules = plain._table.opening.rules
        self._actions, self._max_steps = action_count(self._rules), max_steps or LARGEST_NUMBER
        self._by_choices = np.tri(self._actions, dtype=np.int8)  # The mask for 1, 2, 3...
        networks = {id(bot): bot for bot in plain._opponents if id(bot) not in _SIMPLE_BOTS}
        self._networks = list(networks.values())
        for bot in self._networks:
            judge_of(bot, self._rules)  # Weights that cannot play these rules are refused now.
        self._openings = self._beginnings(None)
        self._episodes = np.zeros(num_envs, EPISODE)
        self._offers = np.zeros((num_envs, self._actions), GAME)
        self._steps = np.zeros(num_envs, np.int64)
        self._has_begun, self._has_ended = False, np.zeros(num_envs, np.bool_)
        self._room = new_room()
        self._luck: tuple[Any, Array, float] | None = None

    @property  # type: ignore[misc]
    def np_random(self) -> tuple[np.random.Generator, ...]:  # type: ignore[override]
        """Each game's generator."""
        return tuple(env.np_random for env in self._envs)

    @property
    def np_random_seed(self) -> tuple[int, ...]:  # type: ignore[override]
        """Each game's seed."""
        return tuple(env.np_random_seed for env in self._envs)

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: Info | None = None
    ) -> tuple[Observation, Info]:
        """Start every game, or those in the option ``"reset_mask"``, from ``"state"`` if given."""
        start = self._plain._table.given_start(options)
        beginnings = self._openings if start is None else self._beginnings(start)
        chosen = self._games_to_reset((options or {}).get("reset_mask"))
        for env, own, is_chosen in zip(self._envs, self._seeds(seed), chosen, strict=True):
            if is_chosen and own is not None:
                gymnasium.Env.reset(env, seed=own)
                self._luck = None
        self._restart(chosen, beginnings)
        self._has_begun = True
        return self._advance(), self._info(chosen)

    def step(self, actions: Any) -> tuple[Observation, npt.NDArray[np.float64], Flags, Flags, Info]:
        """Take each game's action. What follows the end of a game depends on ``autoreset_mode``."""
        self._check_has_begun()
        numbers, restarts = self._checked(actions), self._has_ended.copy()
        if self.autoreset_mode is AutoresetMode.DISABLED and restarts.any():
            raise ResetNeeded(f"game {restarts.argmax()} has ended: reset it with a reset_mask")
        self._steps += 1
        self._restart(restarts, self._openings)
        seen = self._advance(numbers)
        is_out = (self._episodes["choices"] == 0) & ~restarts
        terminated = is_out & self._episodes["is_settled"]
        truncated = (is_out & ~terminated) | (self._steps >= self._max_steps)
        rewards = np.where(terminated, self._episodes["reward"], 0.0)
        self._has_ended, last = terminated | truncated, {}
        if self.autoreset_mode is AutoresetMode.SAME_STEP and self._has_ended.any():
            last = self._begin_again(self._has_ended.copy(), seen)
        return seen, rewards, terminated, truncated, last | self._info()

    def render(self) -> tuple[Any, ...]:
        """Return each game's board, in the form that ``render_mode`` names."""
        return self.call("render")

    def call(self, name: str, *args: Any, **kwargs: Any) -> tuple[Any, ...]:
        """Call a method of each game's plain environment, or get an attribute."""
        if name == "action_masks" and self._has_begun:  # Trainers ask at every step.
            return tuple(self._masks())

        def ask(env: LudoEnvV1) -> Any:
            found = getattr(env, name)
            return found(*args, **kwargs) if callable(found) else found

        return self._with_plain_games(ask)

    def get_attr(self, name: str) -> tuple[Any, ...]:
        """Get an attribute of each game's plain environment."""
        return self.call(name)

    def set_attr(self, name: str, values: Any) -> None:
        """Set an attribute of each game's plain environment, to one value or to one for each."""
        if not isinstance(values, list | tuple):
            values = [values] * self.num_envs
        if len(values) != self.num_envs:
            raise LudoError(f"expected one value or {self.num_envs}, not {len(values)}")
        for env, value in zip(self._envs, values, strict=True):
            setattr(env, name, value)
        self._luck = None

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_luck": None, "_room": None}  # A copy's are at other addresses.

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _room=new_room())

    def _beginnings(self, start: State | None) -> Records:
        """Return a new episode for each colour that the agent may get."""
        plain, table = self._plain, self._plain._table
        colors, state = agent_colors(table, plain._given_color, start), start or table.opening
        episodes, source = np.zeros(len(colors), EPISODE), np.random.default_rng()
        for episode, color in zip(episodes, colors, strict=True):
            self._write(episode, color, Episode(table, state, plain._bots(state, color), source))
        return episodes

    def _restart(self, chosen: Flags, beginnings: Records) -> None:
        if games := np.flatnonzero(chosen).tolist():
            drawn = [self._envs[game].np_random.integers(len(beginnings)) for game in games]
            self._episodes.put(games, beginnings.take(drawn))
            self._steps[chosen], self._has_ended[chosen] = 0, False

    def _advance(self, actions: Array = None, chosen: Flags | None = None) -> Observation:
        """Play on in every game or the *chosen*, up to each agent's next choice."""
        no_actions, episodes = np.full(self.num_envs, NO_ACTION), self._episodes
        actions = no_actions if actions is None else actions
        games = np.arange(self.num_envs) if chosen is None else np.flatnonzero(chosen)
        seen = np.zeros(self.observation_space.shape or (), np.float32)
        rules, luck = rules_record(self._rules), self._generators()
        judges = [judge_of(bot, self._rules) for bot in self._networks]
        waits_for, states, rolls = episodes["waits_for"], episodes["game"], episodes["roll"]
        while len(games):
            advance(rules, self._room, episodes, games, actions, luck, self._offers, seen)
            games, actions = games[waits_for[games] != AGENT], no_actions
            for number, judge in enumerate(judges, NETWORK):
                if len(theirs := games[waits_for[games] == number]):
                    _, states[theirs] = judge.choose(states[theirs], rolls[theirs])
                    rolls[theirs] = NOT_ROLLED
        return seen

    def _generators(self) -> tuple[Any, Array, float]:
        """Return what compiled code needs to draw from the games' own generators."""
        if self._luck is None:
            sources = [env.np_random.bit_generator for env in self._envs]
            if len(set(map(type, sources))) > 1:
                raise LudoError("the games' np_random must all have one kind of bit generator")
            addresses = np.array([source.ctypes.state_address for source in sources], np.uintp)
            chance = self._plain._table.off_board_chance
            self._luck = sources[0].ctypes.next_double, addresses, chance
        return self._luck

    def _begin_again(self, ended: Flags, seen: Observation) -> Info:
        """Put the next games' observations in *seen*, and return the info about the last."""
        observations = np.full(self.num_envs, None)
        for game in np.flatnonzero(ended):
            observations[game] = seen[game].copy()
        last = _marked({"final_obs": observations, "final_info": self._info(ended)}, ended)
        self._restart(ended, self._openings)
        seen[ended] = self._advance(chosen=ended)[ended]
        return last

    def _masks(self) -> Array:
        return self._by_choices.take(self._episodes["choices"] - 1, axis=0, mode="clip")

    def _info(self, chosen: Flags | None = None) -> Info:
        info = {
            "seat": self._episodes["seat"].copy(),
            "illegal_action": self._episodes["was_illegal"].copy(),
            "action_mask": self._masks(),
        }
        if chosen is None:
            return _marked(info, np.ones(self.num_envs, np.bool_))
        for values in info.values():
            values[~chosen] = 0
        return _marked(info, chosen)

    def _with_plain_games(self, ask: Callable[[LudoEnvV1], Any]) -> tuple[Any, ...]:
        """Ask each plain environment, with its game as it stands, and take over what changes."""
        answers, self._luck = [], None
        for env, record, has_ended in zip(self._envs, self._episodes, self._has_ended, strict=True):
            if self._has_begun:
                self._read(record, env, bool(has_ended))
            answers.append(ask(env))
            if env._episode is not None:
                self._write(record, env._color, env._episode)
        if self._has_begun:
            self._advance()  # For the offers.
        return tuple(answers)

    def _read(self, record: Record, env: LudoEnvV1, has_ended: bool) -> None:
        state, color = state_of(record.game, self._rules), COLORS[record.seat]
        episode = Episode(env._table, state, env._bots(state, color), env.np_random)
        episode.rolls_left = int(record.rolls_left)
        episode.was_illegal[color] = bool(record.was_illegal)
        episode.paid = {color} if has_ended else set()
        if record.choices:
            episode.roll = roll_of(int(record.roll))
            episode.moves = in_order(state, legal_moves(state, episode.roll))[record.skipped :]
        env._color, env._episode = color, episode

    def _write(self, record: Record, color: Color, episode: Episode) -> None:
        state, roll = episode.state, episode.roll
        record["game"], record.seat = game_records([state])[0], color.seat
        record.players = AGENT
        for seated, bot in episode.bots.items():
            record.players[seated.seat] = _SIMPLE_BOTS.get(
                id(bot)
            ) or NETWORK + self._networks.index(bot)
        record.rolls_left = min(episode.rolls_left, LARGEST_NUMBER)
        record.was_illegal, record.choices = episode.was_illegal[color], len(episode.moves)
        record.roll, record.skipped = NOT_ROLLED, 0
        if roll is not None:
            choices = in_order(state, legal_moves(state, roll))
            record.roll, record.skipped = roll_code(roll), len(choices) - len(episode.moves)

    def _checked(self, actions: object) -> Array:
        given = one_each(actions, "action", (self.num_envs,), LudoError)
        numbers = whole_numbers(given, 0, self._actions - 1)
        for game in np.flatnonzero(numbers == BAD):
            try:
                numbers[game] = checked_action(given.item(game), self._actions)
            except LudoError as error:
                raise LudoError(f"game {game}: {error}") from None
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

    def _games_to_reset(self, mask: object) -> Flags:
        flags = np.ones(self.num_envs, np.bool_) if mask is None else np.array(mask)
        if flags.shape != (self.num_envs,) or flags.dtype != np.bool_:
            raise LudoError(f"reset_mask must be {self.num_envs} booleans, not {quote(mask)}")
        if not flags.all():
            self._check_has_begun()
        return flags

    def _check_has_begun(self) -> None:
        if not self._has_begun:
            raise ResetNeeded("call reset() first")


def _marked(info: Info, games: Flags) -> Info:
    """Add Gymnasium's way to say which games have each key."""
    return info | {f"_{key}": games.copy() for key in info}
