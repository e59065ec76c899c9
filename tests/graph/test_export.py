from pathlib import Path

import polars as pl
import pytest
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

from enfilade_cypher.errors import EnfiladeError
from enfilade_loader.graph import export, link, load
from tests.graph.small import NOON, edited, museum, tables, view, without
from tests.support.server import wipe

VERSION_1 = (Path(__file__).parent / "version_1.cypher").read_text()

BY_HAND = """
MATCH (a:Presentation {id: 'a'}), (d:Presentation {id: 'd'}), (r0:Position {id: 'r0'}), (r1:Position {id: 'r1'}),
  (floor:Floor), (v1:Visitor {id: 'v1'}), (museum:Enfilade), (sea:Theme {id: 'Sea'})
SET floor.picture = $picture, floor.metres_per_pixel = 0.1, museum.salt = 'kept', a.year = 1900, d.year = 'c. 1900',
  a.bought = date('1999-01-02'), a.tags = ['x', 'y'], a.spot = point({x: 1, y: 2}), a.rest = duration('P1M2DT3S'),
  a.seen = datetime('2024-10-27T02:30+01:00[Europe/Paris]'), d.seconds = 90, d.note = '=1+1', r1.x = 2
CREATE (a)-[:SIMILAR_TO]->(d), (d)-[:HAS_THEME]->(sea), (r0)-[:WALKWAY {_source: 'curator', step_free: true}]->(r1),
  (:Presentation {id: 'typed', title: 'Typed in Browser'}),
  (:Correction {id: 1, kind: 'link', targets: ['a', 'c'], time: datetime('2024-01-01T00:00:00.123456789Z')}),
  (:Tuning {id: 't', method: 'ease', mode: 'general', settings: '{"ridge": 2}'}),
  (:Erasure {id: 'ff', time: datetime()}),
  (test:Experiment {id: 'test', arms: ['one', 'two']}), (:Visitor {id: 'idle', _token: 'i'}),
  (live:Visitor {id: 'live', _token: 'l', _staff: true, _created: datetime()}),
  (live)-[:VIEWED {event: '007', rating: 4.0, time: datetime(), order: 99}]->(a),
  (live)-[:ASSIGNED {arm: 'one'}]->(test), (live)-[:SHOWN {time: datetime()}]->(d),
  (v1)-[:RECOMMENDED {rank: 1, score: 0.5, method: 'ease'}]->(d), (live)-[:RECOMMENDED {rank: 'first'}]->(d),
  (live)-[:RECOMMENDED {rank: 2, score: 0.1, method: 'ease', reason: '=why'}]->(a)
"""


def test_a_lived_in_museum_comes_back_the_same_from_its_files(guide, database, cypher, dump, tmp_path):
    ways = [{"from": "r0", "to": "r1", "metres": metres} for metres in (9, 4)]
    load(database, museum(walkways=ways, walls=[{"floor": "0", "xs": [0, 1], "ys": [2, 2]}]), language="fr")
    load(database, tables(presentations=without("b"), views=[view("v3", "a", 1, stars=4.5)]))
    load(
        database,
        tables("show", presentations=[{"id": "f", "title": "-", "position": "annex", "until": NOON}]),
    )
    cypher(BY_HAND, picture=b"\x89PNG\x00")
    link(database, similar_to=0.1)
    before, version = dump(), database.version()
    guide.export(tmp_path / "export")

    guide.load(tmp_path / "export")
    assert database.version() == version
    wipe(database)
    guide.load(tmp_path / "export")
    assert dump() == before


def test_scores_are_exported_as_columns_and_damaged_ones_refused(guide, database, tmp_path):
    load(database, museum())
    written = guide.score(method="popularity")["recommendations"]
    guide.export(tmp_path)
    assert len(pl.read_parquet(tmp_path / "enfilade-scores.parquet")) == written > 0
    assert "RECOMMENDED" not in (tmp_path / "enfilade.json").read_text()
    pl.DataFrame({"visitor": [1]}).write_parquet(tmp_path / "enfilade-scores.parquet")
    with pytest.raises(EnfiladeError, match="not as Enfilade wrote it"):
        guide.load(tmp_path)


def test_an_export_with_its_scores_among_the_records_loads_whole(database, cypher):
    scores = {
        "type": "RECOMMENDED",
        "label": "Presentation",
        "rows": [["v1", "d", {"rank": 1, "score": 0.5}]],
    }
    load(database, museum(records={"visitors": [{"id": "v1"}], "visitor_edges": [scores]}))
    found = cypher("MATCH (v)-[r:RECOMMENDED]->(w) RETURN [v.id, w.id, properties(r)] AS row")
    assert [one["row"] for one in found] == scores["rows"]


def test_the_tables_show_the_museum_as_it_is(database):
    load(database, museum())
    load(database, museum(presentations=without("b")))
    frames = export(database).frames
    assert frames["presentations"].select("id", "exhibit", "position", "themes").rows()[::3] == [
        ("a", None, "r0", ["Sea"]),
        ("e", "case", "r4", ["Rule"]),
    ]
    assert frames["views"]["presentation"].to_list() == list("acbca")


def test_an_edited_export_loads_as_edited(database, pairs, node):
    load(database, museum())
    load(database, tables("show", presentations=[{"id": id, "title": id, "position": "r0"} for id in "fg"]))
    saved = export(database)
    works = saved.frames["presentations"].filter(pl.col("id") != "g")
    saved.frames["presentations"] = works.with_columns(pl.col("position").replace("r0", "r1"))
    load(database, saved)
    assert {pair for pair in pairs("LOCATED_IN") if pair[0] in "af"} == {("a", "r1"), ("f", "r1")}
    assert node("Presentation", "g")["_retired"]


def test_an_old_export_undoes_no_later_choice(database, cypher, node):
    load(database, museum())
    cypher("CREATE (:Correction {id: 1, kind: 'hide', targets: ['a']})")
    saved = export(database)
    cypher("MATCH (c:Correction) SET c.undone = datetime()")
    link(database, nearby=2)
    load(database, saved)
    assert "undone" in node("Correction", 1) and node("Enfilade", "enfilade")["nearby"] == 2


@pytest.mark.parametrize(
    ("records", "message"),
    [({"format": 2}, "Upgrade"), ({"nodes": 3}, "damaged"), ({"visitors": [{}]}, "damaged")],
)
def test_records_that_cannot_be_read_are_refused(database, records, message):
    with pytest.raises(EnfiladeError, match=message):
        load(database, tables(records=records, presentations=edited("a")))
    assert not database.has_museum()


def test_a_version_1_database_opens_answers_and_round_trips(guide, database, cypher, dump):
    cypher(VERSION_1)
    assert [item.id for item in guide.recommend(visitor="live", method="unified-graph").items] == [
        "wreck",
        "coin",
    ]
    assert all(counts == {"created": 0, "deleted": 0} for counts in link(database).values())
    before, saved = dump(), export(database)
    wipe(database)
    load(database, saved)
    assert dump() == before


IDS = st.sampled_from(["1", "1.0", "01", "=a", "b c"])
WORK = st.fixed_dictionaries(
    {"id": IDS, "title": st.sampled_from(["Ship", "Ships at sea", 'A "coin"'])},
    optional={
        "position": IDS,
        "exhibit": IDS,
        "themes": st.lists(IDS, max_size=2),
        "year": st.integers(0, 9),
    },
)
LOAD = st.builds(
    tables,
    source=st.sampled_from(["nightly", "show"]),
    presentations=st.lists(WORK, min_size=1, unique_by=lambda work: work["id"]),
    views=st.lists(st.builds(view, IDS, IDS, st.none() | st.integers(0, 1)), min_size=1, max_size=5),
)


@settings(
    max_examples=10, phases=[Phase.generate], suppress_health_check=[HealthCheck.function_scoped_fixture]
)
@given(st.lists(LOAD, min_size=2, max_size=3))
def test_any_history_of_loads_is_safe_to_repeat_and_round_trips(database, dump, history):
    wipe(database)
    for loaded in history:
        load(database, loaded, yes=True)
    version = database.version()
    load(database, history[-1])
    assert database.version() == version
    before, saved = dump(), export(database)
    wipe(database)
    load(database, saved)
    assert dump() == before
