import pytest

from enfilade.evaluation import route
from enfilade.tours import usual
from enfilade_cypher.errors import EnfiladeError
from tests.support.museums import make_museum


def town(visits):
    works = [{"id": id, "position": id} for id in "abcdefgh"]
    positions = [{"id": id, "x": 10 * n, "y": 0} for n, id in enumerate("abcdefgh")]
    views = [(f"v{who}", id, None, when) for who, visit in enumerate(visits) for when, id in enumerate(visit)]
    return make_museum(works, views, positions=positions)


def test_the_usual_route_depends_on_both_ends_and_beats_popularity():
    museum = town(["agb", "aec", "dfh", "dfh"] * 10)
    model = usual.fit(museum)
    assert [model.chances(0, end, 1).argmax() for end in (1, 2)] == [6, 4]
    assert model.chances(0, 1, 3).sum() == pytest.approx(3)
    study = route.run(museum)
    found = {row["method"]: row["f1_without_ends"] for row in study.results}
    assert found["usual-route"] == 1
    assert found["popularity"] < 0.5
    assert "Stops found" in study.page("Town", "route")


def test_no_fold_learns_from_the_parties_that_it_tests(monkeypatch):
    plans, tested = route._plans, []

    def watched(museum, paths, visits):
        assert not set(visits) & set(museum.views.visitor.tolist())
        tested.extend(visits)
        return plans(museum, paths, visits)

    monkeypatch.setattr(route, "_plans", watched)
    route.run(town(["agb", "aec"] * 6))
    assert sorted(tested) == list(range(12))


def test_with_no_visits_the_usual_route_is_on_the_way_and_nothing_can_be_judged():
    assert usual.fit(town([])).chances(2, 4, 1).argmax() == 3
    with pytest.raises(EnfiladeError, match="at least 10 parties"):
        route.run(town([]))


@pytest.mark.parametrize(
    ("city", "f1", "pairs_f1"), [("Edin", 0.701, 0.444), ("Melb", 0.639, 0.351), ("Toro", 0.754, 0.518)]
)
def test_flickr_routes_are_above_the_best_published(guide_to, datasets, city, f1, pairs_f1):
    from enfilade_loader.datasets import convert

    museum = guide_to(city, lambda: convert("flickr", datasets / "flickr", city)).museum
    (row,) = (row for row in route.run(museum).results if row["method"] == "usual-route")
    assert row["f1"] > f1
    assert row["pairs_f1"] > pairs_f1
