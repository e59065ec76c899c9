"""What every method in the registry must do."""

import pickle
from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from enfilade.guide.answers import answers
from enfilade.methods import METHODS, method
from enfilade.query import Query, Request, View, resolve
from tests.support.museums import make_museum

WINGS = {"a": "ship anchor harbour sail", "b": "tomb urn burial shroud", "c": "sword shield helmet spear"}
MODES = ("general", "exhibit", "next")

pytestmark = pytest.mark.parametrize("name", METHODS)


@cache
def planted():
    """Three far-apart wings of six works. Visitors walk through one that they love, and dislike the others."""
    random, works, views, similar = np.random.default_rng(0), [], [], []
    for wing, text in WINGS.items():
        for n in range(6):
            place = {"position": f"{wing}-{n // 2}", "exhibit": f"e{n % 2}", "themes": [wing]}
            works.append({"id": f"{wing}{n}", "title": f"Work {wing}{n}", "text": text, **place})
            similar += [(f"{wing}{n}", f"{wing}{other}") for other in range(6) if other != n]
    for number, wing in enumerate("abc" * 30 + "c" * 30):
        loved = [(f"{wing}{n}", random.choice([4, 5, 5])) for n in np.sort(random.permutation(6)[:5])]
        disliked = [(f"{other}{random.integers(6)}", 1) for other in WINGS if other != wing]
        views += [(f"visitor-{number}", *view, 60 * stop) for stop, view in enumerate(loved)]
        views += [(f"visitor-{number}", *view) for view in disliked]
    return make_museum(
        works,
        views,
        positions=[
            {"id": f"{w}-{n}", "x": 100 * "abc".index(w) + 5 * n, "y": 0} for w in WINGS for n in range(3)
        ],
        similar_to=similar,
        nearby=[(f"{w}-{n}", f"{w}-{other}") for w in WINGS for n in range(3) for other in {0, 1, 2} - {n}],
    )


@cache
def fitted(name, mode):
    return method(name).fit(planted(), mode)


def request(wing, mode, **keys):
    disliked = [View(f"{other}5", 1) for other in WINGS if other != wing]
    views = [*disliked, View(f"{wing}0", 5), View(f"{wing}1", 5), View(f"{wing}2", 5)]
    return Request(views=views, mode=mode, exhibit="e1" if mode == "exhibit" else None, **keys)


def varied_queries(mode):
    exhibit = 1 if mode == "exhibit" else None
    return [
        *(resolve(planted(), request(wing, mode)) for wing in WINGS),
        Query(mode=mode, exhibit=exhibit),
        Query([7, 3], [None, None], mode=mode, exhibit=exhibit),
        Query([4], [1.0], mode=mode, exhibit=exhibit),
        Query(themes=[1], at=2, mode=mode, exhibit=exhibit),
        resolve(planted(), Request(visitor="visitor-4", mode=mode, exhibit="e1")),
    ]


@pytest.mark.parametrize("mode", MODES)
def test_finds_the_planted_answer(name, mode):
    if name == "random":
        queries = [
            Query([a, b], [r, None], mode=mode) for a in range(18) for b in range(a) for r in range(1, 6)
        ]
        firsts = np.bincount(fitted(name, mode).scores(queries).argmax(axis=1), minlength=18)
        expected = len(queries) / 18
        assert ((firsts - expected) ** 2 / expected).sum() < 40.8  # chi-squared, 17 degrees, p = .001
        return
    for wing in WINGS:
        asked = request(wing, mode, top=2)
        (answer,) = answers(planted(), name, fitted(name, mode), [asked], [resolve(planted(), asked)])
        assert answer.fallback is None
        # Proximity cannot tell a liked place from a disliked one, except by the order of the visit.
        if name == "proximity" and mode != "next":
            asked = Request(views=[f"{wing}0"], top=2)
            (answer,) = answers(planted(), name, fitted(name, mode), [asked], [resolve(planted(), asked)])
        assert {item.id[0] for item in answer.items} == {"c" if name == "popularity" else wing}


@pytest.mark.parametrize("mode", MODES)
def test_a_batch_scores_as_its_queries_do_alone_in_a_new_array(name, mode):
    scorer, queries = fitted(name, mode), varied_queries(mode)
    together = scorer.scores(queries)
    assert together.shape == (len(queries), 18)
    assert (together < np.inf).all()  # which NaN is not
    expected = together.copy()
    together[:] = 0
    alone = np.vstack([scorer.scores([query]) for query in queries])
    np.testing.assert_allclose(alone, expected, rtol=1e-5, atol=1e-6)


def test_refitting_pickling_and_preparing_change_no_score(name):
    queries = varied_queries("general")
    expected = fitted(name, "general").scores(queries)
    again = pickle.loads(pickle.dumps(method(name).fit(planted(), "general")))
    np.testing.assert_array_equal(again.scores(queries), expected)
    again.prepare()
    np.testing.assert_allclose(again.scores(queries), expected, rtol=1e-5, atol=1e-6)


def test_fitting_and_scoring_leave_the_museum_as_it_was(name):
    museum = replace(planted())
    before = pickle.dumps((museum.views, museum.ratings.data, museum.ratings.indices, museum.similar_to.data))
    method(name).fit(museum, "next").scores(varied_queries("next"))
    assert (
        pickle.dumps((museum.views, museum.ratings.data, museum.ratings.indices, museum.similar_to.data))
        == before
    )


def test_every_item_has_a_reason_that_names_no_visitor(name):
    asked = request("a", "general", top=18, explain=True)
    (answer,) = answers(planted(), name, fitted(name, "general"), [asked], [resolve(planted(), asked)])
    assert len(answer.items) == 13
    assert all(item.reason for item in answer.items)
    assert "visitor-" not in repr(answer.items)


@pytest.mark.parametrize("mode", ["general", "next"])
@pytest.mark.parametrize("views", [[], [("v", "p")], [("v", "p", 5, 0), ("v", "q", 1, 1), ("w", "q", 4)]])
@pytest.mark.filterwarnings("error")
def test_answers_in_a_museum_with_no_text_no_positions_and_few_or_no_views(name, mode, views):
    museum = make_museum([{"id": id} for id in "pqr"], views)
    asked = [Request(views=seen, mode=mode, explain=True) for seen in ([], ["p"], ["p", "q", "r"])]
    found = answers(
        museum, name, method(name).fit(museum, mode), asked, [resolve(museum, one) for one in asked]
    )
    assert [sorted(item.id for item in answer.items) for answer in found] == [["p", "q", "r"], ["q", "r"], []]
    assert all(np.isfinite(item.score) for answer in found for item in answer.items)


def test_every_setting_in_the_grid_can_be_fitted_and_none_gives_nan(name):
    for setting, values in getattr(method(name), "GRID", {}).items():
        for value in values:
            scorer = method(name).fit(planted(), "next", **{setting: value})
            assert (scorer.scores(varied_queries("next")) < np.inf).all()
