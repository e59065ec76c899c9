import asyncio
import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from fastapi.testclient import TestClient

from enfilade.query import Request
from enfilade.web.app import create_app
from enfilade.web.gathering import Gathering
from enfilade_cypher.errors import UnknownId


def ids(response):
    return [item["id"] for item in response.json()["items"]]


def test_http_gives_what_python_gives(client, sample_guide):
    keys = {"views": [{"presentation": "p12", "rating": 5}], "mode": "next", "top": 4, "explain": True}
    items = client.post("/v1/recommendations", json=keys).json()["items"]
    expected = sample_guide.recommend(**keys).items
    assert [(item["id"], item["reason"]) for item in items] == [(item.id, item.reason) for item in expected]
    tour = client.post("/v1/tours", json={"stops": 3}).json()
    assert [stop["id"] for stop in tour["stops"]] == [stop.id for stop in sample_guide.tour(stops=3).stops]
    assert client.post("/v1/interview").json()["question"]["id"] == sample_guide.interview().question.id


def test_requests_that_arrive_together_get_their_own_answers_and_refusals(sample_guide):
    asked = [Request(views=[f"p{n}"], top=n % 7, mode="next" if n % 3 else None) for n in range(1, 71)]
    asked[40].views = ["unknown"]

    async def at_once():
        gathering = Gathering(sample_guide)
        return await asyncio.gather(*map(gathering.answer, asked), return_exceptions=True)

    with ThreadPoolExecutor() as apart:  # Playwright may be running a loop in this thread
        found = apart.submit(asyncio.run, at_once()).result()
    assert isinstance(found.pop(40), UnknownId)
    for request, answer in zip(asked[:40] + asked[41:], found, strict=True):
        assert [item.id for item in answer.items] == [item.id for item in sample_guide.answer(request).items]


def test_a_view_changes_the_very_next_answer_and_counts_once(client, arrive):
    _, headers = arrive()
    first = ids(client.post("/v1/recommendations", headers=headers))[0]
    event = {"id": "1", "presentation": first, "rating": 5}
    assert [client.post("/v1/views", json=event, headers=headers).json()["new"] for _ in range(2)] == [
        True,
        False,
    ]
    after = client.post("/v1/recommendations", headers=headers)
    assert first not in ids(after)
    (held,) = client.get("/v1/visitor", headers=headers).json()["views"]
    assert held == event | {"time": held["time"]}
    assert after.json() == client.post("/v1/recommendations", json={"views": [held]}).json()


def test_visitors_are_kept_apart_even_with_one_event_id_and_party(client, arrive):
    (code, one), (_, other) = arrive(party="class 5"), arrive(party="class 5")
    client.post("/v1/views", json={"id": "1", "presentation": "p1"}, headers=one)
    client.post("/v1/views", json={"id": "1", "presentation": "p2"}, headers=other)
    assert [view["presentation"] for view in client.get("/v1/visitor", headers=other).json()["views"]] == [
        "p2"
    ]
    for path in ("recommendations", "tours", "interview"):
        assert client.post(f"/v1/{path}", json={"visitor": code}, headers=other).status_code == 403
        assert client.post(f"/v1/{path}", json={"visitor": code}).status_code == 401


def test_staff_may_name_a_visitor_and_their_trials_teach_nothing(client, staff, arrive, sample_guide):
    assert ids(client.post("/v1/recommendations", json={"visitor": "v1"}, headers=staff))
    code, headers = arrive(staff)
    assert client.post("/v1/views", json={"id": "1", "presentation": "p1"}, headers=headers).is_success
    sample_guide.refresh()
    assert code not in sample_guide.museum.visitors


def test_a_token_is_neither_stored_nor_logged(client, arrive, cypher, capsys):
    code, headers = arrive()
    held = client.get("/v1/visitor", headers=headers).text
    logged = capsys.readouterr().err
    stored = str(cypher("MATCH (visitor:Visitor {id: $id}) RETURN properties(visitor)", id=code))
    assert headers["Authorization"].split()[1] not in logged + stored + held
    assert json.loads(logged.splitlines()[-1])["route"] == "GET /v1/visitor"


def test_public_errors_suggest_nothing_that_could_be_off_view(client):
    response = client.post("/v1/recommendations", json={"views": ["P12"]})
    assert (response.status_code, response.json()) == (422, {"detail": "Unknown presentation 'P12'."})


@pytest.mark.parametrize(
    ("path", "content", "status"),
    [
        ("recommendations", b"{", 422),
        ("recommendations", b'{"at": "\xff"}', 422),
        ("recommendations", b'{"engine": "gds"}', 401),
        ("recommendations", b'{"steps": 900}', 401),
        ("recommendations", b" " * 300_000, 413),
        ("tours", b'{"stops": 100000}', 422),
        ("views", b'{"id": "1", "presentation": "p1"}', 401),
    ],
    ids=lambda value: str(value)[:24],
)
def test_a_bad_request_is_refused_with_its_reason(client, path, content, status):
    response = client.post(f"/v1/{path}", content=content)
    assert response.status_code == status
    assert response.json()["detail"]


def test_a_view_of_an_unknown_work_is_not_acknowledged(client, arrive):
    _, headers = arrive()
    assert client.post("/v1/views", json={"id": "1", "presentation": "?"}, headers=headers).status_code == 422


def test_a_class_arrives_together_but_a_flood_is_told_to_wait(sample_guide):
    client = TestClient(create_app(sample_guide, arrivals=4))
    responses = [client.post("/v1/visitors") for _ in range(50)]
    assert [response.status_code for response in responses[:40]] == [201] * 40
    assert responses[-1].status_code == 429
    assert int(responses[-1].headers["Retry-After"]) <= 15


def test_requests_from_one_address_are_limited(sample_guide):
    client = TestClient(create_app(sample_guide, rate=1))
    assert {client.get("/healthz").status_code for _ in range(40)} == {200, 429}


def test_metrics_are_for_this_machine_and_for_staff(client, staff):
    client.get("/healthz")
    assert client.get("/metrics").status_code == 401
    assert 'route="GET /healthz",status="200"' in client.get("/metrics", headers=staff).text


def test_no_public_answer_names_a_stored_work_or_its_store(client, cypher):
    cypher(
        "MATCH (work:Presentation {id: 'p12'})-[old:LOCATED_IN]->(), (door:Position {id: 'entrance'}) DELETE old "
        "SET work.on_view = false, work.shelf = 'VAULT shelf', work.title = 'VAULT title' "
        "CREATE (work)-[:LOCATED_IN]->(:Position {id: 'VAULT', name: 'VAULT', room: 'VAULT', floor: 0, x: 1, y: 1})"
        "-[:WALKWAY {metres: 5}]->(door)"
    )
    seen = {"views": ["p12"]}
    for path, keys in [
        ("recommendations", seen | {"explain": True, "mode": "next"}),
        ("recommendations", seen | {"explain": True, "method": "museum-graph"}),
        ("recommendations", seen | {"rank": "position", "top": 99}),
        ("tours", seen),
        ("tours", {"done": ["p12"]}),
        ("tours", {"include": ["p12"]}),
    ]:
        assert "VAULT" not in client.post(f"/v1/{path}", json=keys).text, keys
    standing = {"at": "VAULT", "explain": True, "method": "museum-graph"}
    assert client.post("/v1/recommendations", json=standing).status_code == 422
