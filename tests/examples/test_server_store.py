"""The example server's database: crowded, locked and broken."""

import importlib
import os
import sqlite3
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from attrs import evolve

from ludo_rules import new_game, variants
from ludo_rules.referee import DiceSecret, Match, verify_dice

from .serving import EXAMPLE, SECRET, Server, Table, refused, until


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("server") / "ludo.sqlite3") as server:
        yield server


@pytest.fixture
def store(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(EXAMPLE)
    with closing(importlib.import_module("store").Store(tmp_path / "ludo.sqlite3")) as store:
        yield store


@pytest.mark.slow
def test_64_clients_are_all_answered_while_someone_reads_the_database(server):
    line = threading.Barrier(64, timeout=60)

    def play(table):
        line.wait()
        for name in "Ama", "Kofi":
            table.join(name).raise_for_status()
        return table.play(8)["version"]

    tables = [Table(server, [], secret=None) for _ in range(64)]
    with closing(sqlite3.connect(server.database)) as reader, ThreadPoolExecutor(64) as pool:
        reader.execute("BEGIN")
        before = reader.execute("SELECT count(*) FROM entries").fetchone()
        versions = list(pool.map(play, tables))
        assert reader.execute("SELECT count(*) FROM entries").fetchone() == before
    stored = dict(server.sql("SELECT game, count(*) FROM entries GROUP BY game"))
    assert [stored[table.id] for table in tables] == versions


@pytest.mark.slow
def test_a_locked_database_is_a_503_that_loses_nothing(server):
    table, timed = Table(server), Table(server, seconds=3600)
    with closing(sqlite3.connect(server.database)) as writer:
        writer.execute("BEGIN IMMEDIATE")
        assert refused(table.ask("red", kind="roll", version=0)) == (503, "unavailable")
        assert table.snapshot()["version"] == 0
    assert table.ask("red", kind="roll", version=0).status_code == 200
    assert verify_dice(table.match(), SECRET) == 1
    timed.run_out_of_time()
    until(lambda: timed.snapshot()["version"])


@pytest.mark.slow
def test_a_fault_that_nobody_foresaw_is_json_too_and_is_logged(tmp_path):
    server = Server(tmp_path / "ludo.sqlite3")
    try:
        table = Table(server)
        server.sql("UPDATE clocks SET due = 'soon', seconds = 'many'")
        assert refused(table.ask("red", kind="roll", version=0)) == (500, "server_error")
        until(lambda: "TypeError" in server.log.read_text())
        assert server.sql("SELECT * FROM entries") == []
    finally:
        server.kill()


def test_commits_go_to_a_journal_and_are_synced_in_full(store):
    with store._transaction("DEFERRED") as db:
        assert db.execute("PRAGMA journal_mode").fetchone() == ("wal",)
        for connection in db, store._anchor:
            assert connection.execute("PRAGMA synchronous").fetchone() == (2,)
            assert connection.execute("PRAGMA fullfsync").fetchone() == (1,)


@pytest.mark.skipif(os.name != "posix", reason="no permission bits")
def test_no_other_user_can_read_the_secrets(store, tmp_path):
    modes = {path.name: path.stat().st_mode & 0o777 for path in tmp_path.iterdir()}
    assert modes == {f"ludo.sqlite3{end}": 0o600 for end in ("", "-wal", "-shm")}


@pytest.mark.parametrize("rules", variants.ALL.values(), ids=variants.ALL)
@pytest.mark.slow
def test_the_server_plays_every_game_for_its_bots_and_for_a_player_who_has_gone(store, rules):
    game, clock = map(importlib.import_module, ["game", "clock"])
    store.add(game.Game("id", new_game(rules.board.arms, rules), DiceSecret(SECRET), seconds=60))
    table = store.change("id", lambda table: table.with_player("Ama", "seed", "token").with_bots())
    assert clock.step_if_due(table) is table
    for _ in range(100):
        table = clock.step_if_due(evolve(table, due=0))
    notes = {
        (table.names[e.action.player] == "Ama", e.note) for e in table.match.since(0) if e.note
    }
    assert notes == {(True, "timeout"), (False, "bot")}
    assert any(entry.note and entry.events for entry in table.match.since(0))  # A real choice.
    assert verify_dice(table.match, SECRET) >= 50


def test_a_full_cache_forgets_only_the_match_that_is_longest_unused(store, monkeypatch):
    game, replayed, replay = importlib.import_module("game"), [], Match.replay

    def counted(opening, log, **terms):
        replayed.append(terms["seeds"]["red"])
        return replay(opening, log, **terms)

    def start(name):
        store.add(game.Game(name, new_game(2), DiceSecret.generate()))
        store.change(name, lambda table: table.with_player("Ama", name, "token").with_bots())

    monkeypatch.setattr("store.MATCHES_KEPT", 3)
    monkeypatch.setattr(Match, "replay", counted)
    for name in "abc":
        start(name)
    store.load("a")
    start("d")
    for name in "acdb":
        store.load(name)
    assert replayed == ["b"]
