"""Neo4j commits a new property name by itself, uncounted. So a test of the short cut first makes each write once."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import fields

import numpy as np

from enfilade.guide.visiting import Event
from enfilade.museum import Views
from enfilade.store import cache
from enfilade.store.snapshot import current

LIVE_VIEW = """
MATCH (ledger:Ledger {id: 'counter'}), (work:Presentation {id: $work})
SET ledger.revision = ledger.revision + 1, ledger.order = ledger.order + 1
MERGE (visitor:Visitor {id: $visitor}) SET visitor._revision = ledger.revision
CREATE (visitor)-[:VIEWED {rating: 4, time: datetime(), order: ledger.order}]->(work)
"""


def assert_same_visits(one, other):
    assert (one.visitors, one.parties) == (other.visitors, other.parties)
    for column in fields(Views):
        np.testing.assert_array_equal(getattr(one.views, column.name), getattr(other.views, column.name))


def test_live_views_are_folded_in_without_reading_the_catalogue_again(sample_guide, cypher):
    database = sample_guide.database
    cypher(LIVE_VIEW, visitor="v1", work="p5")
    held = current(database, None)
    for visitor in ("a first", "v100", "v100 and a half", "v101", "z last", "v100"):
        cypher(LIVE_VIEW, visitor=visitor, work="p5")
    folded = current(database, held)
    assert folded.museum.works is held.museum.works
    assert len(folded.museum.views) == len(held.museum.views) + 6
    assert_same_visits(folded.museum, current(database, None).museum)


def test_an_edit_among_live_views_is_not_missed(sample_guide, cypher):
    held = current(sample_guide.database, None)
    cypher(LIVE_VIEW, visitor="new", work="p5")
    cypher("MATCH ()-[view:VIEWED]->() SET view.rating = 1")
    cypher(LIVE_VIEW, visitor="new", work="p6")
    assert (current(sample_guide.database, held).museum.views.rating != 1).sum() == 1


def test_writing_scores_keeps_the_snapshot(sample_guide):
    sample_guide.score(["v1"], method="popularity")
    sample_guide.refresh()
    museum = sample_guide.museum
    sample_guide.score(["v1"], method="popularity")
    sample_guide.refresh()
    assert sample_guide.museum is museum


def test_the_same_graph_has_the_same_stamp(sample_guide):
    assert current(sample_guide.database, None).stamp == current(sample_guide.database, None).stamp


def test_a_cut_cache_file_is_a_miss(tmp_path):
    path = tmp_path / "cached"
    cache.save(path, {"numbers": np.arange(1000)})
    assert cache.load(path)["numbers"].sum() == 499500
    path.write_bytes(path.read_bytes()[:-8])
    assert cache.load(path) is None


def test_hiding_a_work_and_undoing_it_show_at_once_without_reading_the_views_again(sample_guide):
    sample_guide.undo(sample_guide.correct("hide", ["p1"])["number"])
    views, before = sample_guide.museum.views, sample_guide.recommend(views=["p12"])
    hidden = sample_guide.correct("hide", [before.items[0].id])
    assert before.items[0].id not in [item.id for item in sample_guide.recommend(views=["p12"]).items]
    sample_guide.undo(hidden["number"])
    assert sample_guide.recommend(views=["p12"]) == before
    assert sample_guide.museum.views is views


def test_busy_writers_never_force_a_whole_reading(sample_guide):
    token, works = sample_guide.new_visitor().token, sample_guide.museum.works.ids
    sample_guide.record(token, Event("first", works[0]))
    first = held = current(sample_guide.database, None)
    with ThreadPoolExecutor(6) as pool:
        writes = [pool.submit(sample_guide.record, token, Event(work, work)) for work in works]
        while not writes[-1].done():
            held = current(sample_guide.database, held)
    held = current(sample_guide.database, held)
    assert held.museum.works is first.museum.works
    assert len(held.museum.views) == len(first.museum.views) + len(works)
