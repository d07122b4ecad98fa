"""Games in SQLite: a row for each game, for each seat and for each entry of a log."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from attrs import frozen

from ludo_rules import Color, State
from ludo_rules.formats import state_from_json, to_json
from ludo_rules.referee import DiceSecret, Match

SCHEMA = """
CREATE TABLE IF NOT EXISTS games (id TEXT PRIMARY KEY, opening TEXT, secret TEXT);
CREATE TABLE IF NOT EXISTS seats (
    game TEXT, color TEXT, name TEXT, seed TEXT, token_hash TEXT, PRIMARY KEY (game, color)
);
CREATE TABLE IF NOT EXISTS entries (
    game TEXT, number INTEGER, entry TEXT, PRIMARY KEY (game, number)
);
"""
MATCHES_KEPT = 1000


@frozen
class Seat:
    name: str
    seed: str
    token_hash: str


@frozen
class Game:
    id: str
    opening: State
    secret: DiceSecret
    seats: dict[Color, Seat]
    match: Match | None  # None until every seat is taken.


class Store:
    def __init__(self, path: Path) -> None:
        self._path = path
        # Only to save replaying. A log only grows, so a match of the right version is the one.
        self._matches: dict[str, Match] = {}
        with closing(sqlite3.connect(path)) as db:
            db.executescript(SCHEMA)

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        with closing(sqlite3.connect(self._path)) as db, db:
            db.execute("BEGIN")
            yield db

    def add_game(self, game_id: str, opening: State, secret: DiceSecret) -> None:
        with self._transaction() as db:
            row = game_id, to_json(opening), secret.reveal()
            db.execute("INSERT INTO games VALUES (?, ?, ?)", row)

    def add_seat(self, game: Game, color: Color, seat: Seat) -> bool:
        """Seat a player, unless someone else has that colour."""
        with self._transaction() as db:
            row = game.id, color, seat.name, seat.seed, seat.token_hash
            return (
                db.execute("INSERT OR IGNORE INTO seats VALUES (?, ?, ?, ?, ?)", row).rowcount > 0
            )

    def append(self, game: Game, match: Match, since: int) -> bool:
        """Store all of a step's entries, or none if another request got there first."""
        rows = [(game.id, entry.number, entry.to_json()) for entry in match.since(since)]
        try:
            with self._transaction() as db:
                db.executemany("INSERT INTO entries VALUES (?, ?, ?)", rows)
        except sqlite3.IntegrityError:
            return False
        self._keep(game.id, match)
        return True

    def load(self, game_id: str) -> Game | None:
        with self._transaction() as db:

            def rows(query: str) -> sqlite3.Cursor:
                return db.execute(query, [game_id])

            found = rows("SELECT opening, secret FROM games WHERE id = ?").fetchone()
            if found is None:
                return None
            opening, secret = state_from_json(found[0]), DiceSecret(found[1])
            taken = rows("SELECT color, name, seed, token_hash FROM seats WHERE game = ?")
            seats = {Color(color): Seat(*rest) for color, *rest in taken}
            if len(seats) < len(opening.players):
                return Game(game_id, opening, secret, seats, None)

            (version,) = rows("SELECT count(*) FROM entries WHERE game = ?").fetchone()
            match = self._matches.get(game_id)
            if match is None or match.version != version:
                log = rows("SELECT entry FROM entries WHERE game = ? ORDER BY number")
                match = Match.replay(
                    opening,
                    [entry for (entry,) in log],
                    commitment=secret.commitment,
                    seeds={color: seat.seed for color, seat in seats.items()},
                )
                self._keep(game_id, match)
            return Game(game_id, opening, secret, seats, match)

    def _keep(self, game_id: str, match: Match) -> None:
        if len(self._matches) >= MATCHES_KEPT:
            self._matches.clear()
        self._matches[game_id] = match
