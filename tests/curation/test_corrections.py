import json
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from enfilade import Guide
from enfilade_cypher.errors import EnfiladeError
from tests.support.server import wipe

WRONG = {("anchor", "kettle"), ("kettle", "anchor")}


def offered(guide):
    return [item.id for item in guide.recommend(method="popularity").items]


def test_a_curator_finds_a_wrong_link_and_it_stays_gone_until_undone(small, cli, folder, links):
    (doubt,) = json.loads(cli("query", "doubtful-links", "--format", "json").stdout)
    before = links()
    assert cli("curate", "unlink", doubt["work"], doubt["other"], "--note", "Only iron").exit_code == 0
    assert before - links() == WRONG
    assert cli("load", folder).exit_code == cli("link").exit_code == 0
    assert links() == before - WRONG
    (row,) = json.loads(cli("curate", "list", "--format", "json").stdout)
    assert (row["number"], row["state"], row["note"]) == (1, "active", "Only iron")
    assert row["titles"] == ["Iron anchor", "Iron kettle"] and row["author"] and row["time"]
    assert cli("curate", "undo", 1).exit_code == 0
    assert links() == before
    assert "already undone" in cli("curate", "undo", 1).stderr
    assert "no correction 9" in cli("curate", "undo", 9).stderr


def test_undoing_an_unlink_restores_a_typed_link_even_after_an_export(small, cypher, folder, tmp_path):
    between = "MATCH (a:Presentation {id: 'stray'}), (b:Presentation {id: 'ladle'})"
    found = (
        f"{between} MATCH (a)-[edge:SIMILAR_TO]-(b) RETURN startNode(edge).id AS start, edge {{.*}} AS link"
    )
    cypher(f"{between} CREATE (a)-[:SIMILAR_TO {{similarity: 0.7, why: 'Both are metal'}}]->(b)")
    small.correct("unlink", ["ladle", "stray"])
    small.correct("unlink", ["stray", "ladle"])
    small.load(folder)
    small.undo(1)
    assert cypher(found) == []
    small.export(tmp_path / "out")
    wipe(small.database)
    small.load(tmp_path / "out")
    assert cypher(found) == []
    small.undo(2)
    small.link()
    assert cypher(found) == [{"start": "stray", "link": {"similarity": 0.7, "why": "Both are metal"}}]


def test_the_latest_word_on_a_pair_holds(small, links):
    small.correct("link", ["stray", "ladle"])
    assert {("stray", "ladle"), ("ladle", "stray")} <= links()
    small.correct("unlink", ["ladle", "stray"])
    assert ("stray", "ladle") not in links()
    assert [row["state"] for row in small.corrections()] == ["active", "replaced"]
    small.undo(2)
    assert [row["state"] for row in small.corrections()] == ["undone", "active"]
    assert ("stray", "ladle") in links()


def test_each_kind_changes_the_very_next_answer_and_outlasts_a_load(small, folder):
    assert small.tour(include=["hull"], stops=1, start="attic").path == ["attic", "quay"]
    small.correct("hide", ["anchor"])
    small.correct("feature", ["stray"])
    small.correct("close-walkway", ["attic", "quay"])
    small.correct("tour", ["ladle", "hull"], name="Odd pair")
    small.load(folder)
    first = small.recommend().items[0]
    assert (first.id, first.reason) == ("stray", "Chosen by the museum")
    assert small.tour(include=["hull"], stops=1, start="attic").path == ["attic", "kitchen", "quay"]
    assert [stop.id for stop in small.tour(fixed="Odd pair").stops] == ["ladle", "hull"]
    assert small.correct("close", ["The Kitchen"])["targets"] == ["kitchen"]
    assert set(offered(small)) == {"hull", "odd", "stray"}


def test_a_period_includes_its_last_day(small):
    today = time.strftime("%Y-%m-%d", time.gmtime())
    assert small.correct("hide", ["hull"], **{"from": "2999-01-01"})["state"] == "scheduled"
    assert small.correct("hide", ["odd"], until="2020-01-01")["state"] == "ended"
    assert small.correct("hide", ["ladle"], until=today, **{"from": today})["state"] == "active"
    assert set(offered(small)) == {"anchor", "hull", "kettle", "odd", "stray"}


def test_a_running_guide_follows_another_curators_correction(small):
    live = Guide(small.database, small.home, follow=True)
    assert "anchor" in offered(live)
    small.correct("hide", ["anchor"])
    deadline = time.monotonic() + 60
    while "anchor" in offered(live):
        assert time.monotonic() < deadline
        time.sleep(0.05)


def test_curators_at_work_together_get_a_number_each(small, links):
    def correct(n):
        return small.correct(*(("link", ["odd", "stray"]) if n % 3 == 0 else ("feature", ["hull"])))["number"]

    before = len(links())
    with ThreadPoolExecutor(6) as pool:
        assert sorted(pool.map(correct, range(18))) == list(range(1, 19))
    assert len(links()) == before + 2 == small._catch_up().museum.similar_to.nnz


def test_mistakes_are_explained_and_store_nothing(small, cypher):
    cypher("MATCH (:Position {id: 'quay'})-[way:WALKWAY]-({id: 'attic'}) DELETE way")
    for kind, targets, keys, message in [
        ("hide", ["ancor"], {}, "Did you mean 'anchor'"),
        ("close", ["kitchn"], {}, "Did you mean 'kitchen'"),
        ("link", ["hull", "hull"], {}, "given twice"),
        ("link", ["hull"], {}, "two ids"),
        ("hide", [], {}, "one id"),
        ("burn", ["hull"], {}, "kind"),
        ("tour", ["hull"], {"name": " "}, "needs a name"),
        ("close-walkway", ["quay", "attic"], {}, "No walkway"),
        ("unlink", ["hull", "anchor"], {"until": "2031-01-01"}, "takes no dates"),
        ("hide", ["hull"], {"until": "next week"}, "not a date"),
        ("hide", ["hull"], {"from": "2031-01-02", "until": "2031-01-01"}, "ends before"),
    ]:
        with pytest.raises(EnfiladeError, match=message):
            small.correct(kind, targets, **keys)
    assert small.corrections() == []


def test_an_empty_database_says_to_load_a_museum(database, cli, tmp_path):
    for words in (["curate", "hide", "p1"], ["query", "themes"], ["report", tmp_path / "r.html"]):
        assert "No museum is loaded" in cli(*words).stderr
