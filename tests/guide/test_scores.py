import re
from pathlib import Path

import py2neo
import pytest

from enfilade import UnknownId

LISTS = """
MATCH (visitor:Visitor)-[edge:RECOMMENDED]->(work) WITH * ORDER BY edge.rank
RETURN visitor.id AS visitor, collect([edge.rank, work.id, edge.score, edge.method, edge.reason]) AS list
"""


def test_scores_replace_the_old_ones_of_those_visitors_only(sample_guide, cypher):
    assert sample_guide.score(top=4, method="popularity")["recommendations"] == 4 * 287
    sample_guide.score(["v3"], top=2, method="unified-graph")
    lists = {row["visitor"]: row["list"] for row in cypher(LISTS)}
    items = sample_guide.recommend(visitor="v3", top=2, method="unified-graph", explain=True).items
    assert lists.pop("v3") == [
        [rank, item.id, pytest.approx(item.score), "unified-graph", item.reason]
        for rank, item in enumerate(items, 1)
    ]
    assert [len(list) for list in lists.values()] == [4] * 286


def test_an_unknown_visitor_stops_the_run_before_anything_is_written(sample_guide):
    version = sample_guide.database.version()
    with pytest.raises(UnknownId):
        sample_guide.score(["v3", "nobody"])
    assert sample_guide.database.version() == version


def test_the_readmes_query_gives_a_nancy_visitors_list_through_both_drivers(
    database, datasets, cli, cypher, server, tmp_path
):
    for command in (
        ["convert", "bird", datasets / "bird/data", tmp_path / "nancy"],
        ["load", tmp_path / "nancy"],
        ["score"],
    ):
        assert cli(*command).exit_code == 0
    (query,) = re.findall(
        r"```cypher\n(.*?)```", (Path(__file__).parents[2] / "README.md").read_text(), re.DOTALL
    )
    rows = cypher(query)
    assert [row["rank"] for row in rows] == list(range(1, 11))
    assert py2neo.Graph(server.uri, auth=(server.username, server.password)).run(query).data() == rows
