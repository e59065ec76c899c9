"""Tours of the simulated museum, from Python and from the shell."""

import json
from xml.etree import ElementTree

import pytest

from enfilade_cypher.errors import EnfiladeError


def themed(guide, tour, theme):
    museum = guide.museum
    return sum(
        museum.has_theme[museum.works.index[stop.id], museum.themes.find(theme)] > 0 for stop in tour.stops
    )


def test_a_tour_fills_its_time_and_is_the_same_when_asked_again(sample_guide):
    keys = {"minutes": 45, "start": "entrance", "end": "entrance", "step_free": True}
    tour = sample_guide.tour(**keys)
    assert 44 < tour.minutes <= 45
    assert (tour.path[0], tour.path[-1], tour.step_free, tour.estimated) == (
        "entrance",
        "entrance",
        True,
        False,
    )
    assert sample_guide.tour_many([keys, {}]) == [tour, sample_guide.tour(stops=8)]
    with pytest.raises(EnfiladeError, match="Query 2: Unknown position 'entrnce'"):
        sample_guide.tour_many([{}, {"start": "entrnce"}])


def test_each_member_of_a_group_gets_stops_of_their_own(sample_guide):
    plain, shared = (
        sample_guide.tour(group=group, stops=20)
        for group in ([], [{"themes": ["Warfare"]}, {"themes": ["Writing"]}])
    )
    for theme in ("Warfare", "Writing"):
        assert themed(sample_guide, shared, theme) > themed(sample_guide, plain, theme)
        assert any(theme in stop.reason for stop in shared.stops)


def test_a_method_supplies_the_preferences(sample_guide):
    walked = sample_guide.tour(themes=["Warfare"], method="museum-graph", stops=4)
    assert themed(sample_guide, walked, "Warfare") >= 3
    assert len(sample_guide.tour(method="usual-route", start="entrance", end="room-4a", stops=3).stops) == 3
    with pytest.raises(EnfiladeError, match="Give a start and an end"):
        sample_guide.tour(method="usual-route")


def test_the_command_prints_an_itinerary_and_draws_its_map(sample_guide, cli, tmp_path):
    tour = sample_guide.tour(stops=5, start="entrance")
    printed = cli("tour", "--stops", 5, "--start", "entrance", "--map", tmp_path / "tour.svg").stdout
    assert all(stop.title in printed for stop in tour.stops)
    assert tour.stops[4].title in ElementTree.parse(tmp_path / "tour.svg").find("{*}desc").text
    assert cli("tour", "--map", tmp_path / "tour.png").exit_code == 2


def test_the_command_answers_a_file_of_queries_line_by_line(sample_guide, cli):
    result = cli(
        "tour",
        "--queries",
        "-",
        "--start",
        "entrance",
        input='{"stops": 2}\n{"stops": 3, "start": "room-2a"}\n',
    )
    tours = [json.loads(line) for line in result.stdout.splitlines()]
    assert [(len(tour["stops"]), tour["path"][0]) for tour in tours] == [(2, "entrance"), (3, "room-2a")]


def test_a_closure_and_a_floors_picture_reach_the_next_tour(sample_guide, cypher):
    assert "room-2a" in sample_guide.tour(start="room-1a", end="room-3a", minutes=3).path
    cypher("MATCH (p:Position {id: 'room-2a'}) SET p.open = false")
    picture = {
        "picture": b"abc",
        "picture_type": "image/png",
        "metres_per_pixel": 0.1,
        "picture_width": 500,
        "picture_height": 300,
    }
    cypher("MATCH (f:Floor {id: '0'}) SET f += $picture", picture=picture)
    sample_guide.refresh()
    tour = sample_guide.tour(start="room-1a", end="room-3a", minutes=10)
    assert "room-2a" not in tour.path
    assert 'href="data:image/png;base64,YWJj"' in sample_guide.tour_map(tour)
    assert 'href="/floors/0"' in sample_guide.floor_map("0", link="/floors/{}".format)
