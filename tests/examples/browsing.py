"""Chromium, and the example server's page in one of its tabs."""

import shutil
import time

import pytest
from selenium import webdriver
from selenium.webdriver.common.actions.action_builder import ActionBuilder
from selenium.webdriver.common.actions.pointer_input import PointerInput
from selenium.webdriver.common.by import By

from .serving import until

FLAGS = """
    headless disable-gpu disable-quic no-first-run disable-background-networking
    disable-component-update disable-sync window-size=1100,800 force-prefers-reduced-motion
    process-per-site disable-background-timer-throttling disable-renderer-backgrounding
"""


def chromium():
    binary, driver = shutil.which("chromium"), shutil.which("chromedriver")
    if not (binary and driver):
        pytest.skip("no browser: install chromium and chromedriver")
    options = webdriver.ChromeOptions()
    options.binary_location = binary
    for flag in FLAGS.split():
        options.add_argument(f"--{flag}")
    # The sandbox cannot start as root, in most containers, or under Ubuntu 24.04's AppArmor.
    # This browser opens nothing but the example's own page, on this machine.
    options.add_argument("--no-sandbox")
    return webdriver.Chrome(options, webdriver.ChromeService(driver))


class Tab:
    """A new tab. It reads the page by script, so that a redraw cannot come in between."""

    def __init__(self, browser, url, *, phone=False, first=None):
        self._browser, self._clicked = browser, 0
        browser.switch_to.window(browser.window_handles[0])
        browser.switch_to.new_window("tab")
        self.handle = browser.current_window_handle
        if phone:
            screen = {"width": 375, "height": 600, "deviceScaleFactor": 2, "mobile": True}
            browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", screen)
        if first:
            browser.execute_cdp_cmd("Page.addScriptToEvaluateOnNewDocument", {"source": first})
        self.go(url)

    def go(self, url=None):
        """Open an address, or load the page again."""
        self.run("window.isOld = true")
        self.browser.get(url) if url else self.browser.refresh()
        until(
            lambda: not self.run("return window.isOld") and self.shows("#table, #create, #outage")
        )

    @property
    def browser(self):
        self._browser.switch_to.window(self.handle)
        return self._browser

    def run(self, script, *arguments):
        return self.browser.execute_script(script, *arguments)

    def each(self, selector, expression="e.textContent"):
        return self.run(
            f"return [...document.querySelectorAll(arguments[0])].map(e => {expression})", selector
        )

    def text(self, selector):
        return "\n".join(self.each(selector, "e.checkVisibility() ? e.textContent : ''"))

    def shows(self, selector):
        return any(self.each(selector, "e.checkVisibility() && e.getBoundingClientRect().width"))

    def box(self, selector):
        return self.each(selector, "e.getBoundingClientRect().toJSON()")[0]

    def find(self, selector):
        return self.browser.find_element(By.CSS_SELECTOR, selector)

    def settle(self):
        """Wait until the page has done all that the last click or key asked for."""
        until(lambda: not self.shows("[aria-busy=true]"))

    def reach(self, version):
        until(lambda: self.each("body", "+e.dataset.version") == [version])

    def click(self, selector, *, by="mouse", off=0):
        """Press the screen where an element is, so that whatever lies on top gets the click."""
        time.sleep(max(0, self._clicked + 0.55 - time.monotonic()))  # Or it is a double tap.
        box = self.box(selector)
        actions = ActionBuilder(self.browser, mouse=PointerInput(by, by), duration=0)
        x, y = box["x"] + box["width"] / 2 + off, box["y"] + box["height"] / 2
        actions.pointer_action.move_to_location(round(x), round(y))
        actions.pointer_action.pointer_down().pointer_up()
        actions.perform()
        self._clicked = time.monotonic()
        self.settle()

    def double_tap(self, selector):
        """Tap one place twice, 0.2 s apart by the events' clock, with the page redrawn between."""
        box, start = self.box(selector), time.time()
        tap = {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}
        for moment in start, start + 0.2:
            for kind in "mousePressed", "mouseReleased":
                event = {"type": kind, "button": "left", "clickCount": 1, "timestamp": moment}
                self.browser.execute_cdp_cmd("Input.dispatchMouseEvent", tap | event)
            self.settle()
        self._clicked = time.monotonic() + 0.2

    def press(self, key):
        webdriver.ActionChains(self.browser).send_keys(key).perform()
        self.settle()

    def type_name(self, name):
        self.find("#join input").clear()
        self.find("#join input").send_keys(name)

    def sit_down(self, name):
        self.type_name(name)
        self.click("#join button")
        return self

    def close(self):
        self.browser.close()
