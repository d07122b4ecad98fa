"""The picture under a finger and a keyboard, at the width of a phone."""

import pytest
from selenium import webdriver
from selenium.webdriver.common.keys import Keys

import ludo_rules as ludo
from ludo_rules import variants
from ludo_rules.view import Choice, to_svg

from ..examples.browsing import chromium
from .helpers import GAMES, moments, position

pytestmark = pytest.mark.slow

CELL = 375 * 40 / 624
# For each element: what a click gives at an offset from its middle.
HITS = """
const [selector, dx, dy] = arguments;
return [...document.querySelectorAll(selector)].map((element) => {
  const box = element.getBoundingClientRect();
  const hit = document.elementFromPoint(box.x + box.width / 2 + dx, box.y + box.height / 2 + dy);
  return [{ ...element.dataset }, { ...hit.closest(".movable, .target, .die, .back")?.dataset }];
});
"""


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        browser.get("about:blank")
        yield browser


def show(browser, state, size=375, **options):
    svg = to_svg(state, size=size, **options)
    browser.execute_script("document.body.innerHTML = arguments[0]", svg)


def hits(browser, selector, dx=0, dy=0):
    return [hit for _, hit in browser.execute_script(HITS, selector, dx, dy)]


def test_a_target_and_the_token_that_stands_on_it_are_each_clicked_for_what_they_are(browser):
    state = position(red=[2, 5], green=[])
    show(browser, state, moves=ludo.legal_moves(state, 3))
    assert [hit["token"] for hit in hits(browser, ".target[data-target='5']")] == ["0"]
    assert [hit["token"] for hit in hits(browser, ".movable[data-position='5']")] == ["1"]


@pytest.mark.parametrize(
    "name", ["ludu", "six", "german", "ghanaian", "jamaican", "two_colors", "spanish", "everything"]
)
def test_no_button_is_hidden_under_another(browser, name):
    for state, moves in moments(GAMES[name], every=29):
        choice = Choice(state, moves)
        while choice.question:
            show(browser, state, choice=choice)
            for button, hit in browser.execute_script(HITS, ".target, .back, .movable", 0, 0):
                where = "position" if "position" in button else "picks"
                assert hit.get(where) == button[where]
            choice = choice.pick(choice.options[-1])


def test_a_token_in_a_stack_is_hit_anywhere_on_its_cell(browser):
    state = position(red=[8, 20], green=[47], yellow=[34], blue=[21])
    show(browser, state, moves=ludo.legal_moves(state, 2))
    reach = 0.45 * CELL
    for dx, dy in (-reach, -reach), (reach, -reach), (-reach, reach), (reach, reach):
        assert [hit["color"] for hit in hits(browser, "[data-square='8']", dx, dy)] == ["red"]


@pytest.mark.parametrize("rules", [ludo.ONLINE, variants.SIX, variants.GERMAN], ids=["4", "6", "x"])
def test_the_die_takes_a_finger_of_44_pixels(browser, rules):
    show(browser, ludo.new_game(2, rules))
    for dx, dy in (-22, 0), (22, 0), (0, -22), (0, 22):
        assert [hit["action"] for hit in hits(browser, ".die", dx, dy)] == ["roll"]


SMALLEST_TEXT = """
return Math.min(...[...document.querySelectorAll("text")].map(
  (text) => text.getAttribute("font-size") * text.getScreenCTM().a));
"""


@pytest.mark.parametrize("name", variants.ALL)
def test_no_name_or_number_is_too_small_to_read_on_a_phone(browser, name):
    rules = variants.ALL[name]
    names = dict(zip(rules.board.colors, ["Wolfgang Maximilian", "Ama", "Heuristic"], strict=False))
    for state, moves in moments(rules, every=41):
        show(browser, state, choice=Choice(state, moves), names=names, size=390)
        assert browser.execute_script(SMALLEST_TEXT) >= 8.5


def test_the_tab_key_reaches_each_choice_once(browser):
    state = position(red=[9, 9, 20], green=[])
    show(browser, state, moves=ludo.legal_moves(state, 3))
    spoken = []
    for _ in range(4):
        webdriver.ActionChains(browser).send_keys(Keys.TAB).perform()
        spoken.append(browser.switch_to.active_element.accessible_name)
    assert sorted(spoken) == [
        "Move token 0 of red, which is 9 past the start.",
        "Move token 2 of red, which is 20 past the start.",
        "Play the 3 with token 0, to stop 12 past the start.",
        "Play the 3 with token 2, to stop 23 past the start.",
    ]
