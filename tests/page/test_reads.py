"""The public reads and the QR sheet, over a snapshot made by hand."""

from io import BytesIO

import pytest
import zxingcpp
from fastapi.testclient import TestClient
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from PIL import Image

from enfilade import Guide
from enfilade.web.app import create_app
from enfilade_cypher.errors import EnfiladeError
from tests.support.museums import make_museum

HALL = "hall/1 é&"
WORKS = [
    {"id": "a", "title": "Goddess", "title_fr": "Déesse", "text": "Clay.", "label": 12.0, "position": HALL}
    | {"value": "SECRET", "image": "https://example.org/a.jpg", "audio": "javascript:SECRET"}
    | {"themes": ["Cult"], "exhibit": "shrine", "seconds": 40.0},
    {"id": "b", "title": "Bowl", "label": "A 3", "position": HALL, "image": "file:///SECRET.jpg"},
    {"id": "c", "title": "Cup", "position": HALL},
    {"id": "stored", "title": "SECRET", "on_view": False, "position": "store", "themes": ["SECRET"]},
    {"id": "lent", "title": "SECRET", "until": "2001-01-01", "position": HALL, "label": "12"},
    {"id": "hidden", "title": "SECRET", "position": HALL},
    {"id": "shut", "title": "SECRET", "position": "closed"},
]
POSITIONS = [
    {"id": HALL, "name": "<Hall>", "name_fr": "Salle", "floor": 0, "x": 0.0, "y": 0.0, "alarm": "SECRET"},
    {"id": "entrance", "floor": 0, "x": 20.0, "y": 9.0},
    {"id": "store", "name": "SECRET", "floor": 0, "x": 30.0, "y": 20.0},
    {"id": "vault", "name": "SECRET", "floor": "SECRET"},
    {"id": "closed", "name": "Closed wing", "floor": 0, "open": False},
]
VIEWS = [
    *((f"v{n}", "a", 4) for n in range(5)),
    ("v5", "a"),
    *((f"v{n % 4}", "b", 5) for n in range(12)),
    ("v5", "b"),
    *((f"v{n}", "c", 5, 1) for n in range(5)),
    *((f"v{n}", "c", 1, 2) for n in range(2)),
]


class Held(Guide):
    museum = make_museum(
        WORKS,
        VIEWS,
        positions=POSITIONS,
        corrections=[
            {"kind": "hide", "targets": ["hidden"], "note": "SECRET"},
            {"kind": "tour", "name": "Best", "targets": ["a", "stored"]},
        ],
        settings={"name": "M", "notice": "Ours", "notice_fr": "La nôtre", "_experiment": "SECRET"},
    )


@pytest.fixture
def held(tmp_path):
    return Held(None, tmp_path)


@pytest.fixture
def client(held):
    return TestClient(create_app(held))


def found(client, **keys):
    return [work["id"] for work in client.get("/v1/presentations", params=keys).json()["items"]]


def test_a_work_has_its_public_fields_each_in_the_language_where_there_is_one(client):
    assert client.get("/v1/presentations?id=a&language=fr").json()["items"] == [
        {
            "id": "a",
            "title": "Déesse",
            "text": "Clay.",
            "label": "12",
            "image": "https://example.org/a.jpg",
            "seconds": 40,
            "exhibit": {"id": "shrine", "name": "shrine"},
            "themes": [{"id": "Cult", "name": "Cult"}],
            "position": {"id": HALL, "name": "Salle", "floor": "0", "translated": ["name"]},
            "highly_rated": True,
            "translated": ["title"],
        }
    ]


@pytest.mark.parametrize("path", ["museum", "presentations", "floors/map?floor=0", "position?id=entrance"])
def test_no_read_holds_a_store_a_work_off_view_or_another_column(client, path):
    answer = client.get(f"/v1/{path}")
    assert answer.status_code == 200 and "SECRET" not in answer.text


def test_what_is_not_public_is_answered_as_what_does_not_exist(client):
    assert found(client, id=["stored", "lent", "hidden", "shut", "none"]) == []
    assert found(client, position="store") == found(client, words="secret") == []
    answers = [client.get("/v1/position", params={"id": id}) for id in ("store", "vault", "closed", "none")]
    assert len({(answer.status_code, answer.text) for answer in answers}) == 1
    assert answers[0].status_code == client.get("/v1/floors/map?floor=SECRET").status_code == 404


@pytest.mark.parametrize("key", ["at", "start", "end"])
def test_only_staff_can_tour_from_or_to_a_store_and_a_closed_gallery_is_called_closed(
    sample_guide, cypher, key
):
    cypher(
        "MATCH (door:Position {id: 'entrance'}) CREATE (:Presentation {id: 'crate', on_view: false})"
        "-[:LOCATED_IN]->(:Position {id: 'store', name: 'SECRET'})-[:WALKWAY {metres: 5}]->(door)"
    )
    sample_guide.correct("close", ["room-2a"])
    client = TestClient(create_app(sample_guide))

    def ask(id, **headers):
        return client.post("/v1/tours", json={key: id, "stops": 1}, headers=headers)

    assert ask("store").text == ask("stare").text.replace("stare", "store")
    assert ask("store").status_code == ask("SECRET").status_code == 422
    assert ask("store", Authorization=f"Bearer {client.app.state.staff_token}").status_code == 200
    assert "is closed" in ask("room-2a").text and ask("entrance").status_code == 200


def test_the_map_names_rooms_in_the_language(client):
    assert ">Salle<" in client.get("/v1/floors/map?floor=0&language=fr").text


def test_the_mark_needs_five_visitors_and_counts_only_the_last_rating_of_each(held):
    assert [work.highly_rated for work in held.presentations().items] == [True, False, False]


def test_works_are_found_as_people_type_and_come_in_pages(client):
    assert found(client, label=" 012") == found(client, words="DEESSE god") == ["a"]
    assert found(client, label="a3") == found(client, position=HALL, offset=1, limit=1) == ["b"]
    assert found(client, exhibit="shrine") == ["a"]
    assert client.get("/v1/presentations?limit=0").json() == {"items": [], "total": 3}
    assert client.get("/v1/presentations?limit=101").status_code == 422


def test_the_welcome_offers_only_what_the_museum_can_give(held):
    welcome = held.welcome("fr")
    assert (welcome.notice, welcome.languages, welcome.entrance) == ("La nôtre", ["en", "fr"], "entrance")
    assert (welcome.fixed_tours, welcome.step_free) == ({"Best": 1}, False)
    assert [theme.id for theme in welcome.themes] == ["Cult"]


KEYS = st.sampled_from(
    ["id", "label", "position", "exhibit", "words", "language", "offset", "limit", "floor"]
)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=100)
@given(
    st.sampled_from(["museum", "presentations", "position", "floors/map"]),
    st.dictionaries(KEYS, st.text(max_size=8) | st.integers(), max_size=3),
)
def test_odd_input_is_never_a_server_error(client, path, keys):
    assert client.get(f"/v1/{path}", params=keys).status_code in (200, 404, 422)


def test_files_are_revalidated_and_none_outside_the_page_is_served(client):
    version = client.get("/").headers["etag"]
    assert client.get("/visitor/main.js", headers={"If-None-Match": version}).status_code == 304
    assert version.strip('"') in client.get("/visitor/offline.js").text
    assert client.get("/visitor/..%2Ffiles.py").status_code == 404


def test_the_printed_codes_scan_to_the_guide_and_to_each_public_position(held, new_page):
    page = new_page(device_scale_factor=2)
    page.set_content(held.qr_sheet("https://guide.example.org/"))
    scanned = zxingcpp.read_barcodes(Image.open(BytesIO(page.screenshot(full_page=True))))
    ends = ["", "?at=entrance", "?at=hall%2F1%20%C3%A9%26"]
    assert sorted(code.text for code in scanned) == [f"https://guide.example.org/{end}" for end in ends]
    assert page.locator("h1").all_inner_texts() == ["Welcome", "<Hall>", "entrance"]


@pytest.mark.parametrize("address", [None, "guide.example.org", "https://example.org/guide", "javascript:1"])
def test_an_address_that_would_make_useless_codes_is_refused(held, address):
    with pytest.raises(EnfiladeError, match="address"):
        held.qr_sheet(address)


def test_the_command_takes_the_address_from_the_setting_unless_it_is_given(sample_guide, cli, tmp_path):
    sheet = tmp_path / "codes.html"
    sample_guide.settings(public_url="https://stored.example.org")
    assert cli("qr", sheet).exit_code == 0 and "stored.example.org" in sheet.read_text()
    cli("qr", sheet, "--address", "https://given.example.org", "--position", "room-1a")
    assert sheet.read_text().count("given.example.org") == 1


def test_a_floors_picture_is_linked_from_its_map_and_served_as_it_was_stored(sample_guide, cypher):
    cypher(
        "MATCH (floor:Floor {id: '0'}) SET floor += $more",
        more={"picture": b"\x89PNG", "picture_type": "image/png", "metres_per_pixel": 0.1}
        | {"picture_width": 400, "picture_height": 300},
    )
    client = TestClient(create_app(sample_guide))
    assert 'href="/v1/floors/picture?floor=0"' in client.get("/v1/floors/map?floor=0").text
    assert client.get("/v1/floors/picture?floor=0").content == b"\x89PNG"
    assert client.get("/v1/floors/picture?floor=1").status_code == 404
    cypher("MATCH (floor:Floor {id: '1'}) SET floor.picture = 'upper floor.png'")
    assert client.get("/v1/floors/picture?floor=1").status_code == 404
