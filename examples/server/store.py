"""Games in SQLite: a row for each game, for each seat and for each entry of a log."""

import sqlite3
import threading
import time
from collections import OrderedDict
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from attrs import astuple, evolve
from game import Game, Seat
from refusals import RefusalError

from ludo_rules import Color, LudoError
from ludo_rules.formats import state_from_json, to_json
from ludo_rules.referee import DiceSecret, Match

SCHEMA = """
PRAGMA journal_mode = WAL; -- Readers and the writer never wait for each other.
CREATE TABLE IF NOT EXISTS games (id TEXT PRIMARY KEY, opening TEXT, secret TEXT);
CREATE TABLE IF NOT EXISTS seats (
    game TEXT, color TEXT, name TEXT, seed TEXT, token_hash TEXT, PRIMARY KEY (game, color)
);
CREATE TABLE IF NOT EXISTS entries (
    game TEXT, number INTEGER, entry TEXT, PRIMARY KEY (game, number)
);
CREATE TABLE IF NOT EXISTS clocks (game TEXT PRIMARY KEY, seconds REAL, wait REAL, due REAL);
CREATE INDEX IF NOT EXISTS clocks_by_due ON clocks (due);
"""
GAME = "SELECT opening, secret, seconds, due FROM games LEFT JOIN clocks ON game = id WHERE id = ?"
SEATS = "SELECT color, name, seed, token_hash FROM seats WHERE game = ?"
LOG = "SELECT entry FROM entries WHERE game = ? ORDER BY number"
MATCHES_KEPT = 1000


class Store:
    def __init__(self, path: Path) -> None:
        path.touch(0o600)  # It holds the secrets, which tell every roll to come.
        self._path = path
        self._matches: OrderedDict[str, Match] = OrderedDict()  # Only to save replaying.
        self._keeping = threading.Lock()
        # Writers queue here. Left to SQLite they would poll, and an unlucky one would time out.
        self._queue = threading.Lock()
        # One connection stays open, because the last to close has the whole journal to copy.
        self._anchor = sqlite3.connect(path, isolation_level=None, check_same_thread=False)
        _sync_in_full(self._anchor)
        self._anchor.executescript(SCHEMA)
        # Nobody loses a turn because the server was down.
        self._anchor.execute("UPDATE clocks SET due = ? + wait WHERE wait NOT NULL", [time.time()])

    def close(self) -> None:
        self._anchor.close()

    def add(self, game: Game) -> None:
        with self._writing() as db:
            row = game.id, to_json(game.opening), game.secret.reveal()
            db.execute("INSERT INTO games VALUES (?, ?, ?)", row)
            _wind_clock(db, game, game)

    def load(self, game_id: str) -> Game:
        with self._transaction("DEFERRED") as db:
            return self._load(db, game_id)

    def change(self, game_id: str, edit: Callable[[Game], Game]) -> Game:
        """Read, edit and write a game with nothing in between. Return once it is on disk."""
        with self._writing() as db:
            before = self._load(db, game_id)
            game = edit(before)
            if game is not before:
                _append(db, before, game)
                game = _wind_clock(db, before, game)
        return self._keep(game)

    def overdue(self) -> list[str]:
        with self._transaction("DEFERRED") as db:
            found = db.execute("SELECT game FROM clocks WHERE due <= ?", [time.time()])
            return [game_id for (game_id,) in found]

    def stop_clock(self, game_id: str) -> None:
        with self._writing() as db:
            db.execute("UPDATE clocks SET due = NULL WHERE game = ?", [game_id])

    @contextmanager
    def _transaction(self, kind: str) -> Iterator[sqlite3.Connection]:
        with closing(sqlite3.connect(self._path)) as db, db:
            _sync_in_full(db)
            db.execute(f"BEGIN {kind}")
            yield db

    @contextmanager
    def _writing(self) -> Iterator[sqlite3.Connection]:
        if not self._queue.acquire(timeout=30):
            raise sqlite3.OperationalError("too many requests are waiting for it")
        try:
            with self._transaction("IMMEDIATE") as db:
                yield db
        finally:
            self._queue.release()

    def _load(self, db: sqlite3.Connection, game_id: str) -> Game:
        if not (found := db.execute(GAME, [game_id]).fetchone()):
            raise RefusalError(404, "no_such_game", "there is no such game")
        opening, secret, seconds, due = found
        seats = {Color(color): Seat(*rest) for color, *rest in db.execute(SEATS, [game_id])}
        try:
            game = Game(game_id, state_from_json(opening), DiceSecret(secret), seconds, seats, due)
            return game if game.free else self._keep(evolve(game, match=self._match(db, game)))
        except LudoError as error:
            raise RefusalError(500, "damaged_game", f"this game cannot be read: {error}") from error

    def _match(self, db: sqlite3.Connection, game: Game) -> Match:
        (version,) = db.execute("SELECT count(*) FROM entries WHERE game = ?", [game.id]).fetchone()
        kept = self._matches.get(game.id)
        if kept and kept.version >= version:  # A log only grows, so its past is the right one.
            return kept.at(version)
        log = [entry for (entry,) in db.execute(LOG, [game.id])]
        return Match.replay(game.opening, log, commitment=game.secret.commitment, seeds=game.seeds)

    def _keep(self, game: Game) -> Game:
        """Remember the newest match of a game, and forget the one that is longest unused."""
        with self._keeping:
            if game.match:
                kept = self._matches.setdefault(game.id, game.match)
                self._matches[game.id] = max(kept, game.match, key=lambda match: match.version)
                self._matches.move_to_end(game.id)
            if len(self._matches) > MATCHES_KEPT:
                self._matches.popitem(last=False)
        return game


def _sync_in_full(db: sqlite3.Connection) -> None:
    """Make a commit outlast a power cut."""
    db.execute("PRAGMA synchronous = FULL")
    db.execute("PRAGMA fullfsync = ON")  # On macOS, a plain fsync stops at the drive's cache.


def _append(db: sqlite3.Connection, before: Game, game: Game) -> None:
    for color in game.seats.keys() - before.seats.keys():
        seat = game.id, color, *astuple(game.seats[color])
        db.execute("INSERT INTO seats VALUES (?, ?, ?, ?, ?)", seat)
    for entry in game.match.since(before.version) if game.match else ():
        db.execute("INSERT INTO entries VALUES (?, ?, ?)", (game.id, entry.number, entry.to_json()))


def _wind_clock(db: sqlite3.Connection, before: Game, game: Game) -> Game:
    wait = game.patience
    due = None if wait is None else time.time() + wait
    if game.waits_for_a_person and before.due is not None and game.is_in_turn_of(before):
        due = before.due
    db.execute("REPLACE INTO clocks VALUES (?, ?, ?, ?)", (game.id, game.seconds, wait, due))
    return evolve(game, due=due)
