import numpy as np
import pytest

from enfilade.tours import viewing
from enfilade.tours.outing import fixed_tours
from enfilade_cypher.errors import EnfiladeError
from tests.routes.planning import house, ids, tour_of, walkway
from tests.support.museums import make_museum


def closing(kind, *targets):
    return house(corrections=[{"kind": kind, "targets": list(targets)}])


def test_a_tour_reports_each_leg_and_arrival():
    tour = tour_of(house(), [2, 0, 1, 0], stops=2, start="door", end="east")
    assert [(stop.id, stop.arrival, stop.viewing) for stop in tour.stops] in (
        [("h", 0.25, 1), ("a", 1.5, 1)],
        [("a", 0.5, 1), ("h", 1.75, 1)],
    )
    assert (tour.path, tour.metres, tour.minutes, tour.quality) == (
        ["door", "hall", "attic", "hall", "east"],
        60,
        3.25,
        3,
    )
    assert not tour.step_free


def test_a_step_free_tour_takes_the_lift_and_says_so():
    tour = tour_of(house(), include=["a"], stops=1, start="door", step_free=True)
    (leg,) = tour.legs
    assert (tour.path, tour.step_free, leg.by) == (["door", "hall", "east", "attic"], True, ["lift"])
    assert [(line.floor, line.points) for line in leg.lines] == [
        ("0", [(0, 0), (12, 0), (36, 0)]),
        ("1", [(12, 0)]),
    ]
    assert leg.directions.startswith("Take the lift to Floor 1")


def test_a_step_free_floor_vouches_for_its_own_walkways_but_not_for_a_change_of_floor():
    unsaid = [{key: value for key, value in row.items() if key != "step_free"} for row in house().walkways]
    museum = house(walkways=unsaid, floors=[{"id": id, "step_free": True} for id in "01"])
    assert ids(tour_of(museum, start="door", step_free=True)) == ["h", "e"]


def test_a_step_free_tour_with_no_start_does_not_begin_at_the_top_of_the_stairs():
    works = [{"id": "low", "position": "entrance"}, {"id": "up", "position": "loft"}]
    museum = make_museum(
        works, walkways=[walkway("entrance", "loft", 9, False)], floors=[{"id": "", "step_free": True}]
    )
    tour = tour_of(museum, [1, 2], stops=1, step_free=True)
    assert (ids(tour), tour.notes) == (
        ["low"],
        ["Out of reach: 1 of 2 works. No open step-free way is known."],
    )


def test_a_floor_that_the_lift_only_passes_is_not_part_of_the_directions():
    positions = [{"id": str(floor), "floor": floor} for floor in range(3)]
    lift = [walkway(*pair, 5, kind="lift") for pair in ("01", "12")]
    (leg,) = tour_of(
        make_museum([{"id": "w", "position": "2"}], positions=positions, walkways=lift), start="0"
    ).legs
    assert (leg.path, [line.floor for line in leg.lines], leg.by) == (["0", "1", "2"], ["0", "2"], ["lift"])


def test_a_ticket_opens_its_area():
    assert "v" not in ids(tour_of(house()))
    assert "v" in ids(tour_of(house(), tickets=["treasures"]))


def test_a_closed_position_is_not_even_passed_through():
    tour = tour_of(closing("close", "hall"), start="attic")
    assert (ids(tour), tour.path) == (["a", "e"], ["attic", "east"])


@pytest.mark.parametrize(
    ("museum", "keys", "message"),
    [
        (house(), {"minutes": 1, "start": "door"}, r"one stop, takes 1\.2 minutes.*Allow 2 minutes"),
        (
            house(),
            {"minutes": 2, "start": "door", "include": ["a", "e"]},
            "works to include takes 3.2.*Allow 4",
        ),
        (house(), {"include": ["v"]}, "needs the ticket 'treasures'"),
        (house(), {"include": ["a", "e"], "stops": 1}, "need 2 stops"),
        (house(), {"include": ["a"], "exclude": ["a"]}, "both included and excluded"),
        (house(), {"tickets": ["treasure"]}, "Did you mean 'treasures'"),
        (house(), {"fixed": "Highlights"}, "Unknown fixed tour"),
        (house(), {"views": list("heva")}, "Nothing is left"),
        (house(), {"stops": 201}, "<= 200"),
        (house(), {"minutes": float("nan")}, "minutes"),
        (closing("close", "hall"), {"start": "hall"}, "“hall” is closed"),
        (closing("close", "hall"), {"start": "door", "end": "east"}, "Every way .* is closed"),
        (closing("hide", "a"), {"include": ["a"]}, "cannot be seen today"),
        (
            closing("close-walkway", "attic", "east"),
            {"start": "door", "end": "attic", "step_free": True},
            "without step-free",
        ),
        (house(walkways=[walkway("door", "hall", 5)]), {"start": "door", "end": "east"}, "add a walkway"),
        (house(walkways=[]), {"step_free": True}, "has not said which ways are step-free"),
    ],
)
def test_a_request_that_cannot_be_met_says_why_and_what_would_work(museum, keys, message):
    with pytest.raises(EnfiladeError, match=message):
        tour_of(museum, **keys)


def test_stops_done_and_time_spent_count():
    alike = np.eye(4)
    alike[1, 2] = alike[2, 1] = 0.9
    tour = tour_of(house(), [1, 2, 2, 0], alike, stops=2, done=["h"])
    assert (ids(tour), tour.path[0], tour.quality) == (["a"], "hall", pytest.approx(4.8))
    finished = tour_of(house(), minutes=10, spent=9.5, done=["h"], end="door")
    assert (finished.stops, finished.path) == ([], ["hall", "door"])


def test_stops_that_fit_the_time_are_all_made_though_fewer_would_score_more():
    assert len(tour_of(house(), [2, -1, -1, 0], stops=2, minutes=2.3).stops) == 2
    short = tour_of(house(), stops=3, minutes=2.3)
    assert "The time allows 2 of the 3 stops." in short.notes


def test_a_fixed_tour_keeps_its_order_and_says_what_it_leaves_out():
    museum = house(corrections=[{"kind": "tour", "name": "Ours", "targets": ["e", "v", "a", "h"]}])
    tour = tour_of(museum, fixed="Ours", start="door", views=["a"])
    assert (ids(tour), tour.notes) == (["e", "a", "h"], ["Left out, as closed or out of reach: v."])
    assert ids(tour_of(museum, fixed="Ours", start="door", minutes=3)) == ["a", "h"]


def test_a_fixed_tour_with_dates_is_offered_between_them_and_at_no_other_time():
    periods = {
        "over": {"until": "2001-01-01"},
        "begun": {"from": "2001-01-01"},
        "running": {"from": "2001-01-01", "until": "2901-01-01"},
        "to come": {"from": "2901-01-01"},
    }
    tours = [{"kind": "tour", "name": name, "targets": ["a"], **dates} for name, dates in periods.items()]
    assert list(fixed_tours(house(corrections=tours))) == ["begun", "running"]


@pytest.mark.parametrize("exclude", [[], ["stored"]])
def test_a_refusal_keeps_back_the_title_of_a_work_that_is_off_view(exclude):
    museum = make_museum([{"id": "shown"}, {"id": "stored", "title": "Unannounced loan", "on_view": False}])
    with pytest.raises(EnfiladeError, match="The work stored ") as refusal:
        tour_of(museum, include=["stored"], exclude=exclude)
    assert "Unannounced" not in str(refusal.value)


def test_a_featured_work_is_a_stop_and_says_who_chose_it():
    (stop,) = tour_of(closing("feature", "e"), [2, 0.1, 2, 0], stops=1).stops
    assert (stop.id, stop.featured, stop.reason) == ("e", True, "Chosen by the museum")


def test_an_answer_in_the_interview_does_not_bar_its_work_but_a_view_does():
    assert "a" in ids(tour_of(house(), answers=[{"presentation": "a", "rating": 5}]))
    assert "a" not in ids(tour_of(house(), views=[{"presentation": "a", "rating": 5}]))


@pytest.mark.parametrize(
    ("positions", "metres"),
    [
        ([{"x": 0, "y": 0}, {"x": 30, "y": 40}], 50),
        ([{"lat": 50, "lon": 3}, {"lat": 50.001, "lon": 3}], 111.2),
        ([{"room": "A", "floor": 0}, {"room": "B", "floor": 1}], 75),
        ([{}, {}], 25),
    ],
)
def test_without_walkways_distances_are_said_to_be_estimates(positions, metres):
    works = [{"id": id, "position": id} for id in "ab"]
    tour = tour_of(
        make_museum(works, positions=[row | {"id": id} for id, row in zip("ab", positions, strict=True)])
    )
    assert (tour.metres, tour.estimated, tour.step_free) == (pytest.approx(metres, abs=0.1), True, False)
    assert "estimates" in tour.notes[-1]


def test_a_catalogue_alone_gives_a_tour():
    tour = tour_of(make_museum([{"id": id} for id in "abcd"]), minutes=6)
    assert (len(tour.stops), tour.path, tour.minutes, tour.estimated) == (3, [], 6, True)


def test_a_stop_takes_its_own_seconds_else_what_visits_show():
    works = [{"id": "given", "seconds": 30}, {"id": "long"}, {"id": "short"}, {"id": "unseen"}]
    views = [
        (f"v{n}", id, None, None, seconds) for n in range(99) for id, seconds in (("long", 400), ("short", 4))
    ]
    assert viewing.fit(make_museum(works, views)).minutes * 60 == pytest.approx([30, 391, 32, 50])
    assert viewing.fit(make_museum(works)).minutes.tolist() == [0.5, 2, 2, 2]


def test_a_large_museum_is_searched_near_the_start_as_well_as_among_its_best_works():
    works = [{"id": f"w{n:04}", "position": "near" if n < 30 else "far", "seconds": 60} for n in range(4000)]
    museum = make_museum(works, walkways=[walkway("near", "far", 48 * 9)])
    tour = tour_of(museum, np.where(np.arange(4000) < 30, 1, 1.5), minutes=20, start="near")
    assert tour.quality == 20
