"""The example server's page, in a browser."""

import json
import re

import pytest
from selenium.webdriver import Keys
from selenium.webdriver.support.expected_conditions import alert_is_present
from selenium.webdriver.support.wait import WebDriverWait

from ludo_rules import LUDU, variants
from ludo_rules.referee import DiceSecret, Match

from .browsing import Tab, chromium
from .serving import SECRET, Server, Table, secret_that_rolls, until

pytestmark = pytest.mark.slow

HOSTILE = "<img src=x id=oops>'); --&amp;"
UNDER_WAY = "red:3,16,y,y yellow:5,18,y,y turn:red"
# Passes each request on, and then loses the answer, until mend() is called.
LOSE_ANSWERS = """
    const honest = fetch;
    fetch = (...request) => honest(...request).then(() => Promise.reject(new TypeError()));
    mend = () => (fetch = honest);
"""
NO_STORAGE = """
    for (const name of ["localStorage", "sessionStorage"]) {
        Object.defineProperty(window, name, { get() { throw new DOMException() } });
    }
"""


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("server") / "ludo.sqlite3") as server:
        yield server


@pytest.fixture(scope="module")
def browser(server):
    with chromium() as browser:
        browser.get(f"{server.url}/page/style.css")  # This keeps one process ready for every tab.
        yield browser


@pytest.fixture
def visit(server, browser):
    """Open a tab: the lobby, a table's invitation, or the private link of one of its seats."""

    def visit(table=None, color=None, **screen):
        address = f"/#{table.id}" if table else "/"
        if color:
            seed = table.get().json()["names"][color]
            address += f"/{table.tokens[color]}/{seed}/{table.commitment}"
        return Tab(browser, server.url + address, **screen)

    yield visit
    for handle in browser.window_handles[1:]:
        browser.switch_to.window(handle)
        browser.close()


def link_of(tab):
    return tab.each("#private", "e.href")[0]


def rigged(server, at, *rolls, rules="online"):
    return Table(server, at=at, rules=rules, secret=secret_that_rolls(*rolls, rules=rules))


def token(color, index):
    return f'.token[data-color="{color}"][data-token="{index}"]'


def test_two_people_open_a_table_and_play_and_a_hostile_name_is_only_ever_text(server, visit):
    red = visit()
    assert red.each("[name=rules] option", "e.value") == list(variants.ALL)
    red.find("[name=rules]").send_keys("Six")
    assert red.each("[name=players] option") == ["2", "3", "4", "5", "6"]
    red.find("#create button").click()
    until(lambda: red.shows("#join"))
    red.sit_down(HOSTILE)
    other = Tab(red.browser, red.browser.current_url).sit_down("Kɔfi")
    until(lambda: red.shows("#roll"))
    red.click("#roll")
    until(lambda: other.text("#log").startswith(f"{HOSTILE} rolls a "))
    assert other.text("#you") == "You are Kɔfi (blue)"
    assert "<img" in other.text("#board")
    assert not other.each("img, #oops")


def test_a_double_click_takes_one_seat(server, visit):
    table = Table(server, [])
    tab = visit(table)
    tab.type_name("Ama")
    tab.double_tap("#join button")
    assert table.get().json()["names"] == {"red": "Ama"}
    assert (tab.text("#you"), tab.text("#error")) == ("You are Ama (red)", "")


def test_sitting_down_again_after_a_lost_answer_takes_one_seat(server, visit):
    table = Table(server, [])
    tab = visit(table)
    tab.run(LOSE_ANSWERS)
    for name in "Ama", "Ama again":
        tab.type_name(name)
        tab.click("#join button")
        assert table.get().json()["names"] == {"red": "Ama"}
    tab.run("mend()")
    until(lambda: tab.text("#you") == "You are Ama (red)")
    assert tab.text("#error") == ""


def test_a_blank_name_or_a_taken_one_is_refused_and_can_be_mended(server, visit):
    tab = visit(Table(server, ["Ama"]))
    assert tab.sit_down("   ").text("#error") == "a name cannot be blank"
    assert tab.sit_down("ama").text("#error") == "someone at this table has that name"
    assert tab.sit_down("Kofi").text("#you") == "You are Kofi (yellow)"


@pytest.mark.parametrize(
    ("rules", "red", "rolls", "sentence"),
    [
        ("online", "27", [4], "move a token 4 squares, capture Kofi's token and roll again"),
        ("ludu", "41", [5], "You roll a 5 and cannot move (blocked by Kofi)."),
        ("online", "1", [6, 6, 6], "You roll a 6 and lose the turn for a third 6 in a row."),
        ("online", "y", [2], "You roll a 2 and cannot move (it takes a 6 to leave the yard)."),
        ("online", "1", [3], "You roll a 3 and move a token 3 squares."),
    ],
    ids=["capture", "block", "third six", "pass", "automatic move"],
)
def test_what_happens_is_told_and_the_roll_stays_with_its_thrower(
    server, visit, rules, red, rolls, sentence
):
    table = rigged(server, f"red:{red},h,h,h yellow:5,18,18,y turn:red", *rolls, rules=rules)
    tab = visit(table, "red")
    for _ in rolls:
        tab.click(".die")
    assert sentence in tab.text("#log li:first-child")
    assert len(tab.each(".last-roll[data-color=red] .pip")) == rolls[-1]


def test_a_newcomer_sees_the_game_its_rules_and_the_free_seats_but_nobody_to_roll(server, visit):
    table = Table(server, ["Ama"], rules="ludu", players=3)
    tab = visit(table)
    assert "Ludu" in tab.text("h1")
    untold = set(LUDU.describe()) - set(tab.each("#rules li"))
    assert untold == {"A die that lands off the board loses the turn."}
    assert not tab.shows("#timer")
    assert tab.text("#you") == "You are watching"
    assert tab.each("#seats li") == ["Ama", "green is free", "yellow is free"]

    tab.sit_down("Kofi")
    assert (tab.text("#you"), tab.text("#status")) == (
        "You are Kofi (green)",
        "Waiting for players",
    )
    assert tab.each("#seats li") == ["Ama", "Kofi", "yellow is free"]
    assert "to roll" not in tab.each("#board", "e.innerHTML")[0].lower()
    assert not tab.shows(".die")

    table.join("Esi")
    until(lambda: tab.text("#status") == "It is Ama's turn.")
    assert "to roll" in tab.text("#board")


@pytest.mark.parametrize(("rules", "players"), [("online", 2), ("jamaican", 2), ("six", 6)])
def test_the_page_finds_honest_dice_fair_and_leads_to_a_new_table(server, visit, rules, players):
    table = Table(server, ["Kɔfi", *"BCDE"][: players - 1], rules=rules, players=players)
    tab = visit(table).sit_down("Ama")
    table.tokens[tab.run("return view.you")] = tab.run("return seat.token")
    table.play(12)
    for color in list(table.tokens)[:-1]:
        table.ask(color, kind="resign").raise_for_status()
    assert "Yes" in until(lambda: tab.text("#verdict"))
    assert tab.text("#status") == "You won."
    tab.find("#again").click()
    until(lambda: tab.shows("#create"))
    assert tab.each("#create select", "e.value") == [rules, str(players), ""]


@pytest.mark.parametrize(
    ("cheat", "fault"),
    [
        ("UPDATE games SET secret = hex(zeroblob(32)) WHERE id = ?", "not the one you were shown"),
        ("UPDATE seats SET seed = 'chosen' WHERE game = ?", "your seed is not in the record"),
    ],
)
def test_the_page_notices_a_host_who_changes_the_terms(server, visit, cheat, fault):
    table = Table(server, [])
    tab = visit(table).sit_down("Ama")
    server.sql(cheat, table.id)
    table.join("Kofi")
    table.ask("yellow", kind="resign")
    tab.browser.refresh()  # What the page was shown is not forgotten.
    assert "No: " in until(lambda: tab.text("#verdict"))
    assert fault in tab.text("#verdict")


@pytest.mark.parametrize(
    ("rules", "due", "logged", "fault"),
    [("online", 2, 3, "roll 1 should be 2"), ("nigerian", (5, 2), (5, 3), "should be 5 and 2")],
)
def test_the_page_notices_a_host_who_changes_a_roll(server, visit, rules, due, logged, fault):
    table = rigged(server, None, due, rules=rules)
    for entry in table.match().roll("red", logged, version=0).resign("red").since(0):
        server.sql("INSERT INTO entries VALUES (?, ?, ?)", table.id, entry.number, entry.to_json())
    tab = visit(table, "red")
    assert fault in until(lambda: tab.text("#verdict[data-fair=no]"))


def test_the_check_notices_another_secret_and_a_record_of_another_game(server, visit):
    table = Table(server)
    table.play(4)
    tab, record = visit(table), table.get("/record").json()
    check = "return faultInDice(arguments[0], arguments[1], {commitment: firstCommitment, rolls})"
    assert "does not match" in tab.run(check, record, DiceSecret.generate().reveal())
    other = Match.from_json(record).at(2).to_json()
    assert "not those you were shown" in tab.run(check, json.loads(other), SECRET)
    assert tab.run(check, record, SECRET) is None


def test_a_resignation_counts_though_the_opponent_rolls_before_it_is_confirmed(server, visit):
    table = Table(server)
    tab = visit(table, "yellow")
    tab.find("#resign").click()
    question = WebDriverWait(tab.browser, 60).until(alert_is_present())
    table.play(1)
    question.accept()
    until(lambda: tab.text("#status") == "Ama won.")
    assert (table.match().state.resigned, tab.text("#error")) == (("yellow",), "")


def test_closing_a_tab_and_opening_the_address_again_gives_the_seat_and_seed_back(server, visit):
    table = Table(server, [])
    red, yellow = visit(table).sit_down("Ama"), visit(table).sit_down("Kofi")
    red.close()
    until(lambda: yellow.run("return navigator.locks.query().then(q => q.held.length)") == 1)
    red = visit(table)
    assert red.text("#you") == "You are Ama (red)"
    assert red.each("#seed") == [table.snapshot()["seeds"]["red"]]
    red.click("#roll")
    assert table.snapshot()["version"]

    third = visit(table)
    assert (third.text("#you"), third.shows("#roll")) == ("You are watching", False)
    third.find("#return a").click()
    until(lambda: third.text("#you") == "You are Ama (red)")
    assert third.browser.current_url == f"{server.url}/#{table.id}"


def test_an_error_goes_when_the_turn_changes_and_an_outage_shows_while_it_lasts(server, visit):
    table = rigged(server, None, 2)
    assert not visit(table, "yellow").each(".die[data-action], .die[tabindex]")
    tab = visit(table, "red")
    tab.click(token("red", 0))
    assert tab.text("#error") == "Roll first."
    table.play(1)
    tab.reach(2)
    assert not tab.shows("#error, #outage")
    server.kill()
    try:
        until(lambda: tab.shows("#outage"))
    finally:
        server.start()
    until(lambda: not tab.shows("#outage"))
    tab.reach(table.play(1)["version"])


def test_a_click_on_a_token_that_cannot_move_says_why(server, visit):
    tab = visit(rigged(server, UNDER_WAY, 4), "red")
    tab.click("#roll")
    tab.click(token("red", 2))
    assert tab.text("#error") == "that token is in the yard and needs a 6, not a 4"
    tab.click('.target[data-token="1"]')
    assert (tab.each(token("red", 1), "e.dataset.position"), tab.text("#error")) == (["20"], "")


def test_a_kick_is_chosen_by_its_target(server, visit):
    table = rigged(server, "red:34,16,y,y yellow:5,y,y,y turn:red", 3, rules="ghanaian")
    tab = visit(table, "red")
    tab.click("#roll")
    tab.click(token("red", 0))
    assert tab.each(".target", "e.dataset.target") == ["37", "31"]
    tab.click('.target[data-target="31"]')
    assert "You kick 3 squares backwards" in tab.text("#log")
    assert table.match().state.tokens["yellow"] == (-1,) * 4


@pytest.mark.parametrize("rules", ["online", "six"])
def test_on_a_phone_a_finger_hits_the_die_and_a_token_in_a_stack_with_no_scrolling(
    server, visit, rules
):
    other = variants.ALL[rules].board.colors[variants.ALL[rules].board.arms // 2]
    table = Table(server, rules=rules, at=f"red:3,3,3,30 {other}:y,y,y,y turn:red")
    tab = visit(table, "red", phone=True)
    tab.click(".die", by="touch", off=20)
    until(lambda: tab.text("#status") == "Pick a token.")
    tab.settle()
    for part in "#board", "#status", "#roll", "#log li":
        assert tab.box(part)["bottom"] <= 600
    assert tab.run("return [document.documentElement.scrollWidth, scrollY]") == [375, 0]
    roll = table.match().pending_roll
    tab.click(token("red", 0), by="touch", off=-20)  # The token is under 20 pixels wide.
    tab.reach(2)
    assert sorted(table.match().state.tokens["red"]) == [3, 3, 3 + roll, 30]


def test_a_picture_with_a_caption_fits_the_window(server, visit):
    tab = visit(Table(server, rules="points"), "red")
    assert "turns left" in tab.text("#board")
    assert tab.box("#board svg")["bottom"] <= tab.run("return innerHeight")


def test_a_keyboard_alone_rolls_picks_takes_back_and_plays_two_dice(server, visit):
    table = rigged(server, UNDER_WAY, (5, 3), rules="nigerian")
    tab = visit(table, "red")

    def tab_to(selector):
        until(lambda: tab.shows(f"{selector}:focus-visible") or tab.press(Keys.TAB))

    tab.press(Keys.ENTER)
    assert tab.shows(f"{token('red', 0)}:focus-visible")
    tab.press(Keys.SPACE)
    assert tab.shows(".target:focus-visible")
    tab.press(Keys.ESCAPE)
    assert tab.text("#status") == "Pick a token."
    for choice in token("red", 1), '.target[data-target="19"]', token("red", 0):
        tab_to(choice)
        tab.press(Keys.ENTER)
    assert table.match().state.tokens["red"] == (8, 19, -1, -1)


def test_a_log_that_was_scrolled_shows_each_new_line(server, visit):
    table = Table(server)
    table.play(60)
    tab = visit(table)
    assert tab.each("#log", "(e.scrollTop = 300, e.scrollTop)") == [300]
    tab.reach(table.play(1)["version"])
    assert tab.box("#log li:first-child")["top"] >= tab.box("#log")["top"]


def test_bots_fill_the_table_and_the_timer_shows_and_plays_for_a_slow_player(server, visit):
    table = Table(server, ["Ama"], seconds=3600)
    tab = visit(table, "red")
    assert tab.text("#timer").startswith("A turn has 60 minutes.")
    tab.click("#bots")
    assert re.fullmatch(r"(5\d|60):\d\d", tab.text("#clock"))
    until(lambda: table.run_out_of_time() or "Bot 1 rolls" in tab.text("#log"))
    assert tab.text("#log li:last-child").endswith("(out of time)")


@pytest.mark.parametrize(
    "damage",
    [
        lambda link: link + ".",
        lambda link: link[:-1],
        lambda link: link[:-20],
        lambda link: link[:-90],
        lambda link: link[:-120],
        lambda link: link[:-20] + "01"[link[-20] == "0"] + link[-19:],
    ],
    ids=["full stop", "end", "commitment cut", "seed cut", "token cut", "a wrong digit"],
)
def test_a_damaged_link_is_told_as_damaged_and_unseats_nobody(server, visit, damage):
    table = Table(server, [])
    tab = visit(table).sit_down("Ama")
    table.join("Kofi")
    tab.go(damage(link_of(tab)))
    assert (tab.shows("#damaged"), tab.text("#you")) == (True, "You are Ama (red)")
    table.ask("yellow", kind="resign")
    assert "Yes" in until(lambda: tab.text("#verdict"))


def test_a_whole_link_opens_its_seat_anywhere_but_not_at_another_table(server, visit):
    table, other = Table(server, []), Table(server, [])
    link = link_of(visit(table).sit_down("Ama"))
    for address in link, link.replace("#", ""), link.replace("#", "%23"):
        tab = visit(first=NO_STORAGE)
        tab.go(address)
        assert (tab.shows("#damaged"), tab.text("#you")) == (False, "You are Ama (red)")
    tab.go(link.replace(table.id, other.id))
    assert (tab.shows("#damaged"), tab.text("#you")) == (True, "You are watching")


def test_an_invitation_survives_a_full_stop_and_one_cut_short_leads_to_the_lobby(server, visit):
    table, tab = Table(server, []), visit()
    tab.go(f"{server.url}/#{table.id}.")
    assert tab.shows("#join")
    tab.go(f"{server.url}/{table.id[:-1]}")
    assert tab.shows("#create")
    assert "no such table" in tab.text("#error")


def test_a_double_tap_plays_one_die_and_uses_no_extra_roll(server, visit):
    table = rigged(server, "red:3,h,h,h yellow:y,y,y,y turn:red", 6)
    visit(table, "red").double_tap("#roll")
    assert (table.match().version, table.match().state.tokens["red"][0]) == (2, 9)

    table = rigged(server, UNDER_WAY, (1, 1), rules="nigerian")
    tab = visit(table, "red")
    tab.click("#roll")
    tab.double_tap('.target[data-target="4"]')
    assert table.match().pending_roll == (1, 1)
    tab.click(token("red", 1))
    assert table.match().state.tokens["red"][:2] == (4, 17)


def test_the_keyboard_has_the_first_turn_and_is_explained(server, visit):
    table = Table(server, [])
    tab = visit(table)
    tab.press("Ama" + Keys.ENTER)
    tab.find("#bots").send_keys(Keys.ENTER)
    until(lambda: tab.shows(".die:focus-visible"))
    assert "Enter" in tab.text("#keys")
    tab.press(Keys.ENTER)
    assert table.snapshot()["version"]


@pytest.mark.parametrize("phone", [False, True])
def test_an_error_is_in_sight_and_covers_nothing(server, visit, phone):
    tab = visit(rigged(server, UNDER_WAY, 4), "red", phone=phone)
    tab.click("#roll")
    before = tab.box("#board"), tab.box("#roll")
    tab.click(token("red", 2))
    assert (tab.box("#board"), tab.box("#roll")) == before
    assert tab.box("#roll")["bottom"] <= tab.box("#error")["top"]
    assert tab.box("#error")["bottom"] <= tab.box("#rules")["top"]
    assert tab.box("#error")["bottom"] <= tab.run("return innerHeight")


def test_the_first_page_tries_again(visit):
    tab = visit(first=LOSE_ANSWERS)
    assert (tab.shows("#outage"), tab.shows("#create")) == (True, False)
    tab.run("mend()")
    until(lambda: tab.shows("#create") and not tab.shows("#outage"))


def test_with_storage_blocked_a_seat_outlasts_a_reload_and_a_damaged_link(server, visit):
    tab = visit(Table(server, []), first=NO_STORAGE).sit_down("Ama")
    for address in None, link_of(tab)[:-30]:
        tab.go(address)
        assert (tab.text("#you"), tab.shows("#forgetful")) == ("You are Ama (red)", True)


def test_without_locks_a_second_tab_is_offered_the_first_ones_seat_or_its_own(server, visit):
    table, no_locks = Table(server, []), "delete Navigator.prototype.locks"
    visit(table, first=no_locks).sit_down("Ama")
    second = visit(table, first=no_locks)
    assert (second.text("#you"), second.shows("#return")) == ("You are watching", True)
    assert second.sit_down("Kofi").text("#you") == "You are Kofi (yellow)"


def test_a_token_that_begins_with_a_hyphen_holds_its_seat(server, visit):
    table = Table(server, [])
    table.join("Ama", token="-" * 32)
    assert visit(table, "red").text("#you") == "You are Ama (red)"
    assert visit(table).text("#you") == "You are watching"


def test_one_person_moves_a_token_of_each_colour_with_one_roll(server, visit):
    line = "red:3,y,y,y green:y,y,y,y yellow:20,y,y,y blue:y,y,y,y turn:red"
    secret = secret_that_rolls((5, 3), rules="nigerian", seeds={"red": "Ama", "green": "Kofi"})
    table = Table(server, rules="two_colors", at=line, secret=secret)
    tab = visit(table, "red")
    assert tab.text("#you") == "You are Ama (red and yellow)"
    tab.click("#roll")
    tab.click(token("yellow", 1))
    assert "in the yard" in tab.text("#error")
    for choice in token("yellow", 0), '.target[data-target="25"]', token("red", 0):
        tab.click(choice)
    tokens = table.match().state.tokens
    assert (tokens["red"][0], tokens["yellow"][0]) == (6, 25)


def test_a_bonus_is_asked_for_and_a_token_that_cannot_play_it_is_told_why(server, visit):
    table = rigged(server, "red:1,25,60,y yellow:37,y,y,y turn:red", 2, rules="spanish")
    tab = visit(table, "red")
    tab.click("#roll")
    tab.click(token("red", 0))
    assert tab.text("#status") == "Pick a token to move 20."
    tab.click(token("red", 2))
    assert "20" in tab.text("#error")
    tab.click(token("red", 1))
    assert table.match().state.tokens["red"] == (3, 45, 60, -1)
