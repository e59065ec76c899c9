from io import BytesIO

import polars as pl
import pytest
from fastapi.testclient import TestClient
from PIL import Image

from enfilade import EnfiladeError
from enfilade.curation.drawing import Join, Place, RubOut, Scale
from enfilade.web.app import create_app
from enfilade_loader.tables import Tables

ROOMS = Tables(
    {
        "presentations": pl.DataFrame(
            {"id": list("abcd"), "title": list("ABCD"), "position": ["x1", "x2", "y", "z"]}
        ),
        "positions": pl.DataFrame({"id": ["x1", "x2", "y", "z"], "room": list("XXYZ"), "floor": [0] * 4}),
    }
)


def picture(width, height):
    Image.new("L", (width, height), 255).save(file := BytesIO(), "PNG")
    return file.getvalue()


def test_every_studio_call_needs_the_staff_token(sample_guide):
    client = TestClient(create_app(sample_guide))
    visitor = {"Authorization": f"Bearer {sample_guide.new_visitor().token}"}
    paths = client.get("/openapi.json").json()["paths"]
    calls = [(method, path) for path in paths if "studio" in path for method in paths[path]]
    assert len(calls) > 10
    assert {client.request(*call).status_code for call in [*calls, ("get", "/studio")]} == {401}
    assert {client.request(*call, headers=visitor).status_code for call in calls} == {403}


def test_a_preview_changes_nothing_and_tells_what_link_then_does(sample_guide):
    version = sample_guide.database.version()
    preview = sample_guide.preview_link("similar_to", 0.3)
    assert sample_guide.database.version() == version
    assert sample_guide.link(similar_to=0.3)["SIMILAR_TO"] == {
        "created": 0,
        "deleted": preview["removed"]["count"],
    }
    assert sample_guide.museum.similar_to.nnz == preview["links"][1] < preview["links"][0]


def test_a_work_with_thousands_of_neighbours_lists_a_few_and_counts_the_rest(sample_guide, cypher):
    cypher(
        "MATCH (work:Presentation {id: 'p1'}) UNWIND range(1, 3000) AS n "
        "CREATE (work)-[:SIMILAR_TO]->(:Presentation {id: 'copy ' + n, title: 'Copy'})"
    )
    groups = sample_guide.surroundings("p1")["groups"]
    assert groups[0]["total"] > 3000
    assert sum(len(group["members"]) for group in groups) < 100


def test_a_drawing_keeps_its_place_on_the_picture_and_survives_a_reload(guide):
    guide.load(ROOMS)
    guide.set_floor_picture("0", picture(200, 100))
    guide.draw(Scale("0", 0.1))
    guide.draw(Place("0", 2, 5, ["x1", "x2"]))
    guide.draw(Place("0", 12, 5, ["y"]))
    guide.draw(Join(["x1", "x2"], ["y"], "door", step_free=True))
    guide.draw(Scale("0", 0.2))
    guide.set_floor_picture("0", picture(400, 200))
    guide.load(ROOMS)
    layout = guide.layout()
    assert layout["floors"][0]["metres_per_pixel"] == pytest.approx(0.1)
    assert [(spot["name"], spot["x"], spot["reached"]) for spot in layout["spots"]] == [
        ("X", 4, True),
        ("y", 24, True),
        ("z", None, False),
    ]
    tour = guide.tour(stops=3, start="x2", step_free=True)
    assert ({stop.id for stop in tour.stops}, tour.metres) == (set("abc"), pytest.approx(20))
    guide.draw(RubOut(["y"]))
    assert (guide.layout()["walkways"], guide.layout()["spots"][1]["x"]) == ([], None)


def test_what_is_not_a_picture_is_refused(sample_guide):
    with pytest.raises(EnfiladeError, match="PNG, JPEG or WebP"):
        sample_guide.set_floor_picture("0", b"<svg onload='alert(1)'/>")
