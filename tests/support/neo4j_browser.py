"""Neo4j Browser, driven as a curator drives it."""

import threading
from contextlib import contextmanager

from enfilade_cypher.browser import Browser


@contextmanager
def signed_in(page, database):
    """Serve Browser, sign in, and open both folders of favourites."""
    with Browser(database) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            page.set_default_timeout(90_000)
            page.goto(server.address)
            page.get_by_test_id("password").fill(database.credentials.password)
            page.get_by_test_id("connect").click()
            page.get_by_text("You are connected as user").first.wait_for()
            page.get_by_test_id("navigationFavorites").click()
            for folder in ("look", "correct"):
                page.get_by_text(f"Enfilade: {folder}").click()
            yield
        finally:
            server.shutdown()


def run_favourite(page, title):
    page.get_by_test_id(f"scriptTitle-{title}").click()
    page.get_by_test_id("editor-Run").click()
