"""The example server as a real process, asked over HTTP and played in a browser."""

import os
import re
import shutil
import sqlite3
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import httpx
import pytest
from selenium import webdriver
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

from ludo_rules import ONLINE
from ludo_rules.formats import parse_position, to_json
from ludo_rules.referee import DiceSecret, Entry, Match, verify_dice

APP = Path(__file__).parents[2] / "examples" / "server" / "app.py"
HOSTILE = "<img src=x id=oops>'); --&amp;"
BROWSER_FLAGS = """
    headless disable-gpu disable-quic no-first-run disable-background-networking
    disable-component-update disable-sync window-size=1000,800
"""


class Server:
    def __init__(self, database):
        self.database = database
        self.start()

    def start(self):
        command = [sys.executable, APP, "--port", "0", "--database", self.database]
        self.process = subprocess.Popen(command, stderr=subprocess.PIPE, text=True)
        said = []
        for line in self.process.stderr:
            said.append(line)
            if found := re.search(r"running on (http://127\.0\.0\.1:\d+)", line):
                self.url = found[1]
                self.http = httpx.Client(base_url=self.url, trust_env=False, timeout=60)
                return
        pytest.fail("".join(said))

    def kill(self):
        self.process.kill()
        _, errors = self.process.communicate()
        self.http.close()
        assert "Traceback" not in errors

    def sql(self, query, *values):
        with closing(sqlite3.connect(self.database)) as db, db:
            return db.execute(query, values).fetchall()

    def fix_dice(self, game_id):
        """Give a game a known secret, so that a test plays the same game every time."""
        self.sql("UPDATE games SET secret = ? WHERE id = ?", "01" * 32, game_id)


class Table:
    def __init__(self, server, names=("Ama", "Kofi"), fixed_dice=True):
        self.server = server
        opened = server.http.post("/games", json={"players": 2}).json()
        self.id, self.commitment = opened["id"], opened["commitment"]
        self.path = f"/games/{self.id}"
        if fixed_dice:
            server.fix_dice(self.id)
        seats = [self.join(name).json() for name in names]
        self.tokens = {seat["color"]: seat["token"] for seat in seats}

    def join(self, name):
        return self.server.http.post(f"{self.path}/seats", json={"name": name, "seed": name})

    def get(self, path=""):
        return self.server.http.get(self.path + path)

    def snapshot(self):
        return self.get().json()["snapshot"]

    def ask(self, color, **request):
        headers = {"Authorization": f"Bearer {self.tokens.get(color, 'guess')}"}
        return self.server.http.post(f"{self.path}/requests", json=request, headers=headers)

    def step(self, snapshot):
        moves = snapshot["moves"]
        wish = {"kind": "move", "token": moves[0]["token"]} if moves else {"kind": "roll"}
        return self.ask(snapshot["state"]["turn"], version=snapshot["version"], **wish)


def refused(response):
    return response.status_code, response.json()["reason"]


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    server = Server(tmp_path_factory.mktemp("server") / "ludo.sqlite3")
    yield server
    server.kill()


def test_a_whole_game_verifies_against_the_commitment_given_before_it(server):
    table = Table(server, fixed_dice=False)
    snapshot = table.snapshot()
    assert refused(table.get("/secret")) == (409, "not_over")
    seen = table.get().text + table.get("/record").text
    while not snapshot["is_over"]:
        snapshot = table.step(snapshot).raise_for_status().json()

    match, secret = Match.from_json(table.get("/record").content), table.get("/secret").json()
    assert match.snapshot() == snapshot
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
    assert verify_dice(Match.from_json(table.get("/record").content), DiceSecret("01" * 32)) > 15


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
    ]:
        assert refused(response) == expected
    assert table.snapshot()["version"] == 0
    assert table.tokens["red"] not in str(server.sql("SELECT * FROM seats")) + table.get().text


@pytest.fixture
def browser():
    chromium, driver = shutil.which("chromium"), shutil.which("chromedriver")
    if not (chromium and driver):
        pytest.skip("no browser: install chromium and chromedriver")
    options = webdriver.ChromeOptions()
    options.binary_location = chromium
    for flag in BROWSER_FLAGS.split():
        options.add_argument(f"--{flag}")
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        options.add_argument("--no-sandbox")  # Chromium will not start as root without it.
    with webdriver.Chrome(options, webdriver.ChromeService(driver)) as browser:
        yield browser


def test_two_people_play_by_clicking(server, browser):
    def find(selector):
        return browser.find_element(By.CSS_SELECTOR, selector)

    def until(condition):
        WebDriverWait(browser, 60, poll_frequency=0.05).until(lambda _: condition())

    def sit_down(name):
        until(lambda: browser.execute_script("return !document.getElementById('join').hidden"))
        browser.execute_script("crypto.randomUUID = () => 'a known seed'")
        find("#join input").send_keys(name + "\n")
        until(find("#private").is_displayed)
        return browser.current_window_handle

    def snapshot():
        return server.http.get(f"/games/{game_id}").json()["snapshot"]

    def shown_version():
        return int(find("body").get_attribute("data-version"))

    browser.get(server.url)
    find("#create button").click()
    until(lambda: "#" in browser.current_url)
    invitation = browser.current_url
    game_id = invitation.partition("#")[2]
    server.fix_dice(game_id)
    underway = parse_position("red:3,16,y,y yellow:5,18,y,y turn:red", ONLINE)
    server.sql("UPDATE games SET opening = ? WHERE id = ?", to_json(underway), game_id)
    tabs = {"red": sit_down(HOSTILE)}
    browser.switch_to.new_window("tab")
    browser.get(invitation)
    tabs["yellow"] = sit_down("Kɔfi")

    # A move is made by a click on its token, or on the cell where it ends.
    clicks = [".token.movable", ".target"]
    while clicks:
        before = snapshot()
        turn = before["state"]["turn"]
        browser.switch_to.window(tabs[turn])
        browser.execute_async_script("refresh().then(arguments[0])")  # Sooner than the next poll.
        move = before["moves"][0] if before["moves"] else None
        find(f'{clicks.pop()}[data-token="{move["token"]}"]' if move else "#roll").click()
        until(lambda: shown_version() > before["version"])  # noqa: B023
        if move:
            token = find(f'.token[data-color="{turn}"][data-token="{move["token"]}"]')
            assert token.get_attribute("data-position") == str(move["target"])

    # The other tab finds out by polling, and a hostile name is only ever text.
    browser.switch_to.window(tabs["yellow" if turn == "red" else "red"])
    until(lambda: shown_version() == snapshot()["version"])
    assert f"{HOSTILE} rolled" in find("#log").get_attribute("textContent")
    assert "<img" in find("#board").get_attribute("textContent")
    assert not browser.find_elements(By.CSS_SELECTOR, "img, #oops")

    browser.switch_to.window(tabs["yellow"])
    browser.refresh()
    until(find("#resign").is_displayed)
    find("#resign").click()
    browser.switch_to.alert.accept()
    until(find("#proof").is_displayed)
    assert find("#status").text == f"{HOSTILE} won"
