from contextlib import closing
from http.client import HTTPConnection
from urllib.parse import urlsplit

from playwright.sync_api import expect

from enfilade_cypher import library
from enfilade_cypher.browser import Browser
from tests.support.neo4j_browser import run_favourite, signed_in


def test_a_curator_signs_in_and_draws_a_saved_query_in_the_museums_style(small, new_page):
    page, hosts = new_page(), set()
    page.on("requestfinished", lambda request: hosts.add(urlsplit(request.url).hostname))
    with signed_in(page, small.database):
        run_favourite(page, "A work's neighbourhood")
        theme = page.locator("svg .node", has_text="Sea")
        theme.wait_for()
        expect(theme.locator("circle.b-outline")).to_have_attribute("fill", "#8fdcc3")
        expect(page.locator("svg .node")).to_have_count(6)
        expect(page.locator("svg .node", has_text="Iron kettle")).to_have_count(1)
        expect(page.locator("svg .node", has_text="Quay")).to_have_count(1)

        run_favourite(page, "Isolated nodes")
        page.locator("svg .node", has_text="Meteorite").wait_for()
        run_favourite(page, "Make a correction")
        page.get_by_text("Unknown id: ID").wait_for()
    assert hosts - {None} == {"127.0.0.1"}


def test_the_favourite_corrects_and_relinks_in_one_statement(small, cypher, links):
    correct, before = library.favourites()["Enfilade: correct"], links()
    (made,) = cypher(correct["add"].replace("['ID', 'ID']", "['kettle', 'anchor']"))
    assert (made["number"], made["deleted"]) == (1, 2)
    assert before - links() == {("anchor", "kettle"), ("kettle", "anchor")}
    assert [row["kind"] for row in cypher(correct["list"])] == ["unlink"]
    cypher(correct["undo"].replace("WITH 0 AS number", "WITH 1 AS number"))
    assert links() == before


def test_the_bare_address_leads_to_browser(small):
    with Browser(small.database) as browser, closing(HTTPConnection(*browser.server_address)) as connection:
        connection.request("GET", "/")
        browser.handle_request()
        answer = connection.getresponse()
        assert (answer.status, answer.getheader("Location")) == (302, browser.address)


def test_browser_listens_on_loopback_and_is_never_given_the_password(small, server):
    with Browser(small.database) as first, Browser(small.database, first.server_address[1]) as second:
        assert first.server_address[0] == "127.0.0.1" and second.address != first.address
        assert f"connect-src 'self' ws://{urlsplit(server.uri).netloc};" in first.policy
        assert server.password not in first.address + first.content("browser/enfilade.js").decode()
