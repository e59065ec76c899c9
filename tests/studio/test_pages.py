"""The studio in a real browser."""

from itertools import pairwise

import pytest
from PIL import Image
from playwright.sync_api import expect

from enfilade_loader import files
from enfilade_loader.datasets import convert
from tests.support.browser import violations

expect.set_options(timeout=60_000)

ODD = "<img src=x onerror=alert(1)> \"'}) DETACH DELETE n //"


def find(page, label, words):
    page.get_by_label(label, exact=True).fill(words)
    page.locator(".choices button").first.click()


def test_a_wrong_link_is_removed_and_put_back_and_markup_stays_text(sample_guide, studio, cypher):
    cypher(
        "MATCH (:Presentation {id: 'p12'})-[:SIMILAR_TO]->(other) WITH other LIMIT 1 SET other.title = $t",
        t=ODD,
    )
    page = studio(sample_guide)
    find(page, "Find a work", "p12")
    expect(page.locator(".graph")).to_contain_text("<img src=x")
    assert violations(page) == []
    page.get_by_label("Similar texts").uncheck()
    expect(page.locator(".graph .note").first).to_contain_text("works")
    page.get_by_role("button", name=f"Remove link to {ODD}").click()
    expect(page.get_by_role("button", name=f"Remove link to {ODD}")).to_have_count(0)
    assert cypher("MATCH ({id: 'p12'})-[:SIMILAR_TO]-({title: $t}) RETURN 1", t=ODD) == []

    page.get_by_role("link", name="Corrections").click()
    expect(page.get_by_role("table")).to_contain_text("Paintings department")
    page.get_by_role("button", name="Undo 1").click()
    expect(page.get_by_role("table")).to_contain_text("undone")
    page.get_by_label("What").select_option("close")
    page.get_by_role("combobox").nth(1).select_option("room-9b")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_role("table")).to_contain_text("Close a place")
    assert not sample_guide.museum.availability().open[sample_guide.museum.positions.index["room-9b"]]
    assert violations(page) == []
    assert page.locator("main img").count() == 0


def test_on_nancy_two_methods_are_compared_and_a_threshold_is_tried(guide_to, datasets, studio):
    guide = guide_to("nancy", lambda: convert("bird", datasets / "bird"))
    page = studio(guide)
    page.get_by_role("link", name="Be a visitor").click()
    find(page, "Add a work that you saw", "0_0575")
    for column, method in enumerate(("learned-walk", "unified-graph")):
        items = guide.recommend(views=[{"presentation": "0_0575", "rating": 5}], method=method).items
        expect(page.locator("ol").nth(column).get_by_role("link")).to_have_text(
            [item.title for item in items]
        )
    expect(page.get_by_alt_text("Map of the tour")).to_have_count(2)
    assert violations(page) == []

    page.get_by_role("link", name="Traffic").click()
    expect(page.get_by_alt_text("Visitors and flows")).to_have_count(3)

    page.get_by_role("link", name="Thresholds").click()
    page.get_by_label("Similar texts, now 0.2").fill("0.3")
    expect(page.get_by_text("links would go")).to_be_visible()
    assert guide.settings()["similar_to"] == 0.2
    assert violations(page) == []
    page.get_by_role("button", name="Apply 0.3").click()
    expect(page.get_by_label("Similar texts, now 0.3")).to_be_visible()


def test_a_floor_of_the_walters_is_drawn_and_gives_a_walkable_tour(guide_to, datasets, studio, tmp_path):
    guide = guide_to("walters", lambda: files.read(datasets / "walters/on_view.csv"))
    page = studio(guide)
    page.get_by_role("link", name="Building").click()
    page.get_by_role("button", name="Second Floor").click()
    rooms = [spot for spot in guide.layout()["spots"] if spot["floor"] == "Second Floor"]
    assert len(rooms) > 3
    Image.new("L", (1000, 500), 255).save(tmp_path / "floor.png")
    page.get_by_label("Picture of the floor").set_input_files(tmp_path / "floor.png")

    def click(x, y):
        box = page.locator(".plan image").bounding_box()
        page.mouse.click(box["x"] + box["width"] * x / 1000, box["y"] + box["height"] * y / 500)

    for number, x in enumerate((100, 900), 1):
        page.locator(".plan image").wait_for()
        click(x, 450)
        expect(page.locator(".plan circle")).to_have_count(number)
    page.get_by_label("Metres between them").fill("80")
    page.get_by_role("button", name="Set the scale").click()
    page.get_by_text("Choose a room, then click").wait_for()
    for number in range(1, len(rooms) + 1):
        click(60 * number, 200)
        expect(page.locator(".plan circle")).to_have_count(number)
    page.get_by_role("button", name="Join rooms").click()
    page.get_by_label("Step-free").check()
    for number in range(1, len(rooms)):
        page.locator(".plan circle").nth(number - 1).click()
        page.locator(".plan circle").nth(number).click()
        expect(page.locator(".plan line")).to_have_count(number)
    expect(page.get_by_text("Rooms that cannot be reached")).to_contain_text(str(32 - len(rooms)))
    page.get_by_role("button", name="Try a tour").click()
    expect(page.get_by_alt_text("Map of the tour")).to_be_visible()
    assert violations(page) == []

    ids = [room["positions"][0] for room in rooms]
    tour = guide.tour(stops=6, start=ids[0], end=ids[-1], step_free=True)
    assert all(abs(ids.index(one) - ids.index(other)) == 1 for one, other in pairwise(tour.path))
    assert tour.metres == pytest.approx(6 * (len(tour.path) - 1), rel=0.05)
    assert "data:image/png" in guide.tour_map(tour)
