"""The steps that the server takes itself: for its bots, and for a player who is too slow."""

import logging
import sqlite3
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from random import Random

from attrs import evolve
from game import Game
from store import Store

from ludo_rules import bots

TICK = 0.1

log = logging.getLogger(__name__)


def step_if_due(game: Game) -> Game:
    if game.due is None or game.due > time.time():  # The player was just in time.
        return game
    match = game.started()
    player, version = match.state.turn, match.version
    note = "bot" if game.seats[player].is_bot else "timeout"
    if game.is_deserted:
        match = match.end(version=version, note="deserted")
    elif match.pending_roll is None:
        match = match.roll(player, game.secret.roll_for(match), version=version, note=note)
    else:
        move = bots.choose(bots.learned, match.state, match.pending_roll, Random())
        match = match.play(move, version=version, note=note)
    return evolve(game, match=match)


@contextmanager
def running(store: Store) -> Iterator[None]:
    """Keep the time of every table, on one thread."""
    stopped = threading.Event()
    thread = threading.Thread(target=_keep_time, args=(store, stopped), daemon=True)
    thread.start()
    try:
        yield
    finally:
        stopped.set()
        thread.join()


def _keep_time(store: Store, stopped: threading.Event) -> None:
    while not stopped.wait(TICK):
        try:
            for game_id in store.overdue():
                _step(store, game_id)
        except sqlite3.Error as error:
            log.error("the clock waits for the database: %s", error)
            stopped.wait(1)


def _step(store: Store, game_id: str) -> None:
    try:
        store.change(game_id, step_if_due)
    except sqlite3.Error:
        raise
    except Exception as error:  # One bad game must not stop the others.
        log.error("game %s cannot go on, so its clock is stopped: %r", game_id, error)
        store.stop_clock(game_id)
