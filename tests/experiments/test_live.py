"""Experiments on a real graph. The museum and its visitors are simulated."""

import json
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta

import pytest
from fastapi.testclient import TestClient

from enfilade import Guide
from enfilade.experiments.design import running
from enfilade.guide.visiting import Event
from enfilade.query import Request
from enfilade.tours.shapes import TourRequest
from enfilade.web.app import create_app
from enfilade_cypher.errors import EnfiladeError
from enfilade_loader.sample import generate
from tests.support.server import wipe

HIGHLIGHTS = ["p40", "p7", "p120"]


@pytest.fixture(scope="module")
def loaded(guide_to):
    return guide_to("sample", lambda: generate("S", seed=0))


@pytest.fixture
def guide(loaded, cypher):
    """Undoing what a test did is quicker than loading the museum again."""
    cypher("MATCH (n) WHERE n:Experiment OR n:Tuning OR n:Correction OR n._token IS NOT NULL DETACH DELETE n")
    cypher("MATCH (n:Enfilade) SET n.default_method = 'rp3beta'")
    cypher(
        "CREATE (:Correction {id: 1, kind: 'tour', name: 'Highlights', targets: $works})", works=HIGHLIGHTS
    )
    return Guide(loaded.database, loaded.home)


def code(guide, arm, skip=0):
    design = running(guide.museum)
    return [f"party {n}" for n in range(400) if design.arms[design.assign(f"party {n}")].name == arm][skip]


def view(guide, token, *works, **keys):
    for work in works:
        guide.record(token, Event(f"{work} {keys}", work, **keys))


def ask(guide, token, **keys):
    return guide.recommend_to(guide.visitor(token), Request(**keys))


def tour(guide, token, **keys):
    return [stop.id for stop in guide.tour_for(guide.visitor(token), TourRequest(**keys)).stops]


def test_each_party_gets_its_arms_method_and_settings_whatever_it_asks_for(guide):
    from enfilade.methods import ease
    from enfilade.query import resolve

    guide.create_experiment("test", {"loose": "ease:regularisation=1", "plain": "default"})
    tokens = [guide.new_visitor(code(guide, arm)).token for arm in ("loose", "loose", "plain")]
    other_worker = Guide(guide.database, guide.home)
    found = [ask(other_worker, token, views=["p1"], method="unified-graph", steps=2) for token in tokens]
    assert [answer.method for answer in found] == ["ease", "ease", "rp3beta"]
    query, best = resolve(guide.museum, Request(views=["p1"])), found[0].items[0]
    scores = ease.fit(guide.museum, "general", regularisation=1).scores([query])[0]
    assert best.score == pytest.approx(scores[guide.museum.works.find(best.id)])
    assert best.score != pytest.approx(guide.recommend(views=["p1"], method="ease").items[0].score)


def test_no_personalisation_ignores_taste_and_a_fixed_tour_is_given_as_published(guide, cypher):
    guide.create_experiment("test", {"none": "none", "fixed": "tour:Highlights"})
    plain, fixed = (guide.new_visitor(code(guide, arm)).token for arm in ("none", "fixed"))
    usual = [stop.id for stop in guide.tour(stops=4).stops]
    assert [stop.id for stop in guide.tour(stops=4, themes=["Burial"]).stops] != usual
    assert tour(guide, plain, stops=4, themes=["Burial"], method="ease") == usual
    view(guide, plain, usual[0], rating=5)
    assert usual[0] not in tour(guide, plain, stops=4)
    assert ask(guide, plain).items == guide.recommend(method="popularity", views=usual[:1]).items
    assert tour(guide, fixed, method="ease") == HIGHLIGHTS
    cypher("MATCH (n:Correction) SET n.undone = datetime()")
    guide.refresh()
    assert len(tour(guide, fixed, stops=5)) == 5


def test_shown_opened_and_viewed_are_counted_apart_and_by_party(guide, cypher):
    early = guide.new_visitor().token
    view(guide, early, "p1", "p2")
    guide.create_experiment("test", {"a": "default", "b": "default"})
    keen, idle = (guide.new_visitor(code(guide, "a")).token for _ in range(2))
    alone, staff = guide.new_visitor(code(guide, "a", 1)).token, guide.new_visitor("b", staff=True).token
    shown = [item.id for item in ask(guide, keen, top=4).items]
    for token in (idle, alone, staff):
        ask(guide, token, top=4)
    assert [guide.record_opened(keen, work) for work in [*shown, *shown]] == [True] * 8
    view(guide, keen, shown[0], rating=1, seconds=60)
    view(guide, keen, shown[0], rating=5, seconds=60)
    view(guide, keen, shown[1], seconds=120)
    view(guide, alone, shown[0], rating=2, seconds=360)
    view(guide, staff, *shown, rating=1)
    answers = [(keen, 1), (keen, 5), (idle, 3), (alone, 1), (staff, 1), (early, 1)]
    assert [guide.record_closing(*answer) for answer in answers] == [True] * 4 + [False] * 2
    guide.stop_experiment("test")
    view(guide, idle, *shown, rating=1)
    assert not guide.record_closing(idle, 1)

    report = guide.experiment_report("test")
    means = {figure.outcome: figure.value for figure in report.means if figure.arm == "a"}
    assert means == pytest.approx({"works": 1, "rating": 3.5, "followed": 0.25, "minutes": 4, "closing": 2.5})
    assert [(a.parties, a.visitors, a.shown, a.opened) for a in report.arms] == [
        (2, 3, 4, 1),
        (0, 0, None, None),
    ]
    assert [c.before for c in report.before_and_after if c.outcome == "works" and c.parties_before] == [2]
    assert cypher("MATCH (:Visitor {_staff: true})-[e:!VIEWED]->() RETURN count(e) AS n") == [{"n": 0}]


def test_time_spent_leaves_out_breaks(guide, cypher):
    guide.create_experiment("test", ["none", "default"])
    token = guide.new_visitor(code(guide, "none")).token
    ask(guide, token)
    for work, minutes in (("p1", 0), ("p2", 7), ("p3", 100), ("p4", 105)):
        cypher(
            "MATCH (v:Visitor)-[:EXPOSED]->(), (p:Presentation {id: $work}) CREATE (v)-[:VIEWED {time: $time}]->(p)",
            work=work,
            time=datetime.now(UTC) + timedelta(minutes=minutes),
        )
    (minutes, _) = (f.value for f in guide.experiment_report("test").means if f.outcome == "minutes")
    assert minutes == pytest.approx(12, abs=0.2)


def test_notes_make_no_guide_read_the_graph_again_and_repeats_commit_nothing(guide, cypher):
    guide.create_experiment("test", ["none", "default"])
    token, read = guide.new_visitor().token, guide.edition.snapshot.work_nodes

    def visit(_=None):
        ask(guide, token)
        guide.record_opened(token, "p1")
        guide.record_closing(token, 4)

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(visit, range(4)))
    version = guide.database.version()
    visit()
    assert guide.database.version() == version
    guide.refresh()
    assert guide.edition.snapshot.work_nodes is read
    edges = cypher(
        "MATCH ()-[e:EXPOSED|SHOWN|OPENED]->() RETURN type(e) AS type, count(e) AS n ORDER BY type"
    )
    assert [tuple(row.values()) for row in edges] == [("EXPOSED", 1), ("OPENED", 1), ("SHOWN", 10)]


def test_notes_are_bounded_listed_to_the_visitor_and_erased_with_them(guide, monkeypatch):
    monkeypatch.setattr("enfilade.guide.exposing.MOST_NOTED", 3)
    guide.create_experiment("test", ["none", "default"])
    ticket = guide.new_visitor()
    for top in (2, 10, 20):
        ask(guide, ticket.token, top=top)
    assert [guide.record_opened(ticket.token, f"p{n}") for n in (1, 2, 3, 4, 1)] == [True] * 3 + [False, True]
    held = guide.held_on(ticket.visitor)
    assert [len(held[kind]) for kind in ("exposed", "shown", "opened")] == [1, 3, 3]
    guide.erase([ticket.visitor])
    assert guide.experiments()[0]["parties"] == 0


def test_a_visitor_whose_request_is_refused_still_counts(guide):
    guide.create_experiment("test", ["none", "default"])
    with pytest.raises(EnfiladeError, match="nowhere"):
        tour(guide, guide.new_visitor().token, start="nowhere")
    assert guide.experiments()[0]["parties"] == 1


def test_nobody_gets_personalisation_during_the_baseline_and_staff_can_try_an_arm(guide):
    guide.create_experiment("test", ["ease", "default"], baseline_days=7)
    assert ask(guide, guide.new_visitor().token).method == "popularity"
    assert ask(guide, guide.new_visitor("ease", staff=True).token).method == "ease"
    report = guide.experiment_report("test")
    assert sum(arm.parties for arm in report.arms) == 0
    assert sum(change.parties_before for change in report.before_and_after if change.outcome == "works") == 1


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"arms": ["none"]}, "from 2 to 16"),
        ({"arms": ["none", "none"]}, "Two arms"),
        ({"arms": ["none", "eese"]}, "Did you mean 'ease'"),
        ({"arms": ["none", "tour:Highlight"]}, "Did you mean 'Highlights'"),
        ({"arms": ["none", "unified-graph:veiwed=2"]}, "no setting 'veiwed'"),
        ({"arms": ["none", "ease:regularisation=NaN"]}, "takes a number"),
        ({"arms": ["none", "als:factors=2.5"]}, "do not work"),
        ({"arms": ["none", "ease"], "primary": "smiles"}, "Unknown outcome"),
        ({"factors": {"recency": range(5), "seed": range(5)}}, "not 25"),
    ],
)
def test_a_design_that_cannot_work_is_refused_and_nothing_starts(guide, keys, message):
    with pytest.raises(EnfiladeError, match=message):
        guide.create_experiment("test", **keys)
    assert guide.experiments() == []


def test_the_calls_of_a_phone_are_harmless_without_an_experiment_and_reports_are_for_staff(guide):
    client = TestClient(create_app(guide))
    phone, staff, stranger = (
        {"Authorization": f"Bearer {token}"}
        for token in (guide.new_visitor().token, client.app.state.staff_token, "x")
    )
    calls = {"/v1/opened": {"presentation": "p1"}, "/v1/closing": {"answer": 5}}
    for stored in (False, True):
        client.post("/v1/recommendations", headers=phone)
        for path, body in calls.items():
            assert client.post(path, json=body, headers=phone).json() == {"stored": stored}
            assert client.post(path, json=body, headers=stranger).status_code == 401
        if not stored:
            guide.create_experiment("<b>", ["none", "default"])
    assert client.post("/v1/closing", json={"answer": 6}, headers=phone).status_code == 422
    assert client.post("/v1/opened", json={"presentation": "x"}, headers=phone).status_code == 422
    assert client.get("/v1/studio/experiments", headers=staff).json()[0]["parties"] == 1
    address = "/v1/studio/experiments/report?name=<b>"
    assert [client.get(path, headers=phone).status_code for path in ("/v1/studio/experiments", address)] == [
        403,
        403,
    ]
    assert client.get(address, headers=staff).json()["result"] == "undecided"
    assert "Experiment: &lt;b&gt;" in client.get(address + "&format=html", headers=staff).text


def test_a_winner_is_found_and_adopted_from_the_command_line(guide, cli, cypher, tmp_path):
    def run(*words):
        return json.loads(cli("experiment", *words, "--format", "json").stdout)

    assert run("size", "--effect", 1)["parties"] > 3 * run("size", "--effect", 2)["parties"] > 100
    run("create", "test", "--arm", "none", "--arm", "new=ease:regularisation=1,recency=0.5", "--parties", 100)
    assert "is running" in cli("experiment", "create", "more", "--arm", "none", "--arm", "ease").stderr
    assert "Too few visitors" in cli("experiment", "adopt", "test").stderr
    tested = ask(guide, guide.new_visitor(code(guide, "new")).token, views=["p1"]).items
    cypher(
        """MATCH (e:Experiment) UNWIND range(0, 99) AS n
        CREATE (v:Visitor {id: 'simulated ' + n, _token: toString(n)})
        CREATE (v)-[:EXPOSED {arm: ['none', 'new'][n % 2], time: datetime() - duration('P1D')}]->(e)
        WITH v, n UNWIND range(1, 2 + n % 3 + 3 * (n % 2)) AS work MATCH (p:Presentation {id: 'p' + work})
        CREATE (v)-[:VIEWED {time: datetime()}]->(p)"""
    )
    assert (
        "“new” wins on works viewed"
        in cli("experiment", "report", "test", "--page", tmp_path / "page").stdout
    )
    assert "<svg" in (tmp_path / "page").read_text("utf-8")
    assert run("adopt", "test")["default_method"] == "ease"
    assert [(row["status"], row["adopted"]) for row in run("list")] == [("stopped", "new")]
    cypher("MATCH (v:Visitor) WHERE v.id STARTS WITH 'simulated' DETACH DELETE v")
    guide.refresh()
    assert guide.recommend(views=["p1"]).items == tested


def test_factors_are_crossed_and_adopting_a_fixed_tour_says_what_it_cannot_do(guide, cli):
    factors = [
        "--factor",
        "method=default,ease",
        "--factor",
        "tour=planned,Highlights",
        "--factor",
        "recency=0.5",
    ]
    assert cli("experiment", "create", "test", *factors).exit_code == 0
    assert [(arm.lists, arm.tours) for arm in guide.experiment_report("test").arms] == [
        (f"{method}:recency=0.5", tours)
        for method in ("rp3beta", "ease")
        for tours in ("personal", "fixed: Highlights")
    ]
    adopted = cli("experiment", "adopt", "test", "--arm", "method=ease tour=Highlights")
    assert "A fixed tour cannot be the default" in adopted.stderr


def test_an_experiment_survives_export_and_load(guide, tmp_path):
    guide.create_experiment("test", ["none", "default"])
    token = guide.new_visitor().token
    view(guide, token, ask(guide, token).items[0].id, rating=4)
    guide.record_opened(token, "p1")
    guide.record_closing(token, 5)
    report = guide.experiment_report("test")
    guide.export(tmp_path / "export")
    wipe(guide.database)
    guide.load(tmp_path / "export")
    assert guide.experiment_report("test") == report
