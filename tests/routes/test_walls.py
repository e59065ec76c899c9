import math

import numpy as np
import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st

from enfilade.tours import paths
from enfilade_cypher.errors import EnfiladeError
from tests.routes.planning import ids, tour_of, walkway
from tests.support.museums import make_museum


def wall(*points, floor="0"):
    return {"floor": floor, "xs": [x for x, _ in points], "ys": [y for _, y in points]}


def box(width, height, floor="0"):
    return wall((0, 0), (width, 0), (width, height), (0, height), (0, 0), floor=floor)


def gallery(points, walls, closed=(), **more):
    positions = [
        {"id": id, "x": x, "y": y, "floor": floor[0] if floor else 0, "open": id not in closed}
        for id, (x, y, *floor) in points.items()
    ]
    return make_museum(
        [{"id": id, "position": id} for id in points], positions=positions, walls=walls, **more
    )


def assert_keeps_off_walls(museum, tour):
    for line in (line for leg in tour.legs for line in leg.lines if len(line.points) > 1):
        walls = [list(zip(w["xs"], w["ys"], strict=True)) for w in museum.walls if w["floor"] == line.floor]
        assert shapely.MultiLineString(walls).distance(shapely.LineString(line.points)) > 0.25


def test_a_path_goes_round_by_the_door():
    museum = gallery({"a": (5, 2), "b": (15, 2)}, [box(20, 10), wall((10, 0), (10, 8))])
    tour = tour_of(museum, start="a")
    assert tour.metres == pytest.approx(2 * math.hypot(4.7, 6.3) + 0.6)
    assert (tour.path, tour.estimated) == (["a", "b"], False)


def test_a_work_on_an_outer_wall_is_seen_from_indoors_though_the_front_door_is_open():
    outline = wall((12, 10), (20, 10), (20, 0), (0, 0), (0, 10), (10, 10))
    tour = tour_of(gallery({"a": (5, 0), "b": (20, 5)}, [outline]), start="a")
    assert tour.legs[-1].lines[0].points == [(5, 0.8), (19.2, 5)]


def test_a_sealed_room_is_never_visited():
    museum = gallery({"a": (2, 2), "b": (8, 2), "c": (15, 5)}, [box(20, 10), wall((10, 0), (10, 10))])
    assert sorted(ids(tour_of(museum))) == ["a", "b"]
    with pytest.raises(EnfiladeError, match="has no way"):
        tour_of(museum, start="a", include=["c"])


def test_a_closed_room_is_not_crossed():
    dividers = [wall((x, y), (x, y + 4)) for x in (10, 20) for y in (0, 6)]
    rooms = {"a": (5, 5), "b": (15, 2), "c": (25, 5)}
    assert tour_of(gallery(rooms, [box(30, 10), *dividers]), stops=1, start="a", include=["c"]).metres == 20
    with pytest.raises(EnfiladeError, match="is closed"):
        tour_of(gallery(rooms, [box(30, 10), *dividers], closed="b"), start="a", include=["c"])


def test_a_change_of_floor_is_an_estimate_until_a_walkway_says_where_the_stairs_are():
    points, walls = (
        {"a": (2, 5), "b": (18, 5), "c": (18, 5, 1), "d": (2, 5, 1)},
        [box(20, 10), box(20, 10, "1")],
    )
    keys = {"start": "a", "include": ["d"], "stops": 1}
    guessed = tour_of(gallery(points, walls), **keys)
    known = tour_of(gallery(points, walls, walkways=[walkway("b", "c", 9, False, kind="stairs")]), **keys)
    assert (guessed.metres, guessed.estimated) == (50, True)
    assert (known.metres, known.estimated, known.path) == (41, False, list("abcd"))


@given(st.integers(0, 10**6))
def test_no_path_crosses_a_wall_and_its_metres_are_those_of_its_line(seed):
    random = np.random.default_rng(seed)
    ends = random.uniform(1, 19, (6, 2, 2))
    points = [*random.uniform(1, 19, (5, 2)), *ends[:3].mean(axis=1)]
    museum = gallery(
        {f"p{n}": point.tolist() for n, point in enumerate(points)}, [box(20, 20), *(wall(*e) for e in ends)]
    )
    tour = tour_of(museum)
    assert_keeps_off_walls(museum, tour)
    drawn = [point for leg in tour.legs for point in leg.lines[0].points]
    assert tour.metres == pytest.approx(np.hypot(*np.diff(drawn, axis=0).T).sum(), abs=0.02)


def test_paths_are_derived_once_for_each_building(tmp_path, monkeypatch):
    points, surveyed, survey = {"a": (5, 2), "b": (15, 2)}, [], paths.survey
    monkeypatch.setattr(paths, "survey", lambda museum: surveyed.append(museum) or survey(museum))
    for more in ({}, {"views": [("v", "a")]}):
        museum = gallery(points, [box(20, 10)], **more)
        assert tour_of(museum, paths=paths.kept_paths(museum, tmp_path / "building")).metres == 10
    assert len(surveyed) == 1
    divided = gallery(points, [box(20, 10), wall((10, 0), (10, 8))])
    assert tour_of(divided, paths=paths.kept_paths(divided, tmp_path / "building")).metres > 16


def test_every_work_in_nancy_can_be_reached_without_crossing_a_wall(guide_to, datasets):
    from enfilade_loader.datasets import convert

    guide = guide_to("bird", lambda: convert("bird", datasets / "bird"))
    halves = guide.museum.works.ids[:180], guide.museum.works.ids[180:]
    for works in halves:
        assert_keeps_off_walls(guide.museum, guide.tour(include=works, start="W0_127"))
    tour = guide.tour(minutes=60)
    assert 59 < tour.minutes <= 60
    assert tour.notes == [
        "Changes of floor are estimates: the plan does not say where the stairs and lifts are."
    ]
