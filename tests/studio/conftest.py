from contextlib import ExitStack

import pytest

from enfilade_cypher.server import staff_token
from tests.support.browser import chromium, new_page, served  # noqa: F401


@pytest.fixture
def studio(new_page):  # noqa: F811
    """`studio(guide)` gives a page that is signed in to that museum's studio."""
    with ExitStack() as servers:

        def sign_in(guide):
            page = new_page(viewport={"width": 1400, "height": 900})
            page.set_default_timeout(60_000)
            page.goto(f"{servers.enter_context(served(guide))}/studio")
            page.get_by_label("Staff token").fill(staff_token(guide.home))
            page.get_by_label("Your name").fill("Paintings department")
            page.get_by_role("button", name="Sign in").click()
            page.get_by_role("heading", name="Explore the collection").wait_for()
            return page

        yield sign_in
