"""Games played to their end, at random or by the network, shared out among threads."""

import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from threading import Event, Lock
from typing import Any, Final, overload

import numpy as np
from attrs import field, frozen

from ludo_rules import Dice, LudoError, Ruleset, State, bots
from ludo_rules._compiled import engine
from ludo_rules._compiled.engine import new_room
from ludo_rules._compiled.judge import judge_of
from ludo_rules._compiled.records import Records, colors_in, game_records, rules_record
from ludo_rules._internal import (
    FACES,
    ByColor,
    check_state,
    checked_chance,
    checked_count,
    quote,
    typed_by_color,
)
from ludo_rules.bots import Bot

from ._batch import Batch

_CHUNK: Final = 1024  # Games in one task. A kernel is deaf to Ctrl-C, so a task must be short.
_MAX_GAMES: Final = 10**18  # With a key added, a game's number still fits in 63 bits.
_MAX_THREADS: Final = 1024
_MAX_OFF_BOARD_CHANCE: Final = 0.9  # Nearer to 1, a chunk would take for ever.


@frozen(kw_only=True)
class Playouts:
    """What `playouts` found."""

    games: int
    """How many games were played."""
    wins: ByColor[int] = field(hash=False)
    """The games that each seated colour won. A team's win or a tie counts for all in it."""
    rolls: int
    """The throws of the die in all games together, playable or not."""


@overload
def playouts(
    state: State,
    games: int,
    *,
    policy: Bot | str = ...,
    seed: int | str | bytes | None = ...,
    threads: int | None = ...,
    off_board_chance: float = ...,
) -> Playouts: ...
@overload
def playouts(
    state: Iterable[State],
    games: int,
    *,
    policy: Bot | str = ...,
    seed: int | str | bytes | None = ...,
    threads: int | None = ...,
    off_board_chance: float = ...,
) -> list[Playouts]: ...
def playouts(
    state: State | Iterable[State],
    games: int,
    *,
    policy: Bot | str = "random",
    seed: int | str | bytes | None = None,
    threads: int | None = None,
    off_board_chance: float = 0.0,
) -> Playouts | list[Playouts]:
    """Play *games* games from *state* to their end, with every player following *policy*.

    The policy ``"random"`` draws each move evenly from the legal ones. With ``"learned"``, or a
    `~ludo_rules.bots.Learned`, the network chooses. Given a list of states or a `Batch`, this
    plays so many games from each, on the same dice, and returns a list.

    A *seed* gives the same result on any number of *threads*; the default is one for each core.
    A throw leaves the board with *off_board_chance*, which is at most 0.9.

    >>> from ludo_rules.batch import playouts
    >>> result = playouts(new_game(2), 100_000, seed=1)
    >>> round(result.wins[Color.RED] / result.games, 2), round(result.rolls / result.games)
    (0.51, 176)
    """
    many = isinstance(state, Iterable) and not isinstance(state, str | bytes)
    starts = _starts(state if many else [state])
    games = checked_count("games", games, 0, _MAX_GAMES)
    threads = _cores() if threads is None else checked_count("threads", threads, 1, _MAX_THREADS)
    chance, key = checked_chance(off_board_chance, _MAX_OFF_BOARD_CHANCE), _key(seed)
    players = {start.rules: _player(policy, start.rules) for start in starts}

    def play(start: _Start, first: int) -> None:
        chunk = start.record.repeat(min(_CHUNK, games - first))
        start.count(chunk, players[start.rules](chunk, key + first, chance))

    firsts = range(0, games, _CHUNK)
    tasks = (partial(play, start, first) for start in starts for first in firsts)
    _share_out(tasks, min(threads, len(starts) * len(firsts)))
    results = [Playouts(games=games, wins=typed_by_color(s.wins), rolls=s.rolls) for s in starts]
    return results if many else results[0]


class _Start:
    """A state to play from, and what has come of it so far."""

    def __init__(self, rules: Ruleset, record: Records) -> None:
        self.rules, self.record = rules, record
        self.wins, self.rolls = dict.fromkeys(colors_in(record["seated"][0]), 0), 0
        self._lock = Lock()

    def count(self, ended: Records, rolls: int) -> None:
        if not ended["winners"].all():
            raise LudoError(f"a game was not over after {engine.MOST_ROLLS:,} rolls: {self.rules}")
        with self._lock:
            self.rolls += rolls
            for color in self.wins:
                self.wins[color] += int(np.count_nonzero(ended["winners"] & 1 << color.seat))


def _starts(states: Any) -> list[_Start]:
    if isinstance(states, Batch):
        return [_Start(states.rules, states._games[n : n + 1]) for n in range(len(states))]
    starts = []
    for state in states:
        check_state(state)
        rules_record(state.rules)  # Rules are refused even if no game is to be played.
        starts.append(_Start(state.rules, game_records([state])))
    return starts


def _player(policy: object, rules: Ruleset) -> Callable[[Records, int, float], int]:
    """Return what plays games to their end by *policy*, given a key and ``off_board_chance``."""
    if policy is bots.random or (isinstance(policy, str) and policy == "random"):
        record = rules_record(rules)
        return lambda games, key, chance: engine.play_out(record, games, key, chance, new_room())
    is_learned = policy is bots.learned or (isinstance(policy, str) and policy == "learned")
    if not (is_learned or isinstance(policy, bots.Learned)):
        raise LudoError(
            f"policy must be 'random', 'learned' or a bots.Learned, not {quote(policy)}: "
            "bots.tournament plays any other bot"
        )
    return judge_of(policy, rules).play_out


def _share_out(tasks: Iterator[Callable[[], None]], threads: int) -> None:
    """Do all the tasks, in so many threads."""
    lock, stop = Lock(), Event()

    def work() -> None:
        while not stop.is_set():
            with lock:
                task = next(tasks, None)
            if task is None:
                return
            task()

    with ThreadPoolExecutor(max(threads, 1)) as pool:
        try:
            helpers = [pool.submit(work) for _ in range(threads - 1)]
            work()  # This thread too, since it is the one that hears Ctrl-C.
        finally:
            stop.set()
    for helper in helpers:
        helper.result()


def _key(seed: int | str | bytes | None) -> int:
    """Return 62 random bits. They are thrown with `Dice`, so that it alone says what a seed is."""
    dice, key = Dice(seed), 0
    for _ in range(24):
        key = key * len(FACES) + FACES.index(dice.roll())
    return key


def _cores() -> int:
    if hasattr(os, "sched_getaffinity"):  # Unlike cpu_count, it knows which cores are ours.
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1
