"""What a visitor does on the page, by the names that they see and hear."""

import json
import re
import time

from tests.support.browser import violations


class Phone:
    def __init__(self, page):
        self.page = page

    @property
    def heading(self):
        return self.page.locator("main:not([inert]) h1").inner_text()

    @property
    def text(self):
        return self.page.locator("main:not([inert]):has(h1)").inner_text()

    @property
    def stored(self):
        return json.loads(self.page.evaluate("localStorage.getItem('enfilade-visit')") or "null")

    def control(self, name):
        named = {"name": re.compile(re.escape(name))}
        return self.page.get_by_role("button", **named).or_(self.page.get_by_role("link", **named)).first

    def tap(self, *names):
        """Tap each in turn, and wait for the screen that it leads to."""
        for name in names:
            self.leaving(self.control(name).click)

    def leaving(self, act):
        old = self.page.locator("main:not([inert]) h1").element_handle()
        act()
        old.wait_for_element_state("hidden")

    def rate(self, stars):
        self.page.locator(".stars button").nth(stars - 1).click()

    def find(self, words):
        self.tap("Find")
        self.page.get_by_role("searchbox").fill(words)
        self.leaving(lambda: self.page.keyboard.press("Enter"))

    def until(self, condition):
        deadline = time.monotonic() + 40
        while not condition():
            assert time.monotonic() < deadline, self.stored
            self.page.wait_for_timeout(50)

    def delivered(self):
        """The visitor's code, once nothing is left to send."""
        self.until(lambda: self.stored["ticket"] and not self.stored["outbox"])
        return self.stored["ticket"]["visitor"]

    def check(self):
        """The screen passes axe, has the focus within it, and needs no sideways scrolling."""
        assert self.heading
        assert violations(self.page) == []
        assert self.page.evaluate("document.querySelector('main').contains(document.activeElement)")
        assert self.page.evaluate("document.documentElement.scrollWidth") <= self.page.viewport_size["width"]
