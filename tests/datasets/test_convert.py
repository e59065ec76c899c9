import json
from datetime import UTC, datetime

import polars as pl
import pytest
from click.testing import CliRunner

from enfilade.cli import main
from enfilade_cypher.errors import EnfiladeError
from enfilade_loader.datasets import convert
from enfilade_loader.datasets.bird import half_centuries

CATALOGUE = """\
floor,wall_id,room_id,painting name,artist,date,image id,painting left distance,painting right distance,\
Type,Description (fr),Inventory number
1,W1,Room_7,Un,A,Circa 1655,1_01,1,02.00,Oil,Un texte,54.30
1,W1,Room_2,Deux,B,Undated,1_02,,,-,-,
1,W1,Room_7,Trois,B,1901,1_03,11,13,Oil,,
"""
LINE = [{"x": 1000, "y": 200}, {"x": 0, "y": 200}]
MARKS = [{"type": kind, "formToDraw": LINE} for kind in ("window", "stair")]
MOMENTS = "timestamp,floorNumber,paintingId\n"
ROUTES = "userID,trajID,poiID,startTime,poiDuration\nann,1,7,200,0\nann,1,8,100,30\n"


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder


def run(*words):
    return CliRunner().invoke(main, list(map(str, words)), catch_exceptions=False)


@pytest.fixture
def bird(tmp_path):
    plan = {"floors": [{"number": 1, "walls": [{"id": "W1", "position": LINE}], "background": MARKS}]}
    files = {
        "artworks_dataset.csv": CATALOGUE,
        "NMFA_3floors_plan.json": json.dumps(plan),
        "explicit_feedback_visitors.csv": "visitor_id,item_id\n201902181010,1_03\n201902181010,9_99\n",
        "start_obs_artworks/items_201902181020.csv": MOMENTS + "5,1,1_01\n8,1,1_02\n20,1,1_01\n",
        "end_obs_artworks/items_201902181020_end.csv": MOMENTS + ",1,1_02\n26,1,1_01\n",
    }
    return write(tmp_path / "bird" / "data", files)


@pytest.fixture
def cities(tmp_path):
    files = {
        "poi-Edin.csv": "poiID,poiCat,poiLon,poiLat\n7,Park,-3,55\n8,Museum,-4,56\n",
        "poi-Melb.csv": "poiID,poiCat,poiLat,poiLon\n7,Park,-37,144\n8,Museum,-38,145\n",
    }
    return write(tmp_path, files | {"traj-Edin.csv": ROUTES, "traj-Melb.csv": ROUTES})


def test_a_work_hangs_along_its_wall_and_never_past_the_end(bird):
    frames = convert("bird", bird).frames
    assert frames["presentations"].select("x", "y").rows() == [(8.5, 2), (5, 2), (0, 2)]
    assert frames["positions"].select("id", "room", "floor", "x", "y").rows() == [("W1", "Room_7", 1, 5, 2)]
    assert frames["walls"].rows() == [("1", [10, 0], [2, 2])] * 2


def test_an_end_closes_the_latest_start_and_likes_have_no_time(bird):
    notes = []
    views = convert("bird", bird.parent, report=notes.append).frames["views"]
    assert views.select("presentation", "rating", "seconds").rows() == [
        ("1_01", None, None),
        ("1_02", None, None),
        ("1_01", None, 6),
        ("1_03", 5, None),
    ]
    assert views["time"][0] == datetime(2019, 2, 18, 9, 0, 5, tzinfo=UTC)
    assert views["time"][3] is None
    assert set(views["party"]) == {"2019021810"}
    assert "Left out 1 of 2 likes" in notes[-1]


@pytest.mark.parametrize(
    ("date", "halves"),
    [
        ("Circa 1640-4650", ["1600-1649"]),
        ("1650", ["1650-1699"]),
        ("Late 15th century - Early 16th century", ["1450-1499"]),
        ("1st half 17th century", ["1600-1649"]),
        ("18th century", ["1700-1749", "1750-1799"]),
        ("Undated", []),
    ],
)
def test_dates_in_words_become_half_centuries(date, halves):
    assert half_centuries(date) == halves


@pytest.mark.parametrize(
    ("name", "city", "latitude"), [("", "edinburgh", 55), ("", "Melb", -37), ("poi-Melb.csv", None, -37)]
)
def test_a_route_is_put_in_time_order_whichever_way_its_city_is_named(cities, name, city, latitude):
    frames = convert("flickr", cities / name, city).frames
    assert frames["positions"]["lat"][0] == latitude
    assert frames["views"].drop("time").rows() == [("1", "8", 30, "ann"), ("1", "7", None, "ann")]


def test_a_city_must_be_chosen_only_among_several(cities):
    for city in (None, "Paris"):
        with pytest.raises(EnfiladeError, match="--city: Edinburgh, Melbourne"):
            convert("flickr", cities, city)
    (cities / "traj-Melb.csv").unlink()
    assert convert("flickr", cities).records["settings"]["name"] == "Edinburgh"


def test_half_stars_round_up_and_the_stars_are_kept(tmp_path):
    files = {
        "movies.csv": "movieId,title,genres\n1,One,War|Drama\n2,Two,(no genres listed)\n",
        "ratings.csv": "userId,movieId,rating,timestamp\n1,1,3.5,0\n1,2,0.5,0\n",
    }
    frames = convert("movielens", write(tmp_path, files)).frames
    assert frames["presentations"]["themes"].to_list() == [["War", "Drama"], []]
    assert frames["views"].select("rating", "stars").rows() == [(4, 3.5), (1, 0.5)]


def test_jokes_are_graded_in_fifths_and_people_sort_in_file_order(tmp_path):
    row = ",".join(map(str, [5, -10, -2.1, 1.9, 5.9, 10] + [99] * 95))
    views = convert("jester", write(tmp_path, {"jokes.csv": f"{row}\n" * 12})).frames["views"]
    assert views.filter(visitor="01")["rating"].to_list() == [1, 2, 3, 4, 5]
    assert views["visitor"].is_sorted()


@pytest.mark.parametrize("kind", ["bird", "flickr", "movielens", "jester"])
@pytest.mark.parametrize("source", ["absent", "empty", "wrong", "wrong/movies.csv"])
def test_a_wrong_source_gives_one_line_and_writes_nothing(tmp_path, kind, source):
    names = ["artworks_dataset.csv", "NMFA_3floors_plan.json", "movies.csv", "poi-Edin.csv", "traj-Edin.csv"]
    write(tmp_path / "wrong", dict.fromkeys(names, "a,b\n1,2\n"))
    (tmp_path / "empty").mkdir()
    result = run("convert", kind, tmp_path / source, tmp_path / "out")
    assert result.exit_code == 1
    assert len(result.stderr.splitlines()) == 1
    assert str(tmp_path / source) in result.stderr
    assert not (tmp_path / "out").exists()


def test_the_commands_write_csv_and_say_what_they_did(bird, tmp_path):
    result = run("convert", "bird", bird, tmp_path / "nancy", "--format", "json")
    assert {"table": "views", "rows": 4} in json.loads(result.stdout)
    assert "Left out 1 of 2 likes" in result.stderr
    written = pl.read_csv(tmp_path / "nancy" / "presentations.csv", infer_schema=False)
    assert written["id"].to_list() == ["1_01", "1_02", "1_03"]
    assert "simulated" in run("sample", tmp_path / "sample", "--size", "s").stderr
    assert len(pl.read_csv(tmp_path / "sample" / "views.csv")) == 3200


@pytest.mark.parametrize(
    ("kind", "city", "queries"),
    [("bird", None, 6351), ("flickr", "Edin", 2825), ("flickr", "Toro", 1550), ("flickr", "Melb", 2140)],
)
def test_real_visits_hold_the_known_number_of_next_steps(datasets, kind, city, queries):
    timed = convert(kind, datasets / kind, city).frames["views"].drop_nulls("time")
    assert timed.n_unique(["visitor", "presentation"]) - timed["visitor"].n_unique() == queries


def test_the_real_nancy_museum_is_whole(datasets):
    frames = convert("bird", datasets / "bird").frames
    assert (len(frames["presentations"]), len(frames["positions"])) == (359, 155)
    assert frames["views"].filter(rating=5).n_unique(["visitor", "presentation"]) == 4914
    assert frames["views"]["seconds"].count() == 7204 - 1573
    assert frames["positions"].group_by("room").agg(pl.n_unique("floor"))["floor"].max() == 1


def test_the_real_rating_sets_are_whole(datasets):
    assert len(convert("movielens", datasets / "movielens").frames["views"]) == 100_836
    assert len(convert("jester", datasets / "jester").frames["views"]) == 300_000


def test_a_second_run_is_welcome_but_another_museums_tables_are_never_replaced(bird, tmp_path):
    own = write(tmp_path / "own", {"presentations.csv": "id,title\n1,Ours\n"})
    assert "another museum's tables" in run("sample", own).stderr
    assert (own / "presentations.csv").read_text() == "id,title\n1,Ours\n"
    assert [run("convert", "bird", bird, tmp_path / "nancy").exit_code for _ in range(2)] == [0, 0]
    assert run("sample", tmp_path / "nancy").exit_code == 1
