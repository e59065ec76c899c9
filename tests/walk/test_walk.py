from fractions import Fraction

import networkx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from enfilade.methods import GRAPHS, method
from enfilade.query import Query
from enfilade.walk.restart import restart
from tests.support.museums import make_museum

TINY = make_museum(
    [
        {"id": "a", "position": "x", "themes": ["t"]},
        {"id": "b", "position": "x"},
        {"id": "c", "position": "y"},
    ],
    [("v", "a", 5), ("v", "c", 2)],
    similar_to=[("a", "b")],
    nearby=[("x", "y")],
)

# Equation 2 on that museum, worked out by hand: a's edges weigh 1 + 1 + 1 + 5/10, and c's 1 + 2/10.
BY_HAND = {
    "a": {"x": "2/7", "t": "2/7", "b": "2/7", "v": "1/7"},
    "b": {"x": "1"},
    "c": {"y": "5/6", "v": "1/6"},
    "x": {"a": "1/3", "b": "1/3", "y": "1/3"},
    "y": {"c": "1"},
    "t": {"a": "1"},
    "v": {"a": "5/7", "c": "2/7"},
}


@pytest.mark.parametrize("prepared", [False, True])
def test_six_steps_equal_the_hand_calculation(prepared):
    mass = dict.fromkeys(BY_HAND, Fraction(0)) | {"a": Fraction(1)}
    for _ in range(6):
        mass = {
            node: Fraction(15, 100) * (node == "a")
            + Fraction(85, 100)
            * sum(mass[start] * Fraction(BY_HAND[start].get(node, 0)) for start in BY_HAND)
            for node in BY_HAND
        }
    scorer = method("unified-graph").fit(TINY, "general")
    if prepared:
        scorer.prepare()
    assert scorer.node_scores([Query([0], [5])])[0] == pytest.approx(
        [float(mass[node]) for node in "abcxyt"], abs=1e-14
    )


def test_views_themes_and_position_share_the_restart_and_dislikes_stay_out():
    nodes, mass = restart(TINY, Query([0, 1, 2], [5, None, 2], themes=[0], at=1))
    assert dict(zip(nodes, mass, strict=True)) == pytest.approx({0: 5 / 24, 1: 3 / 24, 5: 1 / 3, 4: 1 / 3})


def test_later_views_weigh_more_in_next_mode():
    assert restart(TINY, Query([0, 1], [4, 4], mode="next"))[1] == pytest.approx([1 / 3, 2 / 3])


def test_standing_at_a_junction_starts_from_the_nearest_works():
    places = [{"id": "hall", "x": 0, "y": 0}, {"id": "x", "x": 9, "y": 0}, {"id": "y", "x": 2, "y": 0}]
    museum = make_museum([{"id": "a", "position": "x"}, {"id": "b", "position": "y"}], positions=places)
    assert restart(museum, Query(at=0)) == restart(museum, Query(at=2))


def test_the_walk_sees_one_edge_with_the_last_rating_given():
    views = [
        ("v", "a", 1, 10),
        ("v", "a", 4, 20),
        ("v", "a", None, 30),
        ("v", "b", 2),
        ("v", "b", 5, 5),
        ("v", "c"),
    ]
    museum = make_museum([{"id": id} for id in "abc"], views)
    assert museum.ratings.toarray().tolist() == [[4, 2, 3]]


def random_museum(seed, works=30):
    random = np.random.default_rng(seed)

    def pick(prefix, among):
        return f"{prefix}{random.integers(among):04}"

    rows = [
        {"id": f"w{n:04}", "position": f"x{n % 6:04}", "themes": [f"t{n % 4:04}"]} for n in range(works - 2)
    ]
    rows += [{"id": f"w{n:04}"} for n in (works - 2, works - 1)]
    return make_museum(
        rows,
        [(pick("v", works // 2), pick("w", works), random.integers(1, 6)) for _ in range(3 * works)],
        similar_to=[(pick("w", works), pick("w", works)) for _ in range(works)],
        similar_theme=[(pick("t", 4), pick("t", 4)) for _ in range(3)],
        nearby=[(pick("x", 6), pick("x", 6)) for _ in range(9)],
    )


@given(st.integers(0, 10**6))
def test_converged_scores_equal_those_of_networkx(seed):
    museum = random_museum(seed)
    works, places, themes = museum.works.ids, museum.positions.ids, museum.themes.ids
    graph = networkx.DiGraph()
    graph.add_nodes_from(works)
    for edges, starts, ends, both in [
        (museum.located_in, works, places, True),
        (museum.has_theme, works, themes, True),
        (museum.ratings / 10, museum.visitors, works, True),
        (museum.similar_to, works, works, False),
        (museum.similar_theme, themes, themes, False),
        (museum.nearby, places, places, False),
    ]:
        for (start, end), weight in edges.todok().items():
            graph.add_edge(starts[start], ends[end], weight=weight)
            if both:
                graph.add_edge(ends[end], starts[start], weight=weight)
    ranks = networkx.pagerank(graph, personalization={works[0]: 5, works[-1]: 3}, tol=1e-13, max_iter=1000)
    theirs = np.array([ranks[work] for work in works])
    ours = (
        method("unified-graph")
        .fit(museum, "general", steps="converged")
        .scores([Query([0, 29], [5, None])])[0]
    )
    assert ours / ours.sum() == pytest.approx(theirs / theirs.sum(), abs=1e-6)


@pytest.mark.parametrize("steps", [1, 2, 3, 6, 7, "converged"])
@pytest.mark.parametrize(("name", "works"), [*((name, 30) for name in GRAPHS), ("unified-graph", 1100)])
def test_the_fast_path_agrees_with_the_plain_solver(name, works, steps):
    scorer = method(name).fit(random_museum(1, works), "general", steps=steps)
    queries = [Query([3, 9], [5, 3]), Query(themes=[1], at=2), Query()]
    plain = scorer.node_scores(queries)
    scorer.prepare()
    assert scorer.node_scores(queries) == pytest.approx(plain, abs=1e-6)


@pytest.mark.parametrize(("queries", "dtype"), [(1, np.float64), (20, np.float64), (5000, np.float32)])
def test_only_a_batch_that_repays_the_kernel_waits_for_it(queries, dtype):
    scorer = method("unified-graph").fit(random_museum(2, 1100), "general")
    scorer.expect(queries)
    assert scorer.scores([Query([1], [5])]).dtype == dtype


def test_many_walks_on_a_crowded_graph_agree_with_one_at_a_time(monkeypatch):
    monkeypatch.setattr("enfilade.walk.graph.CROWDED", 0)
    scorer = method("unified-graph").fit(random_museum(2, 100), "general")
    queries = [Query([work, work + 30], [5, 4]) for work in range(60)]
    alone = [scorer.scores([query])[0] for query in queries]
    np.testing.assert_allclose(scorer.scores(queries), alone, rtol=1e-6)


def test_the_pruned_solver_keeps_the_top_ten_with_popularity_discounted(monkeypatch):
    monkeypatch.setattr("enfilade.walk.solver.DENSE", 0)
    monkeypatch.setattr("enfilade.walk.solver.CROWDED", 0)
    monkeypatch.setattr("enfilade.walk.pruned.STRONG", 0.02)
    monkeypatch.setattr("enfilade.walk.pruned.EXACT", 300)
    museum = random_museum(2, 1100)
    scorer = method("unified-graph").fit(museum, "general", steps="converged")
    queries = [Query([work, work + 50], [5, 4]) for work in range(30)]
    plain = scorer.scores(queries)
    scorer.prepare()
    rough = scorer.scores([*queries, Query()])
    assert rough.dtype == np.float32
    assert not rough[-1].any()
    tops = [np.argsort(-scores / (museum.popularity + 1))[:, :10] for scores in (plain, rough[:-1])]
    assert np.mean([len(set(one) & set(other)) for one, other in zip(*tops, strict=True)]) >= 9.8
