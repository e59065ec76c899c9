"""The page in a real browser, on a small museum made for it."""

import re
from pathlib import Path

import polars as pl
import pytest

import enfilade.web.visitor
from enfilade_cypher.server import staff_token
from enfilade_loader.tables import Tables
from tests.page.phone import Phone
from tests.support.browser import served

STATIC = Path(enfilade.web.visitor.__file__).with_name("static")
MARKUP = "<img src=x onerror=alert(1)> & <b>Jug</b>"
ODD = "hall/1 + é&#%"


def tables():
    def work(id, title, position, **more):
        return {"id": id, "title": title, "position": position, "exhibit": id, "seconds": 60.0} | more

    works = [
        work("a", "Anchor", "door", exhibit="ship", label="7", title_fr="Ancre", text="Forged of iron."),
        work("b", "Bell", "door", exhibit="ship", image="http://127.0.0.1/b", audio="http://127.0.0.1/b"),
        work("c", "Compass", "door", exhibit="ship"),
        work("j/1+&", MARKUP, ODD, label="8", text=MARKUP),
        work("u", "Urn", "loft", label="9"),
    ]
    positions = [
        {"id": "door", "name": "Entrance", "x": 0.0, "y": 0.0, "floor": 0},
        {"id": ODD, "name": MARKUP, "x": 9.0, "y": 0.0, "floor": 0},
        {"id": "loft", "name": "Loft", "x": 9.0, "y": 5.0, "floor": 1},
    ]
    walkways = [
        {"from": "door", "to": ODD, "metres": 9.0, "step_free": True},
        {"from": ODD, "to": "loft", "metres": 9.0, "step_free": False},
    ]
    views = [{"visitor": f"v{n}", "presentation": id, "rating": 5.0} for n in range(6) for id in "cu"]
    frames = {"presentations": works, "positions": positions, "walkways": walkways, "views": views}
    settings = {"name": "Harbour Museum", "notice": "We keep <your> ratings.", "retention_days": 30}
    return Tables({name: pl.DataFrame(rows) for name, rows in frames.items()}, records={"settings": settings})


@pytest.fixture
def guide(guide_to):
    return guide_to("harbour", tables)


@pytest.fixture
def address(guide):
    with served(guide) as address:
        yield address


@pytest.fixture
def live(cypher):
    return lambda: cypher("MATCH (v:Visitor) WHERE v._token IS NOT NULL RETURN v.id AS id, v.party AS party")


def ratings(guide, code):
    return [(view["presentation"], view.get("rating")) for view in guide.held_on(code)["views"]]


def planned(phone):
    assert phone.heading
    return {stop["id"] for stop in phone.stored["outing"]["plan"]["stops"]}


def test_a_visitor_who_declines_gets_a_tour_from_their_own_ratings_and_nothing_is_stored(
    guide, address, phone
):
    before = guide.database.version()
    visitor = phone(address)
    assert "We keep <your> ratings." in visitor.text and "erased 30 days" in visitor.text
    visitor.tap("Decline and begin", "Skip to my tour", "I am here")
    first = visitor.page.url.partition("=")[2]
    visitor.rate(5)
    visitor.page.reload()
    with visitor.page.expect_request("**/v1/tours") as replanning:
        visitor.tap("Seen it")
    asked = replanning.value.post_data_json
    assert (asked["views"], asked["done"]) == ([{"presentation": first, "rating": 5}], [first])
    assert asked["spent"] >= 1 and "authorization" not in replanning.value.headers
    while "#tour" in visitor.page.url:
        visitor.tap("I am here", "Seen it")
    assert "That is the end of your tour" in visitor.text and "Works seen: 5" in visitor.text
    assert guide.database.version() == before


def test_a_step_free_tour_leaves_out_the_loft_and_refuses_to_add_it(address, phone):
    visitor = phone(address)
    visitor.tap("Decline and begin")
    visitor.page.get_by_label("Step-free route").check()
    visitor.tap("Skip to my tour")
    assert planned(visitor) == {"a", "b", "c", "j/1+&"}
    visitor.find("9")
    visitor.control("Add to my tour").click()
    visitor.page.get_by_text("we know of no way to it").wait_for()
    visitor.tap("Tour")
    assert planned(visitor) == {"a", "b", "c", "j/1+&"}


def test_a_tour_goes_on_when_the_room_that_the_visitor_is_in_closes(guide, address, phone):
    visitor = phone(f"{address}/?at=loft")
    visitor.tap("Decline and begin")
    visitor.leaving(lambda: visitor.page.evaluate("location.hash = 'start'"))
    visitor.tap("Skip to my tour")
    assert (visitor.heading, visitor.stored["at"]) == ("Urn", "loft")
    visitor.tap("I am here")
    guide.correct("close", ["loft"])
    visitor.tap("Seen it")
    assert planned(visitor) == {"a", "b", "c", "j/1+&"} and visitor.stored["at"] is None


def test_an_exhibit_lists_its_presentations_in_the_recommended_order_with_the_mark(guide, address, phone):
    visitor = phone(f"{address}/?at=door", viewport={"width": 320, "height": 600})
    visitor.page.route("http://127.0.0.1/b", lambda route: route.fulfill(path=STATIC / "doors.svg"))
    visitor.tap("Decline and begin")
    visitor.check()
    visitor.tap("3 presentations")
    visitor.check()
    expected = [item.title for item in guide.recommend(exhibit="ship", at="door").items]
    assert visitor.page.locator(".title").all_inner_texts() == expected != sorted(expected)
    assert visitor.page.locator("li:has(.mark) .title").all_inner_texts() == ["Compass"]
    visitor.tap("Bell")
    assert "Why this?" in visitor.text
    assert visitor.page.locator("img.picture, audio").count() == 2
    visitor.check()
    visitor.tap("Seen it, what next?")
    visitor.check()
    assert "Bell" not in visitor.page.locator(".title").all_inner_texts() != []


def test_markup_in_the_catalogue_stays_text_and_odd_ids_survive_the_address(address, phone):
    visitor = phone(f"{address}/?at=hall%2F1%20%2B%20%C3%A9%26%23%25")
    visitor.tap("Decline and begin")
    assert visitor.heading == MARKUP and visitor.stored["at"] == ODD
    visitor.find("008")
    assert visitor.text.count(MARKUP) == 2
    assert visitor.page.locator("main img, main b").count() == 0
    visitor.find("404")
    assert "Nothing on view matches “404”" in visitor.text
    visitor.check()


def test_each_field_falls_back_by_itself_and_says_its_language(address, phone):
    visitor = phone(f"{address}/#work=a", locale="fr-CA")
    visitor.tap("Refuser et commencer")
    assert visitor.page.locator("html[lang=fr] h1 [lang=fr]").inner_text() == "Ancre"
    assert visitor.page.locator(".reading [lang=en]").inner_text() == "Forged of iron."
    visitor.tap("Ma visite")
    visitor.leaving(lambda: visitor.page.get_by_label("Langue").select_option("en"))
    visitor.find("7")
    assert visitor.heading == "Anchor"


def test_a_tour_is_planned_and_rated_by_keyboard_alone(address, phone):
    visitor = phone(address)

    def press(name):
        for _ in range(30):
            visitor.page.keyboard.press("Tab")
            if visitor.control(name).evaluate("control => control === document.activeElement"):
                return visitor.page.keyboard.press("Enter")
        pytest.fail(f"{name} cannot be reached")

    for name in "Decline and begin", "Skip to my tour", "I am here":
        visitor.leaving(lambda name=name: press(name))
    press("4 out of 5")
    assert visitor.control("4 out of 5").get_attribute("aria-pressed") == "true"
    assert [view["rating"] for view in visitor.stored["views"]] == [4]


def test_a_tour_outlives_a_place_and_a_work_that_the_museum_no_longer_has(address, phone):
    visitor = phone(f"{address}/?at=nowhere")
    visitor.tap("Decline and begin")
    assert visitor.heading == "This is not on view just now"
    gone = visitor.stored | {"views": [{"presentation": "sold"}, {"presentation": "a"}]}
    visitor.page.evaluate("visit => localStorage.setItem('enfilade-visit', JSON.stringify(visit))", gone)
    visitor.tap("Tour", "Skip to my tour")
    assert planned(visitor) == {"b", "c", "j/1+&", "u"}


def test_ratings_wait_for_a_token_and_outlast_a_portal_and_a_lost_acknowledgement(
    guide, address, phone, live
):
    visitor = phone(f"{address}/#work=a", service_workers="block")
    page = visitor.page
    page.route("**/v1/visitors", lambda route: route.abort())
    page.get_by_text("Visiting with others?").click()
    page.get_by_label("Party code").fill(" Otters ")
    visitor.tap("Agree and begin")
    visitor.rate(2)
    assert visitor.stored["ticket"] is None and len(visitor.stored["outbox"]) == 1

    def mishap(route):
        mishaps.append(route.request.post_data_json["id"])
        if len(mishaps) == 1:
            return route.fulfill(content_type="text/html", body="<h1>Sign in to the Wi-Fi</h1>")
        route.fetch()
        route.abort()

    mishaps = []
    page.route("**/v1/views", mishap, times=2)
    page.unroute("**/v1/visitors")
    for count in 1, 2:
        page.reload()
        visitor.until(lambda count=count: len(mishaps) >= count)
    page.reload()
    code = visitor.delivered()
    assert ratings(guide, code) == [("a", 2)] and len(set(mishaps)) == 1
    assert live() == [{"id": code, "party": "otters"}]


def test_while_the_database_is_down_the_tour_comes_from_the_history_on_the_phone(guide, address, phone):
    def down(route):
        if "authorization" in route.request.headers:
            return route.fulfill(status=503, json={"detail": "The database is not answering."})
        route.continue_()

    visitor = phone(f"{address}/#work=a", service_workers="block")
    visitor.tap("Agree and begin")
    visitor.delivered()
    visitor.page.route("**/v1/*", down)
    visitor.rate(5)
    visitor.tap("Tour", "Skip to my tour")
    assert planned(visitor) == {"b", "c", "j/1+&", "u"}
    visitor.page.unroute("**/v1/*")
    visitor.page.reload()
    assert ratings(guide, visitor.delivered()) == [("a", 5)]


def test_the_tab_that_a_second_scan_opens_shares_the_visit(guide, address, phone, live):
    first = phone(f"{address}/#work=a")
    first.tap("Agree and begin")
    second = Phone(first.page.context.new_page())
    second.page.goto(f"{address}/?at=loft")
    second.tap("Urn")
    second.rate(5)
    first.rate(3)
    assert ratings(guide, first.delivered()) == [("u", 5), ("a", 3)]
    assert len(live()) == 1


def test_a_visitor_sees_their_data_and_an_erasure_without_signal_is_finished_later(address, phone, live):
    visitor = phone(f"{address}/#work=a")
    page = visitor.page
    visitor.tap("Agree and begin")
    visitor.rate(4)
    visitor.delivered()
    visitor.tap("My visit")
    page.get_by_text("See all that the museum holds").click()
    page.get_by_text('"presentation": "a"').wait_for()
    page.context.set_offline(True)
    page.on("dialog", lambda dialog: dialog.accept())
    visitor.tap("Erase my visit")
    assert "Erased from this phone" in page.locator("#signal").inner_text()
    assert visitor.stored["views"] == [] and len(live()) == 1
    page.context.set_offline(False)
    visitor.until(lambda: page.evaluate("localStorage.length") == 0)
    assert live() == []


def test_a_visitor_whom_staff_erased_is_not_made_again(guide, address, phone, live):
    visitor = phone(f"{address}/#work=a")
    visitor.tap("Agree and begin")
    guide.erase([visitor.delivered()])
    visitor.rate(4)
    visitor.tap("Seen it, what next?", "My visit")
    assert "The museum stores nothing about you" in visitor.text and live() == []


def test_the_staff_token_makes_a_trial_and_is_not_kept(guide, address, phone, live):
    assert phone(f"{address}/#staff=wrong").heading == "That staff token was not accepted"
    assert live() == []
    token = staff_token(guide.home)
    visitor = phone(f"{address}/#staff={token}&party=control")
    assert visitor.heading == "Plan your visit"
    held = guide.held_on(visitor.delivered())
    assert (held["staff"], held["party"]) == (True, "control")
    assert token not in visitor.page.url + visitor.page.evaluate("JSON.stringify(localStorage)")


def test_a_fixed_tour_is_followed_in_its_order(guide, address, phone):
    guide.correct("tour", ["u", "a"], name="Highlights")
    visitor = phone(address)
    visitor.tap("Decline and begin", "Highlights")
    assert visitor.heading == "Urn"
    visitor.tap("I am here", "Seen it")
    assert visitor.heading == "Anchor"
    visitor.tap("Skip")
    assert visitor.heading == "That is the end of your tour"


def test_every_module_is_preloaded_and_every_phrase_is_in_the_table():
    modules = {path.name: path.read_text() for path in STATIC.glob("*.js")}
    named = set(re.findall(r"/visitor/(\w+\.js)", (STATIC / "index.html").read_text()))
    assert named == set(modules) - {"offline.js"}
    phrases = set(re.findall(r"^  (\w+): \['.+', '.+'\],$", modules["words.js"], re.MULTILINE))
    assert {"agree"} <= set(re.findall(r"\bt\('(\w+)'", "".join(modules.values()))) <= phrases
