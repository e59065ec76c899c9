import threading
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from hashlib import sha256

import pytest

from enfilade_cypher.errors import EnfiladeError
from enfilade_loader.graph import NeedsConsent, load, loading, schema, settings
from tests.graph.small import NOON, ROOMS, VIEWS, WORKS, edited, museum, tables, view, without

NEW = {"id": "f", "title": "Mask"}


def views(cypher):
    rows = cypher("MATCH (v)-[r:VIEWED]->(w) RETURN v.id + w.id AS ends, r.rating AS rating ORDER BY r.order")
    return [(row["ends"], row["rating"]) for row in rows]


def test_rows_become_nodes_and_every_view_is_kept_in_order(database, cypher, node, pairs):
    report = load(database, museum(presentations=edited("a", year=1850, title="'}) DETACH DELETE n //")))
    assert node("Presentation", "a").items() >= {"year": 1850, "title": "'}) DETACH DELETE n //"}.items()
    assert pairs("ABOUT") == {("a", "a"), ("b", "b"), ("c", "c"), ("d", "case"), ("e", "case")}
    assert views(cypher) == [("v1a", 5), ("v2c", None), ("v1b", None), ("v2c", None), ("v1a", 2)]
    assert cypher(
        "MATCH ()-[r:VIEWED {seconds: 12.5}]->() RETURN r.time = datetime('2024-05-01T12:00Z') AS ok"
    ) == [{"ok": True}]
    assert node("Visitor", "v1")["party"] == "family" and node("Floor", "0")
    assert (report.views_added, report.tables["presentations"].added) == (5, list("abcde"))


def test_loading_twice_commits_nothing(database):
    ways = [{"from": "r0", "to": "r1", "metres": metres} for metres in (9, 4, 4)]
    walls = [{"floor": "0", "xs": [0, 1], "ys": [2, 2]}]
    whole = museum(presentations=edited("a", until=NOON), walkways=ways, walls=walls)
    load(database, whole)
    version = database.version()
    report = load(database, whole)
    assert database.version() == version
    assert (report.tables, report.views_added, report.views_already_stored) == ({}, 0, 5)


def test_an_overlapping_log_adds_only_what_is_new(database, cypher, node):
    load(database, museum())
    log = [*VIEWS[1:], view("v2", "c", party="class"), view("v3", "2", 1), view("v3", "zz"), view("v4", "zz")]
    report = load(database, tables(views=log))
    assert views(cypher)[5:] == [("v2c", None), ("v3b", None)]
    assert report.unknown_works == {"zz": 2} and node("Visitor", "v4") is None
    assert node("Visitor", "v2")["party"] == "class"


def test_an_id_comes_before_a_label_and_a_shared_label_names_nothing(database, cypher):
    labels = [work | {"label": label} for work, label in zip(WORKS, ["b", "7", "7", "8", "9"], strict=True)]
    report = load(database, tables(presentations=labels, views=[view("v", name) for name in "b78"]))
    assert views(cypher) == [("vb", None), ("vd", None)]
    assert report.unknown_works == {"7": 1}


def test_erased_visitors_and_expired_views_do_not_come_back(database, cypher):
    settings(database, retention_days=30)
    cypher("CREATE (:Erasure {id: $id})", id=sha256(b"v2").hexdigest())
    recent = view("v3", "a") | {"time": datetime.now(UTC) - timedelta(days=29)}
    report = load(database, museum(views=[*VIEWS, recent]))
    assert views(cypher) == [("v3a", None)]
    assert (report.views_erased, report.views_expired) == (2, 3)


def test_a_work_that_leaves_is_retired_with_its_history_and_can_return(database, cypher, node, dump):
    load(database, museum())
    first = dump()
    assert load(database, museum(presentations=without("a"))).tables["presentations"].retired == ["a"]
    assert node("Presentation", "a")["_retired"] and len(views(cypher)) == 5
    assert load(database, museum()).tables["presentations"].returned == ["a"]
    assert dump() == first


def test_retiring_most_of_a_source_needs_consent(database):
    load(database, museum())
    version, few = database.version(), tables(presentations=WORKS[:2])
    with pytest.raises(NeedsConsent, match="3 of the 5"):
        load(database, few)
    assert database.version() == version
    assert load(database, few, yes=True).tables["presentations"].retired == list("cde")


def test_a_source_touches_only_its_own_works(database, node):
    load(database, museum())
    show = tables(
        "show", presentations=[NEW, {"id": "a", "title": "Another"}], positions=[{"id": "r0", "x": 99}]
    )
    assert load(database, show).held_elsewhere == {"a": "catalogue"}
    assert node("Presentation", "a")["title"] == "The ship" and node("Position", "r0")["x"] == 0
    assert load(database, museum()).tables == {}


def test_an_export_with_tonights_name_is_still_the_same_source(database):
    load(database, tables("monday", presentations=WORKS))
    report = load(database, tables("tuesday", presentations=[*without("e"), NEW]))
    assert (report.source, report.tables["presentations"].retired) == ("monday", ["e"])


def test_a_reload_clears_what_the_file_gave_and_keeps_what_people_added(database, cypher, node, pairs):
    rooms = [*ROOMS[:4], {"id": "r4"}]
    load(database, museum(presentations=edited("a", artist="Anon"), positions=rooms))
    cypher(
        """MATCH (a:Presentation {id: 'a'}), (r0:Position {id: 'r0'}), (r4:Position {id: 'r4'}), (t:Theme {id: 'Rule'})
        SET a.note = 'Fragile', r4.x = 5.0, r4.y = 6.0
        CREATE (r0)-[:WALKWAY {_source: 'curator'}]->(r4), (a)-[:HAS_THEME]->(t),
          (:Visitor {id: 'live', _token: 'x'})-[:VIEWED {event: '1'}]->(a)"""
    )
    load(
        database,
        museum(presentations=edited("a", themes=[]), positions=rooms, walkways=[{"from": "r1", "to": "r2"}]),
    )
    assert "artist" not in node("Presentation", "a") and node("Presentation", "a")["note"] == "Fragile"
    assert node("Position", "r4")["x"] == 5 and node("Theme", "Sea") is None
    assert pairs("WALKWAY") == {("r0", "r4"), ("r1", "r2")}
    assert ("a", "Rule") in pairs("HAS_THEME") and ("livea", None) in views(cypher)


def test_a_room_that_empties_goes_unless_someone_has_placed_it(database, cypher, node):
    rooms = [{"id": room["id"], "floor": 2} for room in ROOMS]
    load(database, tables(presentations=WORKS, positions=rooms))
    cypher("MATCH (room:Position {id: 'r0'}) SET room.x = 1.0, room.y = 1.0")
    load(database, tables(presentations=[work | {"position": "r4"} for work in WORKS], positions=rooms[4:]))
    assert node("Position", "r0")["floor"] == 2 and node("Position", "r1") is None


def test_a_collection_that_grows_large_gets_fewer_links_from_each_work(database, monkeypatch):
    monkeypatch.setattr(loading, "LINK_BUDGET", 250)
    assert load(database, museum()).settings == {}
    assert load(database, museum(presentations=[*WORKS, NEW])).settings == {"similar_to_most": 41}


def test_a_work_moved_by_hand_is_not_put_in_two_places(database, cypher, pairs):
    load(database, museum())
    cypher(
        """MATCH (a:Presentation {id: 'a'})-[old:LOCATED_IN]->(), (r4:Position {id: 'r4'})
        DELETE old CREATE (a)-[:LOCATED_IN]->(r4)"""
    )
    assert load(database, museum()).placed_by_hand == ["a"]
    assert [room for work, room in pairs("LOCATED_IN") if work == "a"] == ["r4"]


def test_an_absent_table_leaves_its_part_alone(database):
    load(database, museum(walkways=[{"from": "r0", "to": "hall"}], themes=[{"id": "Unused"}]))
    version = database.version()
    load(database, tables(presentations=WORKS))
    assert database.version() == version


def test_a_moved_work_remembers_its_last_view_at_the_old_place(database, node):
    load(database, museum())
    load(database, museum(presentations=edited("a", position="r4"), views=[view("v9", "a", 500)]))
    assert node("Presentation", "a")["_moved"] == NOON + timedelta(minutes=9)
    assert "_moved" not in node("Presentation", "b")


def test_a_dry_run_writes_nothing_and_tells_what_the_load_then_does(database, cypher):
    version = database.version()
    assert load(database, museum(), dry_run=True).views_added == 5
    assert database.version() == version
    load(database, museum())
    cypher("CREATE (:Correction {id: 1, kind: 'tour', name: 'Highlights', targets: ['a', 'c']})")
    version = database.version()
    change = museum(presentations=[*edited("b", title="Boats")[1:], NEW | {"position": "annex"}])
    report = load(database, change, dry_run=True)
    assert database.version() == version
    works = report.tables["presentations"]
    assert (works.added, works.changed, works.retired) == (["f"], ["b"], ["a"])
    assert (report.tours_affected, report.unplaced_rooms) == ({"Highlights": ["a"]}, ["annex"])
    assert load(database, change).tables == report.tables


def bigger():
    return museum(presentations=[*edited("a", title="New"), NEW], views=[view("v1", "f"), view("v5", "a")])


@pytest.mark.parametrize("killed", [False, True])
def test_a_load_that_fails_or_dies_leaves_the_museum_whole(guide, dump, monkeypatch, killed):
    guide.load(museum())
    before = dump()

    def stop(_):
        if killed:
            patch.setattr(schema, "_sweep", lambda _: None)
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(loading, "apply_rules", stop)
        guide.load(bigger())
    seen = guide.museum
    assert (list(seen.works.ids), len(seen.views.work), sorted(seen.visitors)) == (
        list("abcde"),
        5,
        ["v1", "v2"],
    )
    assert (dump() == before) != killed, "only a load that lives can clean up"
    guide.load(museum())
    assert dump() == before


def test_a_load_waits_for_whoever_holds_the_lock(database, node):
    load(database, museum())
    second = threading.Thread(target=load, args=(database, tables("show", presentations=[NEW])))
    with loading.exclusive(database, commit=False):
        second.start()
        second.join(2)
        assert second.is_alive() and node("Presentation", "f") is None
    second.join()
    assert node("Presentation", "f")


def test_two_loads_at_once_run_in_turn(database, cypher):
    reports = []
    threads = [threading.Thread(target=lambda: reports.append(load(database, museum()))) for _ in range(2)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert sorted(report.views_added for report in reports) == [0, 5]
    assert len(views(cypher)) == 5


def test_a_visitor_erased_during_a_load_stays_erased(database, cypher, node, monkeypatch):
    load(database, museum())
    write = loading.visits.write_views

    def erase_first(*arguments):
        cypher(
            "MATCH (v:Visitor {id: 'v1'}) DETACH DELETE v CREATE (:Erasure {id: $id})",
            id=sha256(b"v1").hexdigest(),
        )
        return write(*arguments)

    monkeypatch.setattr(loading.visits, "write_views", erase_first)
    load(database, bigger())
    assert node("Visitor", "v1") is None and node("Visitor", "v5")


def test_a_visit_may_span_batches(database, cypher, monkeypatch):
    monkeypatch.setattr(loading.visits, "VIEWS_PER_BATCH", 2)
    load(database, museum())
    assert [ends for ends, _ in views(cypher)] == ["v1a", "v2c", "v1b", "v2c", "v1a"]


@pytest.mark.parametrize(
    "foreign", ["(:Visitor {name: 'Theirs'})", "(:Enfilade {id: 'enfilade', format: 2})"]
)
def test_a_graph_that_is_not_ours_is_refused_untouched(database, cypher, foreign):
    cypher(f"CREATE {foreign}")
    version = database.version()
    with pytest.raises(EnfiladeError, match="left untouched"):
        load(database, museum())
    assert database.version() == version


def test_bookkeeping_names_are_refused(database):
    with pytest.raises(EnfiladeError, match="_retired"):
        load(database, tables(presentations=edited("a", _retired=True)))
    with pytest.raises(EnfiladeError, match="curator"):
        load(database, museum(), source="curator")


def log(*minutes, start):
    visitor = f"7@20240501T12{start:02}00"
    return replace(
        tables(views=[view(visitor, "1", minute) for minute in minutes]), visit_gap=1800, by_label=True
    )


def test_a_log_that_starts_in_the_middle_of_a_visit_continues_it(database, cypher):
    load(database, tables(presentations=[*WORKS, {"id": "1", "title": "Not the work labelled 1"}]))
    load(database, log(0, 5, start=0))
    load(database, log(5, 10, start=5))
    assert views(cypher) == [("7@20240501T120000a", None)] * 3


@pytest.mark.parametrize(("erased", "again"), [(0, log(5, 10, start=5)), (5, log(0, 5, start=0))])
def test_an_erased_visit_stays_out_wherever_the_next_log_cuts_it(database, cypher, erased, again):
    load(database, tables(presentations=WORKS))
    cypher("CREATE (:Erasure {id: $id})", id=sha256(f"7@20240501T12{erased:02}00".encode()).hexdigest())
    assert load(database, again).views_erased == 2
    assert views(cypher) == []
