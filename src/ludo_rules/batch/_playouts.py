"""Random games by the million, shared out among threads."""

import os
from concurrent.futures import ThreadPoolExecutor
from threading import Event, Lock
from typing import Final

import numpy as np
from attrs import field, frozen

from ludo_rules import Dice, State
from ludo_rules._internal import (
    FACES,
    ByColor,
    check_state,
    checked_chance,
    checked_count,
    typed_by_color,
)

from . import _kernels
from ._records import game_records, rules_record

# Games in one call of the kernel, which is deaf to Ctrl-C: some milliseconds' worth.
_CHUNK: Final = 512
_MAX_GAMES: Final = 10**18  # With a key added, a game's number still fits in 63 bits.
_MAX_THREADS: Final = 1024
_MAX_OFF_BOARD_CHANCE: Final = 0.9  # Nearer to 1, a chunk would take for ever.


@frozen(kw_only=True)
class Playouts:
    """What `playouts` found."""

    games: int
    """How many games were played."""
    wins: ByColor[int] = field(hash=False)
    """The games that each seated colour won. A team's win counts for both partners."""
    rolls: int
    """The throws of the die in all games together, playable or not."""


def playouts(
    state: State,
    games: int,
    *,
    seed: int | str | bytes | None = None,
    threads: int | None = None,
    off_board_chance: float = 0.0,
) -> Playouts:
    """Play *games* games from *state* to their end, each move drawn evenly from the legal ones.

    A *seed* gives the same result on any number of *threads*; the default is one for each core.
    A throw leaves the board with *off_board_chance*, which is at most 0.9.

    >>> from ludo_rules.batch import playouts
    >>> result = playouts(new_game(2), 100_000, seed=1)
    >>> round(result.wins[Color.RED] / result.games, 2), round(result.rolls / result.games)
    (0.51, 176)
    """
    check_state(state)
    games = checked_count("games", games, 0, _MAX_GAMES)
    threads = _cores() if threads is None else checked_count("threads", threads, 1, _MAX_THREADS)
    chance = checked_chance(off_board_chance, _MAX_OFF_BOARD_CHANCE)
    rules, start, key = rules_record(state.rules), game_records([state]), _key(seed)

    chunks = range(0, games, _CHUNK)
    waiting, lock, stop = iter(chunks), Lock(), Event()
    wins, rolls = dict.fromkeys(state.players, 0), 0

    def work() -> None:
        nonlocal rolls
        while not stop.is_set():
            with lock:
                first = next(waiting, None)
            if first is None:
                return
            chunk = start.repeat(min(_CHUNK, games - first))
            thrown = _kernels.play_out(chunk, rules, key + first, chance)
            with lock:
                rolls += thrown
                for color in wins:
                    wins[color] += int(np.count_nonzero(chunk["winners"] & 1 << color.seat))

    with ThreadPoolExecutor(threads) as pool:
        try:
            helpers = [pool.submit(work) for _ in range(min(threads, len(chunks)) - 1)]
            work()  # This thread too, since it is the one that hears Ctrl-C.
        finally:
            stop.set()
    for helper in helpers:
        helper.result()
    return Playouts(games=games, wins=typed_by_color(wins), rolls=rolls)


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
