"""Each method against its definition, worked by hand or in the plainest code."""

from dataclasses import replace
from math import inf, sqrt
from statistics import mean

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array

from enfilade.methods import als, content, ease, method, rp3beta
from enfilade.methods.metres import ruler
from enfilade.query import Query, Request, View, resolve
from tests.support.museums import make_museum


def rated(ratings, works="abcdef"):
    views = [(visitor, work, rating) for visitor, own in ratings.items() for work, rating in own.items()]
    return make_museum([{"id": id} for id in works], views)


def scores(name, museum, views=(), mode="general", at=None, visitor=None, **settings):
    views = [View(*view) for view in views.items()] if isinstance(views, dict) else list(views)
    query = resolve(museum, Request(views=views, mode=mode, at=at, visitor=visitor))
    return dict(
        zip(museum.works.ids, method(name).fit(museum, mode, **settings).scores([query])[0], strict=True)
    )


# Less each visitor's mean: ann 2, -2, 0; bob 1, 0, -1; cat -2, 2, -1, 1; dan 1, -2, 1.
RATINGS = {
    "ann": {"a": 5, "b": 1, "c": 3},
    "bob": {"a": 5, "b": 4, "c": 3},
    "cat": {"a": 1, "b": 5, "c": 2, "d": 4},
    "dan": {"a": 4, "e": 1, "c": 4},
}


def test_user_knn_equals_a_hand_calculation():
    # The query is 1, -1 about its mean of 3. Ann correlates 1, Bob 1 / sqrt(2), Cat -1, and Dan shares one work.
    museum, own, bob = rated(RATINGS), {"a": 4, "b": 2}, 1 / sqrt(2)
    found = scores("user-knn", museum, own)
    assert found["c"] == pytest.approx(3 + (1 * 0 + bob * -1) / (1 + bob))
    assert found["d"] == found["e"] == -inf
    assert scores("user-knn", museum, own, neighbours=1)["c"] == 3
    assert scores("user-knn", museum, own, similarity=0.8)["c"] == 3
    assert scores("user-knn", museum, own, common=1)["e"] == 3 - 2


def test_item_knn_equals_a_hand_calculation():
    # c and a: (0 - 1 + 2 + 1) / sqrt(3 * 10). c and b: negative. c and e: negative. c and d: negative.
    # d and b: 1, on Cat's word alone. The works' means are a 3.75, b 10 / 3, c 3 and d 4.
    museum, own = rated(RATINGS), {"a": 5, "b": 2}
    assert scores("item-knn", museum, own)["c"] == pytest.approx(3 + (5 - 3.75))
    assert scores("item-knn", museum, own, similarity=2 / sqrt(30) - 0.01)["c"] > -inf
    assert scores("item-knn", museum, own, similarity=2 / sqrt(30) + 0.01)["c"] == -inf
    assert scores("item-knn", museum, own)["d"] == -inf
    assert scores("item-knn", museum, own, common=1)["d"] == pytest.approx(4 + (2 - 10 / 3))


def test_a_stored_visitor_is_not_their_own_neighbour():
    museum = rated({"ann": {"a": 5, "b": 1, "c": 4}})
    scorer = method("user-knn").fit(museum, "general")
    stranger, herself = scorer.scores([Query([0, 1], [5, 1]), Query([0, 1], [5, 1], visitor=0)])
    assert stranger[2] > 3
    assert (herself == -inf).all()


def correlation(pairs, common):
    below = sqrt(sum(x * x for x, _ in pairs) * sum(y * y for _, y in pairs))
    return round(sum(x * y for x, y in pairs) / below, 9) if below > 1e-9 and len(pairs) >= common else 0


def predicted(base, candidates, most):
    """From (similarity, deviation) pairs in the order of their ids."""
    nearest = sorted((pair for pair in candidates if pair[0] > 0), key=lambda pair: -pair[0])[:most]
    return base + sum(s * d for s, d in nearest) / sum(s for s, _ in nearest) if nearest else -inf


visits = st.dictionaries(st.sampled_from("abcdef"), st.integers(1, 5), min_size=2)


@given(st.lists(visits, min_size=5, max_size=9), visits, st.integers(1, 3), st.integers(1, 2))
def test_both_knn_methods_equal_the_papers_equations_written_as_loops(stored, own, most, common):
    museum = rated({f"v{number}": visit for number, visit in enumerate(stored)})
    *others, mine = [{w: r - mean(visit.values()) for w, r in visit.items()} for visit in [*stored, own]]
    by_users, by_items = (
        scores(name, museum, own, neighbours=most, common=common) for name in ("user-knn", "item-knn")
    )
    average = {w: mean([visit[w] for visit in stored if w in visit] or [0]) for w in "abcdef"}
    for work in set("abcdef") - set(own):
        users = [
            (correlation([(mine[w], o[w]) for w in mine if w in o], common), o[work])
            for o in others
            if work in o
        ]
        items = [
            (
                correlation([(o[work], o[w]) for o in others if work in o and w in o], common),
                own[w] - average[w],
            )
            for w in sorted(own)
        ]
        assert by_users[work] == pytest.approx(predicted(mean(own.values()), users, most))
        assert by_items[work] == pytest.approx(predicted(average[work], items, most))


def texts(views=()):
    words = {"a": "ships", "b": "urn", "c": "sword", "d": "the ship", "e": "urns", "f": "sword"}
    return make_museum([{"id": id, "text": text} for id, text in words.items()], views)


def test_content_is_the_cosine_with_the_liked_works_weighted_by_rating():
    found = scores("content", texts(), {"a": 4, "b": 3, "c": 2})
    assert [found[id] for id in "def"] == pytest.approx([4 / 5, 3 / 5, -inf])
    found = scores("content", texts(), {"a": 4, "b": 4}, "next", recency=0.75)
    assert [found[id] for id in "de"] == pytest.approx([3 / 5, 4 / 5])


def test_term_vectors_are_made_once_for_a_catalogue_and_again_for_another_language():
    museum = texts([("v", "a")])
    vectors = content.term_vectors(museum)
    assert content.term_vectors(museum.with_views(np.array([False]))) is vectors
    assert content.term_vectors(replace(museum, settings={"language": "french"}))[0].shape != vectors[0].shape


def test_hybrid_is_the_weighted_mean_of_its_rescaled_parts():
    museum = texts([(v, work, rating) for v, own in RATINGS.items() for work, rating in own.items()])
    # Content gives d .78 and e .62, which become 1 and 0. Item kNN gives c 4.25 and d 4.67: 0 and 1.
    found = scores("hybrid", museum, {"a": 5, "b": 4}, common=1)
    assert [found[id] for id in "cdef"] == pytest.approx([0, 0.3 + 0.7, 0, -inf])
    # With two ratings in common required, item kNN scores c alone.
    found = scores("hybrid", museum, {"a": 5, "b": 4})
    assert [found[id] for id in "cdef"] == pytest.approx([0.7, 0.3, 0, -inf])


@pytest.mark.parametrize("factors", [2, 30])
def test_a_step_of_als_is_a_ridge_regression_on_the_given_ratings(factors):
    random = np.random.default_rng(0)
    ratings = random.integers(1, 6, (40, 50)) * (random.random((40, 50)) < np.linspace(0, 1, 40)[:, None])
    known = random.normal(size=(50, factors))
    for row, found in zip(ratings, als.least_squares(csr_array(ratings), known, 2.0), strict=True):
        seen = known[row > 0]
        np.testing.assert_allclose(
            (seen.T @ seen + 2 * np.eye(factors)) @ found, seen.T @ row[row > 0], atol=1e-9
        )


def test_als_completes_a_table_of_rank_one():
    museum = rated({"u": {"a": 1, "b": 2, "c": 2.5}, "v": {"a": 2, "b": 4, "c": 5}})
    found = scores("als", museum, {"a": 1.5, "b": 3}, factors=1, regularisation=1e-6)
    assert [found["c"], found["d"]] == pytest.approx([3.75, -inf], abs=1e-3)


def random_views(visitors):
    viewed = np.random.default_rng(1).random((visitors, 6)) < 0.6
    viewed[0] = True
    return viewed * 1.0, rated(
        {f"v{n:02}": {"abcdef"[w]: 4 for w in np.flatnonzero(row)} for n, row in enumerate(viewed)}
    )


@pytest.mark.parametrize("visitors", [4, 30])
def test_ease_equals_its_closed_form_with_fewer_or_more_visitors_than_works(visitors):
    viewed, museum = random_views(visitors)
    inverse = np.linalg.inv(viewed.T @ viewed + 2 * np.eye(6))
    weights = np.eye(6) - inverse / inverse.diagonal()
    found = scores("ease", museum, {"a": 5, "c": 3, "d": 1}, regularisation=2)
    assert list(found.values()) == pytest.approx(weights[0] + weights[2])


def test_ease_leaves_out_the_least_viewed_works_past_its_limit(monkeypatch):
    monkeypatch.setattr(ease, "MOST", 2)
    museum = rated({"u": {"a": 4, "b": 4, "c": 4}, "v": {"b": 4, "c": 4}})
    assert [id for id, score in scores("ease", museum, ["b"]).items() if score > -inf] == ["b", "c"]


def test_rp3beta_is_a_discounted_walk_through_visitors_kept_to_its_neighbours(monkeypatch):
    monkeypatch.setattr(rp3beta, "CELLS", 12)
    viewed, museum = random_views(30)
    viewers = viewed.sum(axis=0)
    walk = (viewed / viewers).T ** 0.5 @ (viewed / np.maximum(viewed.sum(axis=1, keepdims=True), 1)) ** 0.5
    expected = (walk / viewers**0.6)[3]
    expected[3] = -inf
    expected[np.argsort(expected)[:3]] = -inf
    found = scores("rp3beta", museum, ["d"], alpha=0.5, beta=0.6, neighbours=3)
    assert list(found.values()) == pytest.approx(expected)


def test_sequential_rules_count_first_viewings_in_time_order_within_one_visit():
    visits = {"u": "abac", "v": "ac", "w": "da"}
    views = [
        (visitor, work, None, time) for visitor, works in visits.items() for time, work in enumerate(works)
    ]
    museum = make_museum([{"id": id} for id in "abcde"], [*views, ("v", "e")])
    found = scores("sequential-rules", museum, ["a"], "next", decay=1)
    assert list(found.values()) == pytest.approx([-inf, 1 / 2.5, 1.5 / 2.5, -inf, -inf])
    assert scores("sequential-rules", museum, ["b", "a"], "next", reach=1)["c"] == pytest.approx(
        0.5 + 0.1 * 1
    )


def building(**more):
    return make_museum(
        [
            {"id": "a", "position": "wall", "x": -3, "y": 0},
            {"id": "b", "position": "wall", "x": 4, "y": 0},
            {"id": "c", "position": "case"},
            {"id": "d", "position": "attic"},
            {"id": "e"},
        ],
        positions=[
            {"id": "wall", "x": 0, "y": 0, "floor": 0},
            {"id": "case", "x": 0, "y": 4, "floor": 0},
            {"id": "attic", "x": 0, "y": 0, "floor": 1},
        ],
        nearby=[("wall", "case"), ("attic", "wall")],
        **more,
    )


def test_nearest_measures_from_where_a_work_hangs_or_the_visitor_stands():
    assert list(scores("nearest", building(), ["d", "a", "e"]).values()) == [0, -7, -5, -53, -inf]
    assert scores("nearest", building(), ["a"], at="wall")["c"] == -5
    assert scores("nearest", building(), ["a"], at="attic")["c"] == -54
    assert set(scores("nearest", building()).values()) == {-inf}


def test_metres_keep_the_detour_of_a_walkway():
    museum = building(walkways=[{"from": "wall", "to": "case", "metres": 30}])
    assert ruler(museum).metres([0])[0, :3].tolist() == [0, 7, 5 + 30 - 4]


def test_proximity_offers_the_visited_positions_and_those_they_call_nearby():
    def offered(*question, **keys):
        return "".join(
            id for id, score in scores("proximity", building(), *question, **keys).items() if score > -inf
        )

    assert offered(["a"]) == "abc"
    assert offered(["d", "c"]) == "abcd"
    assert offered(["d", "c"], "next") == "c"
    assert offered(at="attic") == "abd"
    assert offered(["e"]) == ""


def test_random_changes_with_its_seed_and_with_the_query():
    museum = rated({})
    found = [
        scores("random", museum, views, seed=seed)["f"] for views in ([], ["a"], ["b"]) for seed in (0, 1)
    ]
    assert len(set(found)) == 6
