import math
from itertools import combinations
from xml.etree import ElementTree

import pytest

from enfilade.tours.map import floor_map, tour_map
from enfilade_cypher.errors import UnknownId
from tests.routes.planning import house, tour_of
from tests.support.museums import make_museum


def of_class(svg, name):
    return ElementTree.fromstring(svg).findall(f".//*[@class='{name}']")


def test_the_page_has_a_panel_for_each_floor_and_a_number_for_each_stop():
    museum = house()
    svg = tour_map(museum, tour_of(museum, start="door"), {})
    assert [panel.get("data-floor") for panel in of_class(svg, "panel")] == ["0", "1"]
    assert sorted(stop.get("data-stop") for stop in of_class(svg, "stop")) == ["1", "2", "3"]
    assert "Stairs to Floor 1" in svg


def test_one_floor_is_drawn_in_the_plans_own_metres():
    museum = house()
    svg = floor_map(museum, "0", {}, tour_of(museum, start="door", include=["e"], stops=1))
    assert [leg.get("d") for leg in of_class(svg, "leg")] == ["M0.00 0.00L12.00 0.00L36.00 0.00"]
    with pytest.raises(UnknownId):
        floor_map(museum, "7", {})


@pytest.mark.parametrize("place", [{"x": 1, "y": 1}, {}])
def test_markup_in_a_name_stays_text_with_or_without_coordinates(place):
    nasty = '</text><b c="d">&\x00'
    works = [{"id": "w", "title": nasty, "position": "p"}]
    positions = [{"id": "p", "room": nasty, "floor": nasty} | place]
    museum = make_museum(works, positions=positions, settings={"name": nasty})
    root = ElementTree.fromstring(tour_map(museum, tour_of(museum), {}))
    assert not root.findall(".//{*}b")
    assert '1: </text><b c="d">& ' in root.find("{*}desc").text


def test_stops_at_one_position_do_not_hide_one_another():
    museum = house(works=[{"id": f"w{n}", "position": "hall"} for n in range(12)])
    discs = [
        stop.find("{*}circle")
        for stop in of_class(floor_map(museum, "0", {}, tour_of(museum, stops=12)), "stop")
    ]
    middles = [(float(disc.get("cx")), float(disc.get("cy"))) for disc in discs]
    assert len(discs) == 12
    assert min(math.dist(*pair) for pair in combinations(middles, 2)) > 1.8 * float(discs[0].get("r"))


def test_a_large_floor_is_cut_down_to_the_route():
    positions = [{"id": id, "x": x, "y": 0} for id, x in (("a", 0), ("b", 40), ("far", 900))]
    museum = make_museum([{"id": id, "position": id} for id in "ab"], positions=positions)
    left, _, width, _ = map(
        float, ElementTree.fromstring(floor_map(museum, "", {}, tour_of(museum))).get("viewBox").split()
    )
    assert -20 < left < 0 and 40 < left + width < 60


def test_a_store_is_not_named():
    museum = house(
        works=[{"id": "shown", "position": "hall"}, {"id": "kept", "position": "vault", "on_view": False}]
    )
    assert set(of_class(floor_map(museum, "0", {}), "rooms")[0].itertext()) == {"door", "hall", "east"}


def test_a_picture_lies_under_the_floor_at_its_scale():
    museum = house(
        floors=[{"id": "0", "metres_per_pixel": 0.05, "picture_width": 800, "picture_height": 400}]
    )
    image = ElementTree.fromstring(floor_map(museum, "0", {"0": "/plans/0?a&b"})).find(".//{*}image")
    assert [image.get(name) for name in ("href", "x", "y", "width", "height")] == [
        "/plans/0?a&b",
        "0",
        "0",
        "40.0",
        "20.0",
    ]
