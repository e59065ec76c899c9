"""A reason is a real path, with its real part of the score."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.sparse import csr_array

from enfilade.methods import method
from enfilade.query import Request, resolve
from tests.support.museums import make_museum

MUSEUM = make_museum(
    [
        {"id": "seen", "title": "The {Anchor}", "position": "hall", "themes": ["Sea"]},
        {"id": "alike"},
        {"id": "beside", "position": "hall"},
        {"id": "near", "position": "lobby"},
        {"id": "themed", "themes": ["Sea"]},
        {"id": "related", "themes": ["Trade"]},
        {"id": "shared"},
        {"id": "apart"},
    ],
    [("ann", "seen", 5), ("ann", "shared", 5), ("bob", "seen", 2), ("bob", "shared", 4)],
    similar_to=[("seen", "alike")],
    similar_theme=[("Sea", "Trade")],
    nearby=[("hall", "lobby")],
)
SEEN = Request(views=["seen"])

#: The question, the work, the path's length, its reason, and the edges that it names.
CASES = [
    (SEEN, "alike", 1, "similar", "Similar to The {Anchor}", "similar_to"),
    (SEEN, "beside", 2, "position", "In the same place as The {Anchor}", "located_in"),
    (SEEN, "near", 3, "nearby", "Near The {Anchor}, at lobby", "nearby"),
    (SEEN, "themed", 2, "theme", "Shares the theme Sea with The {Anchor}", "has_theme"),
    (SEEN, "related", 3, "similar-theme", "On Trade, a theme close to that of The {Anchor}", "similar_theme"),
    (SEEN, "shared", 2, "visitors", "Visitors who saw The {Anchor} also saw this", "views"),
    (Request(at="hall"), "beside", 1, "position", "Close to you, at hall", "located_in"),
    (Request(at="hall"), "near", 2, "nearby", "A short walk from you, at lobby", "nearby"),
    (Request(themes=["Sea"]), "themed", 1, "theme", "On Sea, a theme you chose", "has_theme"),
    (
        Request(themes=["Sea"]),
        "related",
        2,
        "similar-theme",
        "On Trade, a theme close to Sea",
        "similar_theme",
    ),
]


def explained(museum, request, id, name="unified-graph", **settings):
    scorer = method(name).fit(museum, "general", **settings)
    query, work = resolve(museum, request), museum.works.index[id]
    return scorer.scores([query])[0, work], scorer.reasons([query], [[work]])[0][0]


@pytest.mark.parametrize(("asked", "work", "length", "kind", "text", "edges"), CASES)
@pytest.mark.parametrize("name", ["unified-graph", "combined-graphs"])
def test_the_only_path_is_the_whole_score_and_removing_it_takes_that_away(
    name, asked, work, length, kind, text, edges
):
    for steps in length, length + 1:
        score, (reason,) = explained(MUSEUM, asked, work, name, steps=steps)
        assert (reason.kind, reason.text) == (kind, text)
        assert reason.contribution == pytest.approx(score)
    if edges == "views":
        without = MUSEUM.with_views(MUSEUM.views.work != MUSEUM.works.index["seen"])
    else:
        without = replace(MUSEUM, **{edges: csr_array(getattr(MUSEUM, edges).shape)})
    score, (reason,) = explained(MUSEUM, asked, work, name)
    lower, reasons = explained(without, asked, work, name)
    assert score - lower >= reason.contribution - 1e-12
    assert reasons == []


def test_a_contribution_is_the_damped_product_of_the_paths_probabilities():
    _, (reason,) = explained(MUSEUM, SEEN, "near", steps="converged")
    # Out of seen: three edges of 1, and views of .5 and .2. Out of hall: three edges. Out of lobby: one.
    assert reason.contribution == pytest.approx(0.15 * 0.85**3 / 3.7 / 3)
    assert (reason.source, reason.via) == ("seen", ["lobby"])


def test_there_is_no_reason_for_a_path_that_the_walk_does_not_take():
    assert explained(MUSEUM, SEEN, "apart")[1] == []
    assert explained(MUSEUM, SEEN, "near", steps=2)[1] == []
    assert explained(MUSEUM, SEEN, "alike", similar_to=0)[1] == []
    assert explained(MUSEUM, SEEN, "shared", "museum-graph")[1] == []
    assert explained(MUSEUM, Request(), "alike")[1] == []


def test_in_a_batch_each_work_gets_its_own_strongest_three_which_stay_within_its_score():
    random, ids = np.random.default_rng(0), [f"w{n:02}" for n in range(20)]
    museum = make_museum(
        [
            {"id": id, "position": f"p{n % 4}", "themes": [f"t{n % 3}", f"u{n % 2}"]}
            for n, id in enumerate(ids)
        ],
        [(f"v{random.integers(9)}", random.choice(ids), random.integers(1, 6)) for _ in range(70)],
        similar_to=[tuple(random.choice(ids, 2, replace=False)) for _ in range(30)],
        nearby=[("p0", "p1"), ("p1", "p2")],
    )
    scorer = method("unified-graph").fit(museum, "general")
    queries = [resolve(museum, Request(visitor=visitor, themes=["t1"])) for visitor in museum.visitors]
    works = [random.permutation(20)[:count].tolist() for count in range(len(queries))]
    together, scores = scorer.reasons(queries, works), scorer.scores(queries)
    assert max(len(reasons) for listed in together for reasons in listed) == 3
    for query, listed, found, row in zip(queries, works, together, scores, strict=True):
        for work, reasons in zip(listed, found, strict=True):
            assert reasons == scorer.reasons([query], [[work]])[0][0]
            parts = [reason.contribution for reason in reasons]
            assert np.all(np.diff(parts) <= 1e-12)
            assert 0 < sum(parts) <= row[work]
