import shutil
from urllib.parse import urlsplit

import pytest

from enfilade_cypher.server import LocalServer


def test_a_curator_signs_in_and_draws_a_graph_while_browser_calls_nobody(server, server_home, database):
    chromium = shutil.which("chromium")
    if not (chromium and server_home):
        pytest.skip("needs Chromium and the local server")
    from playwright.sync_api import sync_playwright

    hosts = set()

    def keep_to_loopback(route):
        host = urlsplit(route.request.url).hostname
        hosts.add(host)
        route.continue_() if host == "127.0.0.1" else route.abort()

    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=chromium) as browser:
        page = browser.new_page()
        page.set_default_timeout(90_000)
        page.route("**/*", keep_to_loopback)
        page.on("websocket", lambda opened: hosts.add(urlsplit(opened.url).hostname))
        page.goto(LocalServer(server_home).browser_url("CREATE (room:Sketch {name: 'A&#1+'}) RETURN room"))
        page.get_by_test_id("password").fill(server.password)
        page.get_by_test_id("connect").click()
        page.get_by_text("You are connected as user").wait_for()
        page.get_by_test_id("editor-Run").click()
        page.locator("svg .node", has_text="A&#1+").wait_for()
    assert hosts == {"127.0.0.1"}
