from datetime import UTC, datetime

import networkx as nx
import polars as pl
import pytest
import shapely
from hypothesis import given, settings
from hypothesis import strategies as st

from enfilade_cypher.errors import EnfiladeError
from enfilade_loader.files import read, write_folder
from enfilade_loader.sample import generate
from enfilade_loader.text import term_weights


@pytest.fixture(scope="module", params=["S", "M"])
def museum(request):
    return generate(request.param).frames


def shape(frames):
    works, views = frames["presentations"], frames["views"]
    held = [
        works["exhibit"].n_unique(),
        works["position"].n_unique(),
        len({t for ts in works["themes"] for t in ts}),
    ]
    assert held == [len(frames[name]) for name in ("exhibits", "positions", "themes")]
    return works["title"].n_unique(), *held, views["visitor"].n_unique(), len(views)


@settings(max_examples=15)
@given(st.integers(0, 2**32))
def test_every_seed_gives_the_shape_of_the_papers_museum(seed):
    assert shape(generate("S", seed).frames) == (309, 76, 49, 9, 287, 3200)


def test_the_middle_size_has_its_stated_shape():
    assert shape(generate("M").frames) == (5000, 1230, 400, 40, 100_000, 1_200_000)


def test_the_seed_alone_decides_the_museum():
    first, again, other = (generate(seed=seed).frames for seed in (3, 3, 4))
    assert all(frame.equals(again[name]) for name, frame in first.items())
    assert not first["views"].equals(other["views"])


def test_it_says_that_it_is_simulated():
    assert "simulated" in generate().records["settings"]["name"]


def test_an_unknown_size_is_refused():
    with pytest.raises(EnfiladeError, match="Unknown size 'XL'"):
        generate("XL")


def test_walkways_keep_clear_of_walls_and_measure_their_own_length(museum):
    places = {row["id"]: row for row in museum["positions"].to_dicts()}
    walls = {
        int(floor): shapely.MultiLineString([list(zip(xs, ys, strict=True)) for _, xs, ys in lines.rows()])
        for (floor,), lines in museum["walls"].group_by("floor")
    }
    for way in museum["walkways"].filter(kind="level").to_dicts():
        start, end = places[way["from"]], places[way["to"]]
        line = shapely.LineString([(start["x"], start["y"]), (end["x"], end["y"])])
        assert start["floor"] == end["floor"]
        assert line.distance(walls[start["floor"]]) > 0.5
        assert way["metres"] == pytest.approx(line.length, abs=0.06)


def test_the_lift_makes_every_position_reachable_without_steps(museum):
    ways = museum["walkways"]
    graph = nx.Graph(ways.filter("step_free").select("from", "to").rows())
    assert nx.node_connected_component(graph, "entrance") == set(museum["positions"]["id"])
    assert set(ways.filter(step_free=False)["kind"]) == {"stairs"}


def test_each_work_has_few_similar_texts_however_large_the_museum(museum):
    works = museum["presentations"]
    vectors, _ = term_weights(works["title"].to_list(), works["text"].to_list(), "english")
    neighbours = (vectors[::7] @ vectors.T > 0.2).sum(axis=1) - 1
    assert 2 < neighbours.mean() < 10
    assert neighbours.max() < 30


def test_a_view_ends_before_the_next_begins_and_none_is_repeated(museum):
    views = museum["views"]
    gap = pl.col("time").diff().shift(-1).dt.total_seconds()
    same_visitor = pl.col("visitor") == pl.col("visitor").shift(-1)
    assert views.filter(same_visitor & (gap < pl.col("seconds"))).is_empty()
    assert not views.select("visitor", "presentation").is_duplicated().any()
    assert views["time"].max() < datetime(2026, 12, 31, tzinfo=UTC)


def test_ratings_and_popularity_are_skewed(museum):
    views = museum["views"]
    assert (views["rating"] == 5).mean() == pytest.approx(0.65, abs=0.02)
    assert (views["rating"] < 3).mean() == pytest.approx(0.07, abs=0.02)
    assert views["rating"].is_null().mean() == pytest.approx(0.1, abs=0.02)
    counts = views["presentation"].value_counts(sort=True)["count"]
    assert counts.head(len(counts) // 10).sum() > 0.3 * len(views)


def test_visitors_follow_their_taste_more_than_chance_would():
    frames = generate().frames
    themes = frames["presentations"].select(presentation="id", theme=pl.col("themes").list.first())
    views = frames["views"].join(themes, on="presentation", maintain_order="left")

    def favourite_views(table):
        return table.group_by("visitor", "theme").len().group_by("visitor").agg(pl.max("len"))["len"].sum()

    assert favourite_views(views) > 1.3 * favourite_views(views.with_columns(pl.col("theme").shuffle(0)))


def test_the_written_folder_reads_back_the_same(tmp_path):
    tables = generate()
    write_folder(tables, tmp_path)
    back = read(tmp_path)
    assert back.records == tables.records
    for name, frame in tables.frames.items():
        assert back.frames[name].select(frame.columns).rows() == frame.rows()
