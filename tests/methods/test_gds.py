"""GDS walks the same graph as Python, and leaves nothing behind."""

import json
from contextlib import closing

import numpy as np
import pytest

from enfilade import Guide
from enfilade.methods import GRAPHS, method
from enfilade.methods.gds import inside_neo4j
from enfilade.query import Request, View, resolve
from enfilade_cypher.database import Database
from enfilade_cypher.errors import EnfiladeError
from enfilade_cypher.scripts import script
from enfilade_cypher.server import LocalServer
from enfilade_loader.sample import generate

# Everything that must not count, or must count once, around the first work.
AWKWARD = """
MATCH (a:Presentation {id: 'p1'}), (b:Presentation {id: 'p2'}), (c:Presentation {id: 'p3'})
CREATE (:Presentation {id: 'alone', title: 'Alone'}), (a)-[:SIMILAR_TO]->(c), (a)-[:SIMILAR_TO]->(c),
  (:Load {id: 99, complete: false, first: 900000, last: 900010}),
  (staff:Visitor {id: 'staff', _staff: true})-[:VIEWED {rating: 5}]->(a), (staff)-[:VIEWED]->(b),
  (half:Visitor {id: 'half', _load: 99})-[:VIEWED {rating: 5}]->(a), (half)-[:VIEWED]->(b),
  (again:Visitor {id: 'again'})-[:VIEWED {rating: 1, time: datetime('2025-01-02'), order: 800000}]->(a),
  (again)-[:VIEWED {rating: 5, time: datetime('2025-01-01'), order: 800001}]->(a),
  (again)-[:VIEWED {time: datetime('2025-01-03'), order: 800002}]->(a),
  (again)-[:VIEWED {rating: 2, order: 800003}]->(b),
  (again)-[:VIEWED {rating: 5, time: datetime('2025-01-04'), order: 800004}]->(b),
  (again)-[:VIEWED {rating: 5, order: 900005}]->(c)
"""
VIEWS = [View("p1", 5), View("p7"), View("p9", 1), View("alone", 5)]


def projections(cypher):
    return cypher("CALL gds.graph.list() YIELD graphName RETURN graphName")


@pytest.fixture
def guide(gds_server, sample_guide):
    return sample_guide


def test_gds_and_the_browser_script_agree_with_python_on_an_awkward_graph(guide, cypher):
    cypher(AWKWARD)
    guide.refresh()
    museum = guide.museum
    asked = [
        Request(views=VIEWS, themes=["Maritime"], at="room-2a"),
        Request(visitor="again", mode="next"),
        Request(),
    ]
    queries = [resolve(museum, request) for request in asked]
    for name, chosen in [
        *((name, {}) for name in GRAPHS),
        ("combined-graphs", {"steps": "converged", "beta": 0.3}),
        ("unified-graph", {"steps": 1, "nearby": 3, "has_theme": 0, "viewed": 0.2}),
    ]:
        scorer = method(name).fit(museum, "general", **chosen)
        with inside_neo4j(guide.database, guide.home, scorer) as projected:
            np.testing.assert_allclose(
                projected.node_scores(queries), scorer.node_scores(queries), rtol=0, atol=1e-8
            )
    edited = (
        script("gds/recommend")
        .replace("[] AS themes", "['Maritime'] AS themes")
        .replace("null AS at", "'room-2a' AS at")
    )
    for text, keys in (script("gds/recommend"), {}), (edited, {"themes": ["Maritime"], "at": "room-2a"}):
        views = [{"presentation": "p1", "rating": 5}, {"presentation": "p7"}]
        expected = guide.recommend(views=views, method="unified-graph", **keys).items
        rows = cypher(text)
        assert [row["id"] for row in rows] == [item.id for item in expected]
        assert [row["score"] for row in rows] == pytest.approx([item.score for item in expected], abs=1e-8)
    assert projections(cypher) == []


def test_many_queries_that_share_their_works_take_one_run_for_each_work(guide):
    museum = guide.museum
    scorer = method("unified-graph").fit(museum, "general")
    asked = [Request(views=[View("p1", a), View("p2", b)]) for a in (3, 4) for b in (3, 5)]
    queries = [resolve(museum, request) for request in asked]
    with inside_neo4j(guide.database, guide.home, scorer) as projected:
        np.testing.assert_allclose(projected.scores(queries), scorer.scores(queries), rtol=0, atol=1e-8)
        assert projected.walk_from.cache_info().misses == 2


def test_projections_are_dropped_when_the_work_fails(guide, cypher):
    scorer = method("combined-graphs").fit(guide.museum, "general")
    with pytest.raises(ZeroDivisionError), inside_neo4j(guide.database, guide.home, scorer):
        assert len(projections(cypher)) == 2
        raise ZeroDivisionError
    assert projections(cypher) == []


def test_recommend_and_score_take_the_engine(guide, cli, cypher):
    python, gds = (
        json.loads(
            cli("recommend", "--visitor", "v1", "--engine", engine, "--explain", "--format", "json").stdout
        )["items"]
        for engine in ("python", "gds")
    )
    assert [(item["id"], item["reason"]) for item in gds] == [(item["id"], item["reason"]) for item in python]
    guide.score(["v1"], engine="gds")
    stored = cypher("MATCH (:Visitor {id: 'v1'})-[r:RECOMMENDED]->() RETURN r.score AS score ORDER BY r.rank")
    assert [row["score"] for row in stored] == pytest.approx([item["score"] for item in python], abs=1e-8)


def test_only_the_homes_own_server_is_given_the_plug_in(server_home, tmp_path):
    if server_home is None:
        pytest.skip("needs a local server")
    local = LocalServer(tmp_path / "own")
    try:
        with closing(Database(local.start())) as database:
            own = Guide(database, local.home)
            own.load(generate("S", seed=0))
            with pytest.raises(EnfiladeError, match=r"no Graph Data Science plug-in.*NEO4J_PLUGINS"):
                Guide(database, tmp_path / "another").recommend(views=["p1"], engine="gds")
            assert not local.status().gds
            found, expected = (own.recommend(views=["p1"], engine=engine) for engine in ("gds", "python"))
            assert [item.id for item in found.items] == [item.id for item in expected.items]
            assert local.status().gds
    finally:
        local.stop()
