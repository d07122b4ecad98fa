"""The example server as a real process, and a table at it."""

import itertools
import re
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

import httpx

from ludo_rules import new_game, variants
from ludo_rules.formats import parse_position, to_json
from ludo_rules.referee import DiceSecret, Match

EXAMPLE = Path(__file__).parents[2] / "examples" / "server"
SECRET = "01" * 32
PARTNERS = {"yellow": "red", "blue": "green"}  # Where one person has two colours.


def until(condition):
    """Return the first true answer of *condition*. The limit is only there to end a failure."""
    limit = time.monotonic() + 60
    while not (answer := condition()):
        assert time.monotonic() < limit, "waited in vain"
        time.sleep(0.05)
    return answer


def secret_that_rolls(*rolls, rules="online", seeds=None):
    """Find a secret whose first rolls are these, by default at a table of Ama and Kofi."""
    seeds = seeds or {"red": "Ama", "yellow": "Kofi"}
    opening = new_game(list(seeds), variants.ALL[rules])

    def fits(secret):
        match = Match.start(opening, auto_play=False, commitment=secret.commitment, seeds=seeds)
        for roll in rolls:
            if secret.roll_for(match) != roll:
                return False
            match = match.roll(match.state.turn, roll, version=None)
            match = match.play(match.moves[0], version=None)
        return True

    return next(filter(fits, (DiceSecret(f"{n:064x}") for n in itertools.count()))).reveal()


def refused(response):
    return response.status_code, response.json()["reason"]


class Server:
    def __init__(self, database):
        self.database, self.log, self.port = database, database.with_suffix(".log"), "0"
        self.start()

    def start(self):
        """Start on a free port, and after a kill on the same one, where pages look for it."""
        command = [sys.executable, EXAMPLE / "app.py", "--port", self.port]
        with self.log.open("w") as log:
            self.process = subprocess.Popen([*command, "--database", self.database], stderr=log)

        def address():
            assert self.process.poll() is None, self.log.read_text()
            return re.search(r"running on (http://127\.0\.0\.1:(\d+))", self.log.read_text())

        self.url, self.port = until(address).groups()
        self.http = httpx.Client(base_url=self.url, trust_env=False, timeout=60)

    def kill(self):
        self.process.kill()
        self.process.wait()
        self.http.close()

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.kill()
        assert "Traceback" not in self.log.read_text()

    def sql(self, query, *values):
        with closing(sqlite3.connect(self.database, timeout=60)) as db, db:
            return db.execute(query, values).fetchall()


class Table:
    """A game with a known secret, so that a test plays the same game every time."""

    def __init__(self, server, names=("Ama", "Kofi"), *, secret=SECRET, at=None, **wish):
        self.server, self.tokens = server, {}
        opened = server.http.post("/games", json=wish).raise_for_status().json()
        self.id, self.commitment = opened["id"], opened["commitment"]
        self.path = f"/games/{self.id}"
        if secret:
            server.sql("UPDATE games SET secret = ? WHERE id = ?", secret, self.id)
            self.commitment = DiceSecret(secret).commitment
        if at:
            opening = to_json(parse_position(at, variants.ALL[wish.get("rules", "online")]))
            server.sql("UPDATE games SET opening = ? WHERE id = ?", opening, self.id)
        for name in names:
            self.join(name).raise_for_status()

    def join(self, name, **more):
        wish = {"name": name, "seed": name, **more}
        response = self.server.http.post(f"{self.path}/seats", json=wish)
        if response.is_success:
            self.tokens[response.json()["color"]] = response.json()["token"]
        return response

    def get(self, path=""):
        return self.server.http.get(self.path + path)

    def post(self, path, color, body=None):
        token = self.tokens.get(color) or self.tokens.get(PARTNERS.get(color), "guess")
        headers = {"Authorization": f"Bearer {token}"}
        return self.server.http.post(self.path + path, json=body, headers=headers)

    def snapshot(self):
        return self.get().raise_for_status().json()["snapshot"]

    def match(self):
        return Match.from_json(self.get("/record").content)

    def ask(self, color, /, **request):
        return self.post("/requests", color, request)

    def step(self, snapshot):
        """Roll, or play the last of the moves."""
        wish = {"kind": "roll"}
        for move in snapshot["moves"][-1:]:
            steps = []
            while move:
                step = {"token": move["token"], "target": move["target"], "die": move["roll"]}
                steps.append(step | {"color": move.get("color", move["player"])})
                move = move.get("then")
            wish = {"kind": "move", **steps[0], "then": steps[1:]}
        return self.ask(snapshot["state"]["turn"], version=snapshot["version"], **wish)

    def play(self, steps):
        snapshot = self.snapshot()
        for _ in range(steps):
            snapshot = self.step(snapshot).raise_for_status().json()
        return snapshot

    def run_out_of_time(self):
        self.server.sql("UPDATE clocks SET due = 0 WHERE game = ? AND due NOT NULL", self.id)
