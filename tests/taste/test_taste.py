import pickle
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from enfilade.query import Query, Request, View, resolve
from enfilade.tours import likeness
from enfilade.tours.blending import PRIOR
from enfilade.tours.coverage import choose
from enfilade.tours.taste import fit
from enfilade.tours.telling import reasons
from tests.support.museums import make_museum


def said(museum, themes=(), **ratings):
    return resolve(museum, Request(views=[View(*pair) for pair in ratings.items()], themes=list(themes)))


def expected(taste, **keys):
    return dict(zip(taste.museum.works.ids, taste.scores([said(taste.museum, **keys)])[0], strict=True))


def reason(taste, id, **keys):
    return reasons(taste, said(taste.museum, **keys), [taste.museum.works.index[id]])[0][0]


def kinds_toured(taste, stops, **keys):
    tour = choose(taste.similarity, taste.scores([said(taste.museum, **keys)])[0], stops)
    return Counter(taste.museum.works.ids[work].rstrip("0123456789") for work in tour)


@pytest.fixture(scope="module")
def first_day(gallery):
    return fit(gallery())


@pytest.mark.parametrize("size", [8, 30, 400])
def test_a_lover_of_landscapes_who_likes_portraits_gets_both_and_nothing_like_what_they_hate(gallery, size):
    taste = fit(gallery(size))
    assert set(kinds_toured(taste, 2, landscape0=5, portrait0=4, battle0=1)) == {"landscape", "portrait"}
    assert "battle" not in kinds_toured(taste, 8, landscape0=5, portrait0=4, battle0=1)


def test_on_a_first_day_a_stranger_is_shown_one_of_each_kind(first_day):
    assert list(expected(first_day).values()) == pytest.approx([PRIOR] * 32)
    assert list(kinds_toured(first_day, 4).values()) == [1, 1, 1, 1]


def test_an_unrated_view_is_weaker_evidence_than_love_and_never_negative(first_day):
    viewed, loved = expected(first_day, still0=None), expected(first_day, still0=5)
    assert PRIOR < viewed["battle1"] < viewed["still1"] < loved["still1"] < loved["still0"] == 2
    assert expected(first_day, still0=5, still2=None)["still1"] > loved["still1"]


def test_a_theme_raises_its_works_until_ratings_say_otherwise(first_day):
    chosen = expected(first_day, themes=["battle"])
    assert (chosen["battle1"], chosen["still1"]) == pytest.approx((1.6, 0.14))
    assert expected(first_day, themes=["battle"], battle0=1, battle2=1)["battle1"] < -1


def test_a_chosen_theme_fills_more_of_the_tour_than_any_other(first_day):
    assert kinds_toured(first_day, 6, themes=["still"])["still"] >= 3


def test_a_dislike_counts_where_past_visitors_rated_only_what_they_chose_and_liked(gallery):
    random, ids = np.random.default_rng(0), gallery(20).works.ids
    views = [(f"v{n}", id, random.integers(4, 6)) for n in range(200) for id in random.choice(ids, 6)]
    assert "battle" not in kinds_toured(fit(gallery(20, views)), 6, battle0=1, battle1=1, still0=5)


def test_a_rating_removes_all_doubt_about_its_work_and_some_about_those_like_it(first_day):
    spread = first_day.belief(said(first_day.museum, still0=3)).spread
    rated, alike, other = (spread[first_day.museum.works.index[id]] for id in ("still0", "still1", "battle1"))
    assert rated == 0 and alike < 0.8 and other > 0.99


def test_exploring_favours_what_is_least_known_and_keeps_what_was_said(first_day):
    query, index = said(first_day.museum, still0=5), first_day.museum.works.index
    bonus = first_day.optimistic(query) - first_day.scores([query])[0]
    assert bonus[index["still1"]] < bonus[index["still0"]] == 0 < bonus[index["battle1"]]
    assert bonus.sum() == pytest.approx(0, abs=1e-6)


def test_the_blend_learns_which_property_people_go_by(gallery, simulated_ratings):
    views = simulated_ratings(lambda kind, number: number % 4)
    taste = fit(gallery(views=views, artist=lambda kind, number: f"Painter {number % 4}"))
    weights = taste.likeness.weights
    assert weights["property:artist"] > 0.3 and weights["themes"] + weights["text"] < 0.05
    assert reason(taste, "battle0", still0=5).text in (
        "Also by Painter 0",
        "Enjoyed by visitors who liked “Nostill0”, which you rated 5",
    )


def test_ratings_relate_works_that_the_catalogue_does_not(gallery, simulated_ratings):
    taste = fit(gallery(views=simulated_ratings(lambda kind, number: number % 4)))
    scores, index = expected(taste, still0=5), taste.museum.works.index
    assert scores["battle0"] > 1 > 0.6 > scores["still1"]
    row = taste.similarity.toarray()[index["still0"]]
    assert row[index["battle0"]] > 0.5 > 0.1 > row[index["still1"]]
    assert reason(taste, "battle0", still0=5).kind == "ratings"


def test_past_ratings_set_the_prior_and_unrated_views_raise_it_a_little(gallery):
    views = [(f"v{n}", *view) for n in range(20) for view in (("still0", 5), ("still1", 1), ("still2",))]
    scores = expected(fit(gallery(views=views)))
    assert scores["still1"] < -1 and pytest.approx(scores["still3"]) == PRIOR
    assert PRIOR < scores["still2"] < 1 < scores["still0"]


def test_reasons_name_what_the_visitor_said(first_day):
    assert reason(first_day, "still1", still0=5).text.endswith("“Nostill0”, which you rated 5")
    assert reason(first_day, "still0", still0=4).text == "You rated it 4"
    assert reason(first_day, "still1", themes=["still"]).text == "For your interest in still"
    assert reason(first_day, "still1", still0=1).text == "An introduction to the theme still"


@pytest.mark.parametrize(
    ("name", "text"), [("donor", "Like “w0”, which you rated 5"), ("artist", "Also by Smith")]
)
def test_a_reason_quotes_a_property_only_if_it_is_public(name, text):
    taste = fit(make_museum([{"id": f"w{n}", name: "Smith" if n < 3 else "Jones"} for n in range(6)]))
    found = reason(taste, "w1", w0=5)
    assert found.text == text
    assert ("Smith" in repr(found)) == (name in repr(found)) == (name == "artist")


@given(
    st.integers(1, 7),
    st.lists(
        st.tuples(st.sampled_from("abcde"), st.integers(0, 6), st.none() | st.integers(1, 5)), max_size=25
    ),
    st.dictionaries(st.integers(0, 6), st.none() | st.integers(1, 5)),
)
def test_any_museum_gives_a_valid_belief(size, views, history):
    works = [{"id": f"w{n}", "themes": [f"t{n % 2}"], "artist": f"a{n % 3}"} for n in range(size)]
    taste = fit(make_museum(works, [(visitor, f"w{work % size}", rating) for visitor, work, rating in views]))
    history = {work % size: rating for work, rating in history.items()}
    query = Query(list(history), list(history.values()))
    belief, similarity = taste.belief(query), taste.similarity.toarray()
    assert np.abs(belief.mean).max() <= 2 and (belief.spread <= taste.spread + 1e-6).all()
    assert all(belief.mean[work] == rating - 3 for work, rating in history.items() if rating)
    assert similarity.min() >= 0 and similarity.max() == 1 and (similarity.diagonal() == 1).all()
    assert np.linalg.eigvalsh(taste.likeness.rows(np.arange(size))).min() > 0.09
    assert all(reasons(taste, query, range(size)))


def test_a_large_collection_gets_the_same_answers_without_a_table(gallery, first_day, monkeypatch):
    tabled = expected(first_day, still0=5, battle1=2, portrait3=None)
    monkeypatch.setattr(likeness, "LANDMARKS", 4)
    large = pickle.loads(pickle.dumps(fit(gallery())))
    assert expected(large, still0=5, battle1=2, portrait3=None) == pytest.approx(tabled)
    assert "_table" not in vars(large.likeness)


def test_every_rating_of_a_very_long_visit_is_kept(gallery):
    ratings = [1.0 + work // 100 for work in range(400)]
    scores = fit(gallery(100)).scores([Query(list(range(400)), ratings)])[0]
    assert scores.tolist() == [rating - 3 for rating in ratings]


def test_one_live_rating_does_not_make_a_museum_of_likes_sure_of_everyones_taste():
    works = [{"id": f"w{n}"} for n in range(10)]
    likes = [(f"v{person}", f"w{(person + n) % 10}", 5) for person in range(100) for n in range(3)]
    before, after = (fit(make_museum(works, likes + more)) for more in ([], [("live", "w0", 4)]))
    assert after.spread == pytest.approx(before.spread)
