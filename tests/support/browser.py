"""A real browser for tests. Import the fixtures that you need into your conftest.py."""

import shutil
import socket
import threading
from contextlib import contextmanager

import pytest
import uvicorn

from enfilade.web.app import create_app

PHONE = {"viewport": {"width": 390, "height": 780}, "has_touch": True, "is_mobile": True}


@pytest.fixture(scope="module")
def chromium():
    """Playwright holds the thread's event loop, so it lasts no longer than the module that uses it."""
    path = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    if not path:
        pytest.skip("needs chromium on the PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def new_page(chromium):
    """`new_page(**PHONE)` opens a page with storage of its own. An uncaught script error fails the test."""
    contexts, errors = [], []

    def make(**options):
        contexts.append(chromium.new_context(**{"locale": "en-GB"} | options))
        contexts[-1].on("weberror", lambda error: errors.append(error.error.stack))
        return contexts[-1].new_page()

    yield make
    for context in contexts:
        context.close()
    assert errors == []


@contextmanager
def served(guide, **options):
    """Serve the guide on a free loopback port, and give its address with no slash at the end."""
    server = uvicorn.Server(uvicorn.Config(create_app(guide, **options), log_level="warning"))
    with socket.create_server(("127.0.0.1", 0)) as listening:
        thread = threading.Thread(target=server.run, args=([listening],), daemon=True)
        thread.start()
        try:
            yield f"http://127.0.0.1:{listening.getsockname()[1]}"
        finally:
            server.should_exit = True
            thread.join(10)


def violations(page):
    """What axe finds against WCAG 2.2 AA and its own best practices, as lines of text."""
    from axe_playwright_python.sync_playwright import Axe

    tags = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa", "best-practice"]
    found = Axe().run(page, options={"runOnly": tags, "resultTypes": ["violations"]}).response["violations"]
    return [
        f"{fault['id']} at {node['target']}: {node['failureSummary']}"
        for fault in found
        for node in fault["nodes"]
    ]
