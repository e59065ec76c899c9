import csv
import json

import neo4j
import pytest

from enfilade_cypher import library
from enfilade_cypher.scripts import script
from tests.curation.conftest import ODD


@pytest.fixture
def ask(small):
    def ask(name, columns, **parameters):
        return [tuple(row[key] for key in columns.split()) for row in small.saved_query(name, parameters)]

    return ask


def test_find_takes_words_an_id_or_a_label(ask):
    assert ask("find", "id position", words="IRON") == [("anchor", "quay"), ("kettle", "kitchen")]
    assert ask("find", "id", words="4") == ask("find", "id", words="ladle") == [("ladle",)]
    assert len(ask("find", "id", most=2)) == 2


def test_a_neighbourhood_keeps_its_place_and_themes_however_few_works_it_shows(ask):
    around = [("LOCATED_IN", "quay"), ("HAS_THEME", "Sea"), ("ABOUT", "anchor")]
    found = ask("neighbourhood", "link id", work="anchor")
    assert found[:3] == around and set(found[3:]) == {("SIMILAR_TO", "hull"), ("SIMILAR_TO", "kettle")}
    assert ask("neighbourhood", "link id", most=1) == found[:4]


def test_the_shared_words_add_up_to_the_similarity(ask):
    link, back, word, visitors = ask("why-linked", "what detail value", work="anchor", other="kettle")
    assert link[1] == "anchor to kettle, from their texts" and back[2] == link[2]
    assert word == ("shared word", "iron", pytest.approx(link[2], abs=1e-3))
    assert visitors == ("visitors", "viewed both", 6)
    assert {("same theme", "Sea"), ("same position", "The Quay")} < set(
        ask("why-linked", "what detail", work="hull", other="anchor")
    )


def test_doubtful_links_cross_themes(ask):
    assert ask("doubtful-links", "work other shared_words") == [("anchor", "kettle", ["iron"])]


def test_themes_rooms_and_isolated_nodes(ask):
    assert ask("themes", "theme works") == [("Home", 3), ("Sea", 2)]
    assert ask("rooms", "room visitors views") == [
        ("The Kitchen", 6, 6),
        ("The Quay", 6, 7),
        ("The Attic", 0, 0),
    ]
    assert ask("rooms", "visitors", since="2026-03-05") == [(2,), (2,), (0,)]
    assert ask("isolated", "kind id") == [("Presentation", "stray")]


def test_a_title_stays_text_in_a_query_and_a_spreadsheet(small, cli):
    found = cli("query", "find", "--param", f"words={ODD}", "--format", "csv")
    assert [row["title"] for row in csv.DictReader(found.stdout.splitlines())] == [f"'{ODD}"]


def test_mistakes_in_a_query_are_explained(small, cli):
    for words, message in {
        "neighborhood": "Did you mean 'neighbourhood'",
        "../load/sweep": "Unknown saved query",
        "neighbourhood -p work=ancor": "Did you mean 'anchor'",
        "visit -p visitor=v11": "Did you mean 'v1'",
        "themes -p least=1": "It takes most",
        "themes -p most=-1": "whole number",
        "themes -p most": "NAME=VALUE",
        "rooms -p since=May": "takes a date",
    }.items():
        result = cli("query", *words.split())
        assert result.exit_code and message in result.stderr


def test_every_query_is_listed_and_gives_browser_the_same_rows(small, cli, cypher):
    assert [row["name"] for row in json.loads(cli("query", "--format", "json").stdout)] == library.names()
    for name in library.names():
        pasted = cypher(cli("query", name, "--show").stdout)
        assert len(pasted) == len(small.saved_query(name)) > 0, name


def test_unseen_tells_not_seen_from_not_measured_and_ignores_staff(ask, cypher):
    cypher(
        "MATCH (w:Presentation {id: 'ladle'}) CREATE (:Visitor {id: 'staff', _staff: true})-[:VIEWED]->(w)"
    )
    assert ask("unseen", "id finding") == [
        ("ladle", "not seen"),
        ("odd", "not measured"),
        ("stray", "not measured"),
    ]
    assert ask("rooms", "visitors")[0] == (6,)


def test_a_visit_is_its_views_in_order_and_then_the_stored_list(small, ask):
    assert set(ask("never-recommended", "finding")) == {("not measured: run enfilade score",)}
    small.score(["v1", "v2"], method="popularity", top=1)
    assert ask("visit", "what id", visitor="v1") == [
        *(("viewed", id) for id in ("anchor", "hull", "kettle")),
        ("recommended", "ladle"),
    ]
    assert ask("never-recommended", "id") == [("odd",), ("stray",), ("anchor",), ("kettle",)]


def scans(plan):
    name = plan["operatorType"].partition("@")[0]
    counted = "FromCountStore" in name
    found = {plan["args"].get("Details", name)} if "Scan" in name and not counted else set()
    return found.union(*map(scans, plan.get("children", ())))


def test_queries_only_read_and_those_about_one_node_scan_nothing(sample_guide, server):
    with neo4j.GraphDatabase.driver(server.uri, auth=(server.username, server.password)) as driver:
        driver.execute_query("CALL db.prepareForReplanning()")
        for name in library.names():
            text, defaults = script(f"saved/{name}"), library.saved(name).defaults
            summary = driver.execute_query(f"EXPLAIN {text}", defaults).summary
            assert summary.query_type == "r"
            found = scans(summary.plan)
            if defaults.keys() & {"work", "visitor"}:
                assert not found, name
            # A query about a whole kind of node reads that kind, but never every node, visitor or view.
            assert all(":" in scan and "Visitor" not in scan and "VIEWED" not in scan for scan in found), name
