"""What the default method promises beyond the contract of every method. Hand-made visits are simulated."""

import pickle
import subprocess
import sys
from functools import cache

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from enfilade.evaluation.cases import like_cases, next_cases
from enfilade.evaluation.ranks import cross_validate
from enfilade.guide.answers import answers
from enfilade.methods import learned_walk, popularity
from enfilade.methods.learned_walk.batch import Batch
from enfilade.methods.learned_walk.blend import Blend, Examples, gradient, softmax
from enfilade.query import Query, Request, checked, resolve
from enfilade_cypher.errors import UnknownId
from tests.support.museums import make_museum

COUNT = 90
MODES = ("general", "next")


def gallery(views=(), changes=None):
    """A corridor of works two metres apart, six to a room. Every ninth is by the same artist."""
    works = [
        {
            "id": f"w{n:02}",
            "position": f"p{n:02}",
            "exhibit": f"e{n // 3}",
            "artist": f"Artist {n % 9}",
            "donor": f"Secret {n % 7}",
            "themes": [f"t{n % 5}"],
        }
        | (changes or {}).get(n, {})
        for n in range(COUNT)
    ]
    places = [{"id": f"p{n:02}", "x": 2 * n, "y": 0, "room": f"r{n // 6}"} for n in range(COUNT)]
    return make_museum(works, views, positions=places)


def walks(visitors=60, route=range(COUNT), day=0):
    """Everyone walks the route one way, and skips a fifth of it."""
    random = np.random.default_rng(day)
    return [
        (f"visitor-{day}-{v}", f"w{n:02}", None, day * 86400 + step)
        for v in range(visitors)
        for step, n in enumerate(route)
        if random.random() > 0.2
    ]


def admirers():
    """Everyone likes five works by one artist."""
    random = np.random.default_rng(0)
    return [
        (f"visitor-{v}", f"w{9 * n + v % 9:02}", 5, step)
        for v in range(120)
        for step, n in enumerate(random.permutation(10)[:5])
    ]


@cache
def fitted(visits, mode):
    return learned_walk.fit(gallery(visits() if visits else ()), mode)


def ask(scorer, **keys):
    request = checked(
        {"explain": True, "mode": "next" if scorer.signals.ordered else "general"} | keys, Request
    )
    return answers(scorer.museum, "", scorer, [request], [resolve(scorer.museum, request)])[0].items


def ids(scorer, **keys):
    return [item.id for item in ask(scorer, **keys)]


def test_learns_the_direction_of_the_walk_and_passes_through_seen_works():
    scorer = fitted(walks, "next")
    assert ids(scorer, views=["w40"], top=2) == ["w41", "w42"]
    assert ids(scorer, views=["w41", "w42", "w10", "w40"], top=1) == ["w43"]
    assert ids(scorer, top=1) == ["w00"]


def test_learns_which_property_matters():
    assert {int(id[1:]) % 9 for id in ids(fitted(admirers, "general"), views=["w04"], top=9)} == {4}


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("visits", [None, admirers])
def test_a_theme_or_a_position_alone_is_enough(visits, mode):
    scorer = fitted(visits, mode)
    assert {int(id[1:]) % 5 for id in ids(scorer, themes=["t3"])} == {3}
    if visits is None:
        assert set(ids(scorer, at="p51", top=3)) == {"w50", "w51", "w52"}
        assert [reason.kind for reason in ask(scorer, at="p51")[0].reasons] == ["at"]


def test_on_the_first_day_the_catalogue_leads():
    assert ids(fitted(None, "next"), views=["w38", "w39", "w40"], top=1) == ["w41"]
    assert {int(id[1:]) % 9 for id in ids(fitted(None, "general"), views=["w04", "w22", "w67"], top=3)} == {4}


def test_a_work_hung_this_morning_is_offered():
    scorer = learned_walk.fit(gallery(walks(route=[n for n in range(COUNT) if n != 41])), "next")
    assert "w41" in ids(scorer, views=["w39", "w40"], top=2)
    scorer = learned_walk.fit(gallery([view for view in admirers() if view[1] != "w40"]), "general")
    assert "w40" in ids(scorer, views=["w04", "w13"])


def test_a_moved_work_leaves_its_old_neighbours_and_joins_the_new():
    moved = {21: {"position": "p70", "exhibit": "e23", "_moved": "1970-01-01T12:00:00"}}
    assert ids(fitted(walks, "next"), views=["w19", "w20"], top=1) == ["w21"]
    scorer = learned_walk.fit(gallery(walks(), moved), "next")
    assert "w21" not in ids(scorer, views=["w19", "w20"], top=5)
    assert "w21" in ids(scorer, views=["w69", "w70"], top=2)


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("visits", [None, admirers])
def test_a_low_rating_moves_similar_works_down(visits, mode):
    scorer, alike = fitted(visits, mode), np.arange(13, COUNT, 9)
    neutral, disliked = scorer.scores([Query([4, 50], [rating, 5], mode=mode) for rating in (3, 1)])
    assert disliked[alike].sum() < 0.7 * neutral[alike].sum()


def test_a_list_is_not_made_of_near_copies():
    copies = {n: {"title": "Snuffbox", "artist": "Fabergé", "themes": ["t9"]} for n in range(3, COUNT, 6)}
    scorer = learned_walk.fit(gallery(changes=copies), "general")
    assert set(np.argsort(-scorer.scores([Query([3], [5])])[0])[:10]) <= set(copies)
    items = ask(scorer, views=["w03"])
    assert 1 <= sum(item.title == "Snuffbox" for item in items) <= 5
    assert [item.score for item in items] == sorted((item.score for item in items), reverse=True)


def test_works_off_view_do_not_crowd_out_the_rest():
    scorer = learned_walk.fit(gallery(changes={n: {"on_view": False} for n in range(80)}), "general")
    assert ids(scorer, views=["w04"], top=1) == ["w85"]


def test_removing_the_named_cause_lowers_the_score():
    item = ask(fitted(None, "general"), views=["w04", "w22"], top=89)
    item = next(one for one in item if one.id == "w85")
    assert (item.reason, item.reasons[0].via) == ("Also by Artist 4", ["Artist 4"])
    other = learned_walk.fit(gallery(changes={85: {"artist": "Nobody"}}), "general")
    fall = np.log(item.score / other.scores([Query([4, 22], [None, None])])[0, 85])
    assert fall == pytest.approx(item.reasons[0].contribution, abs=0.05)


@pytest.mark.parametrize(("visits", "mode"), [(admirers, "general"), (walks, "next")])
def test_removing_the_named_source_lowers_the_score(visits, mode):
    scorer, views = fitted(visits, mode), ["w04", "w33", "w62"]
    for item in ask(scorer, views=views, top=2):
        rest = [view for view in views if view != item.reasons[0].source]
        assert len(rest) == 2
        assert {one.id: one.score for one in ask(scorer, views=rest, top=COUNT)}[item.id] < item.score / 2


@settings(derandomize=True, max_examples=40, deadline=None)
@given(
    st.dictionaries(st.integers(0, COUNT - 1), st.none() | st.floats(1, 5), max_size=50),
    st.sampled_from([(None, "general"), (admirers, "general"), (walks, "general"), (walks, "next")]),
    st.sampled_from([None, "p07"]),
    st.sampled_from([[], ["t1", "t4"]]),
)
def test_reasons_are_true_and_public(seen, model, at, themes):
    views = [{"presentation": f"w{n:02}", "rating": rating} for n, rating in seen.items()]
    items = ask(fitted(*model), views=views, at=at, themes=themes, top=COUNT)
    assert len(items) == COUNT - len(seen)
    assert not any(word in repr(items) for word in ("Secret", "donor", "visitor-"))
    sharing = {"artist": lambda n: n % 9, "theme": lambda n: n % 5, "room": lambda n: n // 6}
    for item in items:
        assert 0 <= item.score <= 1
        for reason in item.reasons:
            if value := sharing.get(reason.kind):
                assert int(reason.source[1:]) in seen
                assert value(int(reason.source[1:])) == value(int(item.id[1:]))


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("without", [[], *([group] for group in learned_walk.GROUPS), learned_walk.GROUPS])
@pytest.mark.filterwarnings("error")
def test_every_signal_has_a_prior_whatever_is_left_out(without, mode):
    scorer = learned_walk.fit(gallery(), mode, without=without)
    batch = Batch(scorer.signals.catalogue, [Query([4], [None])], mode == "next")
    assert scorer.signals.measure(batch, np.array([[5, 13]]))[0].shape == (1, len(scorer.signals.priors()), 2)
    assert len(ask(scorer, views=["w04"], at="p09")) == 10


@pytest.mark.parametrize("mode", MODES)
def test_with_every_group_left_out_nothing_tells_works_apart(mode):
    scorer = learned_walk.fit(gallery(walks(10)), mode, without=learned_walk.GROUPS)
    assert np.ptp(scorer.scores([Query([0], [None], mode=mode)])[0, 1:]) < 1e-6
    with pytest.raises(UnknownId, match="colour"):
        learned_walk.fit(gallery(), mode, without=["colour"])


def test_the_gradient_is_that_of_the_loss():
    random = np.random.default_rng(0)
    blend, step = (Blend(*(random.normal(size=shape) for shape in (4, (3, 4), (3, 1), 3))) for _ in "ab")
    examples = Examples(random.normal(size=(5, 4, 6)), np.zeros((5, 6)), np.arange(5))

    def loss(size):
        moved = Blend(*(part + size * change for part, change in zip(blend, step, strict=True)))
        return -np.log(softmax(moved(examples.signals)).diagonal()).mean()

    slope = np.concatenate(gradient(blend, examples), axis=None) @ np.concatenate(step, axis=None)
    assert slope == pytest.approx((loss(1e-6) - loss(-1e-6)) / 2e-6, rel=1e-5)


def test_where_only_fame_matters_it_does_as_well_as_popularity():
    random, fame = np.random.default_rng(0), 1 / np.arange(1, COUNT + 1)
    fame = random.permutation(fame / fame.sum())
    views = [(f"v{v}", f"w{n:02}", 5, 0) for v in range(200) for n in random.choice(COUNT, 5, False, fame)]
    cases = like_cases(gallery(views))
    assert cross_validate(cases, learned_walk.fit).mrr > cross_validate(cases, popularity.fit).mrr - 0.01


def test_a_party_never_vouches_for_its_own_route():
    """Triplets share random routes, so the order of others' visits is worthless and must not be trusted."""
    random = np.random.default_rng(0)
    routes = [random.permutation(COUNT)[:8] for _ in range(60)]
    views = [
        (f"{p}-{v}", f"w{n:02}", None, t)
        for p, r in enumerate(routes)
        for v in "abc"
        for t, n in enumerate(r)
    ]
    museum = gallery(views)
    museum.parties[:] = [visitor.partition("-")[0] for visitor in museum.visitors]
    cases = next_cases(museum)
    assert (
        learned_walk.fit(museum, "next").scores(cases.queries())[np.arange(len(cases)), cases.targets].mean()
        < 0.1
    )


def test_a_fitted_scorer_answers_without_the_heavy_libraries(tmp_path):
    (tmp_path / "scorer").write_bytes(pickle.dumps(fitted(walks, "next")))
    program = (
        "import pickle, sys; from enfilade.query import Query; scorer = pickle.load(open(sys.argv[1], 'rb'));"
        "query = [Query([40], [None], mode='next')]; scorer.reasons(query, [[41]]);"
        "print(scorer.scores(query).argmax(), {'sklearn', 'polars', 'scipy.linalg'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", program, tmp_path / "scorer"]) == b"41 set()\n"
