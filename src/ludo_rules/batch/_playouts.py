"""Games played to their end, at random or by the network, shared out among threads."""

import os
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from threading import Event, Lock
from typing import Any, Final, overload

import numpy as np
from attrs import field, frozen

from ludo_rules import Dice, LudoError, Ruleset, State, bots
from ludo_rules._compiled import drivers
from ludo_rules._compiled.engine import new_room
from ludo_rules._compiled.judge import judge_of
from ludo_rules._compiled.records import Records, colors_in, game_records
from ludo_rules._compiled.tables import rules_record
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
    players = {rules: _player(policy, rules) for rules, _ in starts}
    wins = [dict.fromkeys(colors_in(record["seated"][0]), 0) for _, record in starts]
    rolls, chunks, lock = [0] * len(starts), len(range(0, games, _CHUNK)), Lock()

    def play(task: int) -> None:
        start, first = task // chunks, task % chunks * _CHUNK
        rules, record = starts[start]
        chunk = record.repeat(min(_CHUNK, games - first))
        thrown = players[rules](chunk, key + first, chance)
        if not chunk["winners"].all():
            raise LudoError(f"a game was not over after {drivers.MOST_ROLLS:,} rolls: {rules}")
        with lock:
            rolls[start] += thrown
            for color in wins[start]:
                wins[start][color] += int(np.count_nonzero(chunk["winners"] & 1 << color.seat))

    _share_out(play, len(starts) * chunks, threads)
    results = [
        Playouts(games=games, wins=typed_by_color(won), rolls=thrown)
        for won, thrown in zip(wins, rolls, strict=True)
    ]
    return results if many else results[0]


def _starts(states: Any) -> list[tuple[Ruleset, Records]]:
    """Return the rules of each state, and an array with its record."""
    if isinstance(states, Batch):
        return [(states.rules, record) for record in states._games[:, None]]
    states = list(states)
    for state in states:
        check_state(state)
    return [(state.rules, game_records([state])) for state in states]


def _player(policy: object, rules: Ruleset) -> Callable[[Records, int, float], int]:
    """Return what plays games to their end by *policy*, given a key and ``off_board_chance``."""
    record = rules_record(rules)
    bot = bots.BOTS.get(policy) if isinstance(policy, str) else policy
    if bot is bots.random:
        return lambda games, key, chance: drivers.play_out(record, games, key, chance, new_room())
    if bot is bots.learned or isinstance(bot, bots.Learned):
        return judge_of(bot, rules).play_out
    raise LudoError(
        f"policy must be 'random', 'learned' or a bots.Learned, not {quote(policy)}: "
        "bots.tournament plays any other bot"
    )


def _share_out(do: Callable[[int], None], tasks: int, threads: int) -> None:
    """Do so many numbered tasks, in so many threads."""
    numbers, lock, stop = iter(range(tasks)), Lock(), Event()

    def work() -> None:
        while not stop.is_set():
            with lock:
                task = next(numbers, None)
            if task is None:
                return
            do(task)

    with ThreadPoolExecutor(threads) as pool:
        try:
            helpers = [pool.submit(work) for _ in range(min(threads, tasks) - 1)]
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
