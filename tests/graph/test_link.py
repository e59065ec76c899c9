from math import hypot, log

import pytest

from enfilade_cypher.errors import EnfiladeError
from enfilade_cypher.scripts import script
from enfilade_loader.graph import link, load, measuring, settings
from tests.graph.small import WORKS, edited, museum, mutual, tables, without

# Of five texts, "ship" and "king" are in two, and every other word is in one.
SHARED, RARE = log(6 / 3) + 1, log(6 / 2) + 1
A_B = SHARED**2 / hypot(SHARED, RARE) ** 2
C_D = SHARED**2 / hypot(SHARED, 2 * RARE) / hypot(SHARED, RARE)


def values(cypher, type, name):
    rows = cypher(
        "MATCH (a)-[r:$($type)]->(b) RETURN a.id + b.id AS ends, r[$name] AS v", type=type, name=name
    )
    return {row["ends"]: row["v"] for row in rows}


def neighbours(pairs, position):
    return sorted(end for start, end in pairs("NEARBY") if start == position)


def rooms(*places):
    return tables(
        presentations=[{"id": id, "title": id, "position": id} for id, _, _ in places if id != "junction"],
        positions=[{"id": id, "x": x, "y": y} for id, x, y in places],
    )


def test_the_edges_equal_the_hand_calculation(database, cypher, pairs, node):
    report = load(database, museum())
    expected = {"ab": A_B, "ba": A_B, "cd": C_D, "dc": C_D}
    assert values(cypher, "SIMILAR_TO", "similarity") == pytest.approx(expected, abs=1e-6)
    assert A_B < 0.4 and not pairs("SIMILAR_THEME")
    assert neighbours(pairs, "r0") == ["r1", "r2", "r3"]
    assert neighbours(pairs, "r4") == ["r1", "r2", "r3"]
    assert neighbours(pairs, "r3") == ["r0", "r1", "r2"]
    assert values(cypher, "NEARBY", "metres")["r4r2"] == 12
    assert report.links["NEARBY"] == {"created": 15, "deleted": 0}
    assert node("Measurement", "SIMILAR_TO:c")["terms"] == ["coin", "king"]

    # Rule's centroid is the mean of d and e, which are at right angles.
    link(database, similar_theme=0.1)
    themes = {"SeaPort": A_B, "PortSea": A_B, "MoneyRule": C_D / 2**0.5, "RuleMoney": C_D / 2**0.5}
    assert values(cypher, "SIMILAR_THEME", "similarity") == pytest.approx(themes, abs=1e-6)


def test_a_tie_keeps_up_to_six_by_id_and_junctions_are_skipped(database, pairs):
    ring = [(3, 4), (4, 3), (5, 0), (0, 5), (-3, 4), (-4, 3), (-5, 0)]
    load(database, rooms(("hub", 0, 0), ("junction", 0, 1), *((f"p{n}", *at) for n, at in enumerate(ring))))
    assert neighbours(pairs, "hub") == ["p0", "p1", "p2", "p3", "p4", "p5"]
    assert not any("junction" in pair for pair in pairs("NEARBY"))


def test_distance_follows_walkways_through_junctions(database, cypher):
    ways = [("r0", "hall", 2), ("hall", "r4", 2), ("r4", "r1", 30)]
    load(database, museum(walkways=[{"from": a, "to": b, "metres": metres} for a, b, metres in ways]))
    metres = values(cypher, "NEARBY", "metres")
    assert metres["r0r4"] == 4 and "r0r1" not in metres


def test_after_an_edit_link_removes_only_its_own_edges_that_no_longer_hold(database, cypher, pairs):
    load(database, museum())
    cypher("MATCH (b:Presentation {id: 'b'}) SET b.title = 'Boats'")
    cypher("MATCH (a:Presentation {id: 'a'}), (e:Presentation {id: 'e'}) CREATE (a)-[:SIMILAR_TO]->(e)")
    assert link(database)["SIMILAR_TO"] == {"created": 0, "deleted": 2}
    assert pairs("SIMILAR_TO") == mutual("cd") | {("a", "e")}


def test_a_cosine_that_changes_is_brought_up_to_date(database, cypher):
    load(database, museum())
    load(database, museum(presentations=edited("b", text="anchor")))
    assert values(cypher, "SIMILAR_TO", "similarity")["ab"] == 1


def test_linking_again_commits_nothing_and_compares_no_texts(database, monkeypatch):
    load(database, museum())
    version = database.version()
    monkeypatch.delattr(measuring, "term_weights")
    assert {count for counts in link(database).values() for count in counts.values()} == {0}
    assert database.version() == version


@pytest.mark.parametrize(
    ("name", "setting", "typed", "counts"),
    [
        ("similar_to", "similar_to AS", "0.3 AS", {"created": 0, "deleted": 2}),
        ("similar_theme", "similar_theme AS", "0.3 AS", {"created": 2, "deleted": 0}),
        ("nearby", "nearby AS", "1 AS", {"created": 0, "deleted": 10}),
    ],
)
def test_a_curator_can_paste_a_rule_with_another_threshold(database, cypher, name, setting, typed, counts):
    load(database, museum())
    assert cypher(script(f"link/{name}")) == [{"created": 0, "deleted": 0}]
    assert cypher(script(f"link/{name}").replace(f"museum.{setting}", typed)) == [counts]


def test_near_duplicates_are_capped_by_id(database, pairs):
    load(
        database, tables(presentations=[{"id": id, "title": "Portrait"} for id in "abcde"]), similar_to_most=2
    )
    assert {end for start, end in pairs("SIMILAR_TO") if start == "e"} == {"a", "b"}
    assert len(pairs("SIMILAR_TO")) == 10


def test_corrections_hold_both_ways_through_a_reload_until_they_are_undone(database, cypher, pairs):
    load(database, museum())
    cypher(
        """CREATE (:Correction {id: 1, kind: 'unlink', targets: ['b', 'a']}),
        (:Correction {id: 2, kind: 'link', targets: ['a', 'e']}),
        (:Correction {id: 3, kind: 'unlink', targets: ['c', 'd']}),
        (:Correction {id: 4, kind: 'link', targets: ['d', 'c']})"""
    )
    link(database)
    load(database, museum(presentations=edited("a", text="Anchor")))
    assert values(cypher, "SIMILAR_TO", "_source") == dict.fromkeys(["ae", "ea", "cd", "dc"], "curator")
    cypher("MATCH (c:Correction) WHERE c.id <> 3 SET c.undone = datetime()")
    link(database)
    assert pairs("SIMILAR_TO") == mutual("ab")


def test_a_retired_work_has_no_derived_links_and_its_empty_room_is_a_junction(database, pairs):
    load(database, museum())
    load(database, museum(presentations=without("a")))
    assert pairs("SIMILAR_TO") == mutual("cd")
    assert not any("r0" in pair for pair in pairs("NEARBY"))


def test_a_museum_of_one_title_links_nothing(database):
    report = load(database, tables(presentations=[{"id": "a", "title": "The"}]))
    assert all(counts == {"created": 0, "deleted": 0} for counts in report.links.values())


def test_thresholds_are_kept_and_bad_ones_refused(database):
    with pytest.raises(EnfiladeError, match="No museum is loaded"):
        link(database)
    load(database, tables(presentations=WORKS))
    link(database, similar_to=0.3)
    for bad in (
        {"similar_to": 1.5},
        {"similar_to": "nan"},
        {"nearby": 2.5},
        {"nearbyy": 2},
        {"language": "x"},
    ):
        with pytest.raises(EnfiladeError, match=next(iter(bad))):
            link(database, **bad)
    assert (
        settings(database, notice_fr="Bonjour").items() >= {"similar_to": 0.3, "notice_fr": "Bonjour"}.items()
    )
    assert settings(database, similar_to=None)["similar_to"] == 0.2
