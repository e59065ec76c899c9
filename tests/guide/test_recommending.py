import json
import time

import pytest

from enfilade import EnfiladeError, Guide, UnknownId

LIKED = [{"presentation": "p12", "rating": 5}, {"presentation": "p40"}]


def ids(answer):
    return [item.id for item in answer.items]


def eventually(check):
    for _ in range(300):
        if check():
            return True
        time.sleep(0.1)
    return False


def test_an_answer_holds_all_that_is_eligible_and_nothing_else(sample_guide, cypher):
    cypher("MATCH (work:Presentation {id: 'p1'}) SET work.on_view = false")
    cypher("MATCH (work:Presentation {id: 'p2'}) SET work.until = datetime('2001-01-01')")
    cypher("MATCH (work:Presentation {id: 'p3'}) SET work.from = date('2999-01-01')")
    shut = cypher(
        "MATCH (work)-[:LOCATED_IN]->(place {id: 'room-9b'}) SET place.open = false RETURN work.id AS id"
    )
    answer = sample_guide.recommend(views=LIKED, top=1000, method="unified-graph")
    left_out = {"p1", "p2", "p3", "p12", "p40"} | {row["id"] for row in shut}
    assert sorted(ids(answer)) == sorted(set(sample_guide.museum.works.ids) - left_out)
    assert [(-item.score, item.id) for item in answer.items] == sorted((-i.score, i.id) for i in answer.items)


def test_exhibit_mode_offers_only_that_exhibit(sample_guide, cypher):
    there = {row["id"] for row in cypher("MATCH (work)-[:ABOUT]->({id: 'e4'}) RETURN work.id AS id")}
    assert set(ids(sample_guide.recommend(views=LIKED, mode="exhibit", exhibit="e4", top=99))) == there - {
        "p12",
        "p40",
    }


def test_a_stored_visitor_is_asked_for_as_their_views_would_be(sample_guide, cypher):
    views = cypher(
        "MATCH ({id: 'v7'})-[view:VIEWED]->(work) "
        "RETURN work.id AS presentation, view.rating AS rating ORDER BY view.time, view.order"
    )
    keys = {"mode": "next", "method": "unified-graph"}
    assert sample_guide.recommend(visitor="v7", **keys) == sample_guide.recommend(views=views, **keys)


def test_with_nothing_to_go_on_a_walk_says_that_it_lists_the_most_viewed(sample_guide, cypher):
    most = cypher(
        "MATCH (visitor)-[:VIEWED]->(work) "
        "RETURN work.id AS id, count(DISTINCT visitor) AS n ORDER BY n DESC, id LIMIT 10"
    )
    answer = sample_guide.recommend(method="unified-graph")
    assert ids(answer) == [row["id"] for row in most]
    assert "most viewed" in answer.fallback


@pytest.mark.parametrize("method", [None, "unified-graph", "popularity"])
def test_positions_and_themes_can_be_ranked(sample_guide, method):
    museum = sample_guide.museum
    assert (
        sorted(ids(sample_guide.recommend(views=LIKED, rank="theme", top=99, method=method)))
        == museum.themes.ids
    )
    places = sample_guide.recommend(at="entrance", mode="next", rank="position", top=99, method=method)
    assert set(ids(places)) == set(museum.positions.ids) - {"entrance"}


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"themes": ["maritme"]}, "Did you mean 'Maritime'"),
        ({"views": ["P12"]}, "Did you mean 'p12'"),
        ({"visitor": "v2877"}, "Did you mean 'v287'"),
        ({"at": "entrence"}, "Did you mean 'entrance'"),
        ({"method": "unified"}, "Did you mean 'unified-graph'"),
    ],
)
def test_an_unknown_id_suggests_near_ones(sample_guide, keys, message):
    with pytest.raises(UnknownId, match=message):
        sample_guide.recommend(**keys)


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"top": -1}, "top"),
        ({"views": [{"presentation": "p1", "rating": 9}]}, r"views\[0\].rating"),
        ({"veiws": []}, "veiws"),
        ({"mode": "exhibit"}, "needs an exhibit"),
        ({"method": "popularity", "steps": 3}, "not for popularity"),
    ],
)
def test_a_bad_query_names_its_fault(sample_guide, keys, message):
    with pytest.raises(EnfiladeError, match=message):
        sample_guide.recommend(**keys)


def test_an_empty_database_says_how_to_fill_it(guide):
    with pytest.raises(EnfiladeError, match="enfilade load"):
        guide.recommend()


def test_an_edit_in_browser_shows_in_the_next_command_although_the_snapshot_is_cached(
    sample_guide, cli, cypher
):
    def first():
        printed = cli("recommend", "--view", "p12=5", "--method", "museum-graph", "--format", "json").stdout
        return json.loads(printed)["items"][0]

    before = first()
    assert first() == before
    cypher("MATCH (work:Presentation {id: $id}) SET work.title = 'Renamed'", id=before["id"])
    assert first() == before | {"title": "Renamed"}
    cypher("MATCH (work:Presentation {id: $id})--() DETACH DELETE work", id=before["id"])
    assert first()["id"] != before["id"]


def test_a_held_guide_follows_edits_and_learns_from_them(sample_guide, cypher, server):
    from enfilade_cypher.database import Database

    with Guide(Database(server), sample_guide.home, follow=True) as guide:
        last = ids(guide.recommend(method="popularity", top=309))[-1]
        cypher(
            "MATCH (work:Presentation {id: $id}), (visitor:Visitor) CREATE (visitor)-[:VIEWED]->(work)",
            id=last,
        )
        assert eventually(lambda: ids(guide.recommend(method="popularity", top=1)) == [last])
        cypher("CREATE (:Presentation {id: 'the newest', title: 'New'})")
        assert eventually(
            lambda: ids(guide.recommend(method="popularity", top=310))[::309] == [last, "the newest"]
        )


def test_a_file_of_queries_gives_a_line_each_equal_to_single_answers(sample_guide, cli):
    queries = [{"views": LIKED, "steps": "converged"}, {"themes": ["Trade"], "top": 2}, {"rank": "theme"}]
    lines = cli(
        "recommend", "--queries", "-", input="\r\n\r\n".join(map(json.dumps, queries))
    ).stdout.splitlines()
    found = [[item["id"] for item in json.loads(line)["items"]] for line in lines]
    assert found == [ids(sample_guide.recommend(**query)) for query in queries]


@pytest.mark.parametrize(("lines", "message"), [('{}\n{"top": ', "line 2"), ('{}\n{"at": "?"}', "Query 2")])
def test_a_bad_line_of_queries_is_named_and_nothing_is_printed(sample_guide, cli, lines, message):
    result = cli("recommend", "--queries", "-", input=lines)
    assert (result.exit_code, result.stdout) == (1, "")
    assert message in result.stderr


def test_a_title_that_looks_like_a_formula_stays_text_in_csv(sample_guide, cli, cypher):
    cypher("MATCH (work:Presentation) SET work.title = '=1+1'")
    assert cli("recommend", "--top", 1, "--format", "csv").stdout.splitlines()[1].split(",")[2] == "'=1+1"
