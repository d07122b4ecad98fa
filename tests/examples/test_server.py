"""The example server's routes, asked over HTTP."""

import json
import sqlite3
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import httpx
import pytest

from ludo_rules import variants
from ludo_rules.referee import DiceSecret, Entry, Match, verify_dice

from ..formats.helpers import holds
from .serving import SECRET, Server, Table, refused, secret_that_rolls, until

DATA = Path(__file__).parents[1] / "data"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("server") / "ludo.sqlite3") as server:
        yield server


@pytest.mark.slow
def test_a_whole_game_verifies_against_the_commitment_given_before_it(server):
    table = Table(server, secret=None)
    snapshot = table.snapshot()
    assert refused(table.get("/secret")) == (409, "not_over")
    seen = table.get().text + table.get("/record").text
    while not snapshot["is_over"]:
        snapshot = table.step(snapshot).raise_for_status().json()

    match, secret = Match.from_json(table.get("/record").content), table.get("/secret").json()
    assert match.snapshot() == snapshot
    assert (snapshot["format"], table.get("/record").json()["format"]) == (2, 2)
    assert match.state.tokens[match.state.winner] == (56,) * 4
    assert (match.commitment, match.seeds) == (table.commitment, {"red": "Ama", "yellow": "Kofi"})
    assert verify_dice(match, secret["secret"]) == match.version / 2
    assert secret["secret"] not in seen
    rows = server.sql("SELECT entry FROM entries WHERE game = ? ORDER BY number", table.id)
    assert tuple(Entry.from_json(entry) for (entry,) in rows) == match.since(0)
    assert refused(table.step(snapshot)) == (409, "game_over")


def test_of_racing_requests_with_one_version_exactly_one_is_accepted(server):
    table, line = Table(server), threading.Barrier(4)

    def race(snapshot):
        line.wait()
        return table.step(snapshot)

    with ThreadPoolExecutor(4) as pool:
        for _ in range(10):
            won, *lost = sorted(pool.map(race, [table.snapshot()] * 4), key=lambda r: r.status_code)
            assert won.status_code == 200
            assert list(map(refused, lost)) == [(409, "stale_version")] * 3
            assert table.snapshot() == won.json()


@pytest.mark.slow
def test_a_kill_in_mid_game_loses_no_acknowledged_step(server):
    table = Table(server)
    acknowledged, under_way = [table.snapshot()], threading.Event()

    def play_until_cut_off():
        with pytest.raises(httpx.TransportError):  # noqa: PT012
            while True:
                acknowledged.append(table.step(acknowledged[-1]).raise_for_status().json())
                if len(acknowledged) > 30:
                    under_way.set()

    with ThreadPoolExecutor(1) as pool:
        playing = pool.submit(play_until_cut_off)
        under_way.wait(60)
        server.process.kill()
        playing.result()
    server.kill()
    server.start()

    match = Match.from_json(table.get("/record").content)
    terms = {"commitment": match.commitment, "seeds": match.seeds}
    log = match.since(0)[: acknowledged[-1]["version"]]
    assert Match.replay(match.initial_state, log, **terms).snapshot() == acknowledged[-1]
    assert match.version - len(log) <= 2  # One step may have been stored but not acknowledged.
    assert table.step(match.snapshot()).status_code == 200
    assert verify_dice(Match.from_json(table.get("/record").content), DiceSecret(SECRET)) > 15


@pytest.mark.slow
def test_a_pending_roll_outlasts_a_restart(server):
    table = Table(server)
    snapshot = table.snapshot()
    while not snapshot["moves"]:
        snapshot = table.step(snapshot).json()
    server.kill()
    server.start()
    assert table.snapshot() == snapshot
    again = table.ask(snapshot["state"]["turn"], kind="roll", version=snapshot["version"])
    assert refused(again) == (409, "roll_pending")


def test_refusals_are_4xx_with_a_stable_reason_and_change_nothing(server):
    table, waiting, roll = Table(server), Table(server, ["Ama"]), {"kind": "roll", "version": 0}
    table.tokens["elsewhere"] = waiting.tokens["red"]
    post = server.http.post
    for response, expected in [
        (table.ask("yellow", **roll), (409, "not_your_turn")),
        (table.ask("red", kind="roll", version=1), (409, "stale_version")),
        (table.ask("red", kind="move", version=0, token=0), (409, "no_roll")),
        (table.ask("red", **roll, roll=6), (400, "bad_request")),
        (table.ask("yellow", **roll, player="red"), (400, "bad_request")),
        (table.ask("red", **roll, padding="x" * 5000), (413, "bad_request")),
        (table.ask("nobody", **roll), (403, "no_seat")),
        (table.ask("elsewhere", **roll), (403, "no_seat")),
        (table.join("Esi"), (409, "game_full")),
        (table.get("?since=soon"), (400, "bad_request")),
        (waiting.ask("red", **roll), (409, "not_started")),
        (waiting.join(""), (400, "bad_request")),
        (
            post(f"{waiting.path}/seats", content=r'{"name": "\ud800", "seed": ""}'),
            (400, "bad_request"),
        ),
        (post("/games", content=b"\xff"), (400, "bad_request")),
        (post("/games", json={"players": 5}), (400, "bad_request")),
        (server.http.get("/games/none"), (404, "no_such_game")),
        (waiting.join(" \t\N{ZERO WIDTH SPACE}"), (400, "bad_request")),
        (waiting.join("Esi\nwon"), (400, "bad_request")),
        (waiting.join("Esi\N{RIGHT-TO-LEFT OVERRIDE}"), (400, "bad_request")),
        (waiting.join(" AMA "), (409, "name_taken")),
        (waiting.join("Esi", token="short"), (400, "bad_request")),
        (waiting.post("/bots", "nobody"), (403, "no_seat")),
        (post("/games", json={"rules": "chess"}), (400, "bad_request")),
        (post("/games", json={"rules": "six", "players": 7}), (400, "bad_request")),
        (post("/games", json={"seconds": 0}), (400, "bad_request")),
        (post("/games", content='{"seconds": NaN}'), (400, "bad_request")),
        (server.http.get("/nowhere"), (404, "bad_request")),
        (server.http.delete(table.path), (405, "bad_request")),
    ]:
        assert refused(response) == expected
    assert table.snapshot()["version"] == 0
    assert table.tokens["red"] not in str(server.sql("SELECT * FROM seats")) + table.get().text


@pytest.mark.parametrize(("rules", "counts"), [("five", "2, 3, 4, 5"), ("two_colors", "2")])
def test_a_wrong_number_of_players_is_told_the_right_ones(server, rules, counts):
    refusal = server.http.post("/games", json={"rules": rules, "players": 6}).json()
    assert refusal["message"] == f"players: this game is for {counts}"


def test_a_name_may_hold_the_joiners_that_persian_and_emoji_need(server):
    names = ["a\N{ZERO WIDTH NON-JOINER}b", "👩\N{ZERO WIDTH JOINER}🚀"]
    assert list(Table(server, names).get().json()["names"].values()) == names


def test_a_browser_asks_again_for_the_page_and_its_scripts(server):
    for path in "/", "/page/table.js":
        assert server.http.get(path).headers["Cache-Control"] == "no-cache"


def test_a_refusal_of_the_referee_comes_with_its_details(server):
    answer = Table(server).ask("yellow", kind="roll", version=0).json()
    assert answer["details"] == {"player": "yellow", "turn": "red"}


@pytest.mark.parametrize("scheme", ["Bearer ", "bearer ", "BEARER  ", ""])
def test_the_scheme_of_a_token_may_be_in_any_case(server, scheme):
    table = Table(server)
    headers = {"Authorization": scheme + table.tokens["yellow"]}
    assert server.http.get(table.path, headers=headers).json()["you"] == "yellow"


def test_one_token_gets_one_seat_however_often_it_asks(server):
    table = Table(server, ["Ama"], players=3)
    with ThreadPoolExecutor(4) as pool:
        for name, token, color in ("Kofi", "k" * 32, "green"), ("Esi", "e" * 32, "yellow"):
            asked = [pool.submit(table.join, name, token=token) for _ in range(4)]
            assert [a.result().json() for a in asked] == [{"color": color, "token": token}] * 4


@pytest.mark.slow
@pytest.mark.parametrize("name", variants.ALL)
def test_every_game_is_offered_and_played_with_every_seat_taken(server, name):
    rules = variants.ALL[name]
    (offer,) = (offer for offer in server.http.get("/rules").json() if offer["name"] == name)
    table = Table(server, "ABCDEF"[: offer["seats"]], rules=name, players=offer["seats"])
    table.play(30)
    match = table.match()
    assert (match.state.rules, match.state.players) == (rules, rules.board.colors)
    assert match.state.tokens != match.initial_state.tokens
    assert verify_dice(match, SECRET) >= 15
    assert table.get().json()["rules"] == offer


def test_picks_are_made_into_a_request_only_for_the_player_and_version_that_they_belong_to(server):
    secret = secret_that_rolls((5, 3), rules="nigerian")
    table = Table(
        server, rules="nigerian", secret=secret, at="red:2,20,y,y yellow:y,y,y,y turn:red"
    )
    table.play(1)

    def look(color, since, *picks):
        headers = {"Authorization": f"Bearer {table.tokens[color]}"}
        return server.http.get(table.path, params={"since": since, "pick": picks}, headers=headers)

    assert refused(look("red", 1, 3)) == (400, "bad_request")
    assert look("red", 0, 0, 5, 1).json()["request"] is None
    assert look("yellow", 1, 0, 5, 1).json()["request"] is None
    played = table.ask("red", **look("red", 1, 0, 5, 1).json()["request"])
    assert played.json()["state"]["tokens"]["red"] == [5, 25, -1, -1]


def test_in_two_colors_a_person_has_both_partners_and_resigns_for_the_one_in_play(server):
    line = "red:h,h,h,h green:y,y,y,y yellow:3,9,y,y blue:y,y,y,y finished:red turn:red"
    table = Table(server, ["Ama"], rules="two_colors", at=line)
    assert [seat["colors"] for seat in table.get().json()["seats"]] == [
        ["red", "yellow"],
        ["green", "blue"],
    ]
    assert table.post("/bots", "red").json()["seeds"] == {"red": "Ama"}
    names = {"red": "Ama", "yellow": "Ama", "green": "Bot 1", "blue": "Bot 1"}
    assert table.get().json()["names"] == names
    assert table.ask("red", kind="resign").json()["state"]["resigned"] == ["yellow"]
    assert table.get().json()["status"] == "Bot 1 won."
    four = server.http.post("/games", json={"rules": "two_colors", "players": 4})
    assert four.json()["message"] == "players: this game is for 2"


def test_a_tie_is_told_as_a_tie_and_shares_the_first_place(server):
    line = "red:10,0,0,0 yellow:0,0,0,7 turn:yellow turns:24,23"
    table = Table(server, rules="points", at=line, secret=secret_that_rolls(3))
    table.ask("yellow", kind="roll", version=0)
    shown = table.play(1) and table.get().json()
    assert shown["status"] == "Ama and Kofi tied for first place."
    assert [(seat["place"], seat["score"]) for seat in shown["seats"]] == [(1, 10), (1, 10)]


def test_bots_take_the_free_seats_and_play_them_but_add_nothing_to_the_dice(server):
    table = Table(server, ["bot 1"], players=3)
    first, again = (table.post("/bots", "red").json() for _ in range(2))
    assert first == again
    assert first["seeds"] == {"red": "bot 1"}
    assert table.get().json()["names"] == {"red": "bot 1", "green": "Bot 2", "yellow": "Bot 3"}
    while (snapshot := table.snapshot())["state"]["turn"] == "red":
        table.step(snapshot).raise_for_status()
    until(lambda: table.snapshot()["state"]["turn"] == "yellow")
    rolls = [entry for entry in table.match().since(snapshot["version"]) if not entry.events]
    assert (rolls[0].action.player, {entry.note for entry in rolls}) == ("green", {"bot"})


@pytest.mark.parametrize("name", ["online", "ghanaian", "nigerian"])
@pytest.mark.slow
def test_the_timer_rolls_and_moves_for_a_slow_player(server, name):
    table = Table(server, rules=name, seconds=3600, at="red:3,16,y,y yellow:5,18,y,y turn:red")
    assert 3000 < table.get().json()["seconds_left"] <= 3600
    table.run_out_of_time()
    until(lambda: table.snapshot()["version"] >= 2)  # The move does not wait another hour.
    roll, move = table.match().since(0)
    assert (roll.note, move.note, move.action.player) == ("timeout", "timeout", "red")
    assert verify_dice(table.match(), SECRET) == 1
    assert table.get().json()["seconds_left"] > 3000


def test_the_time_for_a_turn_starts_again_only_for_a_new_turn_or_an_extra_roll(server):
    line = "red:3,16,y,y yellow:5,18,y,y green:y,y,y,y turn:red"
    secret = secret_that_rolls(6, 2, seeds={"red": "Ama", "green": "Esi", "yellow": "Kofi"})
    table = Table(server, ["Ama", "Esi", "Kofi"], secret=secret, at=line, seconds=3600)

    def is_wound_by(step):
        server.sql("UPDATE clocks SET due = due - 1000 WHERE game = ?", table.id)
        step()
        return table.get().json()["seconds_left"] > 3000

    assert not is_wound_by(lambda: table.play(1))  # The roll.
    assert not is_wound_by(lambda: table.ask("green", kind="resign").raise_for_status())
    assert is_wound_by(lambda: table.play(1))  # The move, which earns a roll.
    assert not is_wound_by(lambda: table.play(1))
    assert is_wound_by(lambda: table.play(1))  # The move that ends the turn.


def test_the_game_ends_when_every_person_has_resigned(server):
    table = Table(server, players=4)
    table.post("/bots", "red")
    table.ask("green", kind="resign").raise_for_status()
    table.ask("red", kind="resign").raise_for_status()
    until(lambda: table.snapshot()["is_over"])
    assert [entry.note for entry in table.match().since(0)] == [None, None, "deserted"]


def test_a_wrong_method_is_told_the_right_one(server):
    assert server.http.get("/games").headers["Allow"] == "POST"


@pytest.mark.slow
def test_the_timer_runs_by_itself_but_only_at_a_table_that_asked_for_it(server):
    untimed, waiting = Table(server), Table(server, ["Ama"], seconds=1)
    timed = Table(server, seconds=1)
    until(lambda: timed.snapshot()["version"])
    timed.ask("red", kind="resign").raise_for_status()
    assert (untimed.snapshot()["version"], waiting.snapshot()) == (0, None)
    assert timed.get().json()["seconds_left"] is None


@pytest.mark.slow
def test_time_that_the_server_was_down_is_not_held_against_a_player(server):
    table = Table(server, seconds=3600)
    server.kill()
    table.run_out_of_time()
    server.start()
    assert table.get().json()["seconds_left"] > 3000
    assert table.snapshot()["version"] == 0


def test_a_damaged_game_is_reported_and_stops_no_other_clock(server):
    damaged, sound = Table(server, seconds=3600), Table(server, seconds=3600)
    server.sql("INSERT INTO entries VALUES (?, 1, '{}')", damaged.id)
    damaged.run_out_of_time()
    sound.run_out_of_time()
    until(lambda: sound.snapshot()["version"])
    assert refused(damaged.get()) == (500, "damaged_game")
    assert server.log.read_text().count(damaged.id) == 1


def test_a_page_that_has_seen_the_table_is_sent_nothing_until_it_changes(server):
    table = Table(server, ["Ama"])
    for change in lambda: table.join("Kofi"), lambda: table.ask("red", kind="roll", version=0):
        seen = f"?seen={table.get().json()['stamp']}"
        assert table.get(seen).status_code == 204
        change()
        assert table.get(seen).status_code == 200


@pytest.mark.slow
@pytest.mark.parametrize(("release", "free"), [("format-1", "green"), ("apps-0.2", "yellow")])
def test_an_earlier_releases_database_gives_the_same_answers_and_plays_on(tmp_path, release, free):
    stored = DATA / release / "server"
    with closing(sqlite3.connect(tmp_path / "old.sqlite3")) as db:
        db.executescript((stored / "database.sql").read_text("utf-8"))
    with Server(tmp_path / "old.sqlite3") as server:
        tables = {}
        for old in map(json.loads, (stored / "answers.jsonl").read_text().splitlines()):
            table = tables[old["game"]] = Table(server, [])
            table.path, table.tokens = f"/games/{old['id']}", old["tokens"]
            for path, (status, answer) in old["answers"].items():
                now = table.get(path)
                assert now.status_code == status
                assert holds(now.json(), answer), path

        playing, waiting = tables["playing"], tables["waiting"]
        snapshot = playing.play(10)
        playing.ask("yellow", kind="resign", version=snapshot["version"]).raise_for_status()
        assert verify_dice(playing.match(), playing.get("/secret").json()["secret"]) > 6

        assert waiting.join("Abena").json()["color"] == free
        assert waiting.step(waiting.post("/bots", "red").json()).status_code == 200
