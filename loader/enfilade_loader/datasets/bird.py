"""BIRD: the works, walls, viewings and likes of the Nancy Museum of Fine Arts."""

import re
from collections.abc import Sequence
from pathlib import Path

import msgspec
import polars as pl

from enfilade_cypher.errors import EnfiladeError
from enfilade_loader.datasets.published import Report, in_catalogue, read_text_cells, require
from enfilade_loader.tables import TEXT, Tables

PLAN_UNITS_PER_METRE = 100
#: Marks that close a gap between walls. The plan's doors are shut ones; an open doorway is only a gap.
BARRIERS = ("window", "door", "nextfloor")
#: A visitor's id is the date and hour of the visit, which companions share, and two more digits.
PARTY = pl.col("visitor").str.head(10).alias("party")


class Point(msgspec.Struct):
    x: float
    y: float


class Wall(msgspec.Struct):
    id: str
    position: tuple[Point, Point]


class Mark(msgspec.Struct):
    type: str
    position: list[Point] = msgspec.field(name="formToDraw")


class Floor(msgspec.Struct):
    number: int
    walls: list[Wall]
    background: list[Mark] = []


class Plan(msgspec.Struct):
    floors: list[Floor]


def read(source: Path, report: Report) -> Tables:
    folder = source / "data" if (source / "data").is_dir() else source
    catalogue = read_text_cells(folder / "artworks_dataset.csv").select(pl.all().replace("-", None))
    walls = _walls(folder / "NMFA_3floors_plan.json")
    works = catalogue.join(walls.drop("floor"), on="wall_id", how="left", maintain_order="left")
    presentations = _presentations(works)
    viewings = in_catalogue(_viewings(folder), presentations, "viewings", report)
    if endless := viewings["seconds"].null_count():
        report(f"Kept {endless:,} of {len(viewings):,} viewings without seconds: no end was recorded.")
    likes = read_text_cells(folder / "explicit_feedback_visitors.csv").select(
        visitor="visitor_id", presentation="item_id", rating=pl.lit(5.0)
    )
    views = pl.concat([viewings, in_catalogue(likes, presentations, "likes", report)], how="diagonal")
    frames = {
        "presentations": presentations,
        "positions": _positions(works),
        "walls": walls.select(pl.col("floor").cast(TEXT), "xs", "ys"),
        "views": views.select("visitor", "presentation", "rating", "time", "seconds", PARTY),
    }
    return Tables(
        frames, records={"settings": {"name": "Musée des Beaux-Arts de Nancy", "language": "french"}}
    )


def half_centuries(date: str) -> list[str]:
    """The half-century in which a catalogue's date begins; both halves where it names only a century."""
    start = date.lower().split(" - ")[0]
    if year := re.search(r"\d{4}", start):
        firsts = [int(year[0]) // 50 * 50]
    elif century := re.search(r"(\d+)th century", start):
        early = (int(century[1]) - 1) * 100
        if re.search(r"second half|2nd half|last|late", start):
            firsts = [early + 50]
        else:
            firsts = [early] if re.search(r"first|1st|early", start) else [early, early + 50]
    else:
        firsts = []
    return [f"{first}-{first + 49}" for first in firsts]


def _walls(path: Path) -> pl.DataFrame:
    """Every line that a visitor cannot cross. Only walls proper have an id."""
    rows = []
    for floor in msgspec.json.decode(require(path).read_bytes(), type=Plan).floors:
        lines: list[tuple[str | None, Sequence[Point]]] = [(wall.id, wall.position) for wall in floor.walls]
        lines += [(None, mark.position) for mark in floor.background if mark.type in BARRIERS]
        for name, points in lines:
            xs = [round(point.x / PLAN_UNITS_PER_METRE, 3) for point in points]
            ys = [round(point.y / PLAN_UNITS_PER_METRE, 3) for point in points]
            rows.append({"wall_id": name, "floor": floor.number, "xs": xs, "ys": ys})
    return pl.DataFrame(rows)


def _span(axis: str) -> pl.Expr:
    return pl.col(f"{axis}s").list.last() - pl.col(f"{axis}s").list.first()


def _along_wall(share: pl.Expr | float) -> list[pl.Expr]:
    return [(pl.col(f"{axis}s").list.first() + share * _span(axis)).round(3).alias(axis) for axis in "xy"]


def _presentations(works: pl.DataFrame) -> pl.DataFrame:
    centre = (
        pl.col("painting left distance").cast(float) + pl.col("painting right distance").cast(float)
    ) / 2
    share = (centre / (_span("x") ** 2 + _span("y") ** 2).sqrt()).clip(0, 1).fill_null(0.5)
    themes = pl.col("themes")
    dated = pl.Series([half_centuries(date or "") for date in works["date"]], dtype=pl.List(TEXT))
    return works.with_columns(themes=dated).select(
        pl.col("image id").alias("id"),
        pl.col("painting name").alias("title"),
        pl.col("Description (fr)").alias("text"),
        pl.col("wall_id").alias("position"),
        *_along_wall(share),
        themes,
        "artist",
        "date",
        period=pl.when(themes.list.len() == 1).then(themes.list.first()),
        type="Type",
        inventory="Inventory number",
    )


def _positions(works: pl.DataFrame) -> pl.DataFrame:
    """A wall is in the room that most of its works name, which outvotes the catalogue's slips."""
    room = pl.col("room_id").mode().min().over("wall_id").alias("room")
    walls = works.with_columns(room).unique("wall_id", keep="first", maintain_order=True)
    number = pl.int_range(1, pl.len() + 1).over("room")
    return walls.select(
        pl.col("wall_id").alias("id"),
        pl.format("{}, wall {}", pl.col("room").str.replace("_", " "), number).alias("name"),
        "room",
        pl.col("floor").cast(pl.Int64),
        *_along_wall(0.5),
    )


def _moments(folder: Path) -> pl.DataFrame:
    """The starts or the ends of all viewings, in seconds since each visit began."""
    files = sorted(require(folder).glob("items_*.csv"))
    if not files:
        raise EnfiladeError(f"{folder} holds no items_*.csv files.")
    return pl.concat(
        read_text_cells(file).select(
            visitor=pl.lit(file.stem.split("_")[1]),
            presentation="paintingId",
            moment=pl.col("timestamp").cast(float),
        )
        for file in files
    ).drop_nulls()


def _viewings(folder: Path) -> pl.DataFrame:
    """An end closes the latest start at the same work before it. A start that none closes has no seconds."""
    starts = _moments(folder / "start_obs_artworks").with_row_index("row")
    ends = _moments(folder / "end_obs_artworks").sort("moment")
    closed = ends.join_asof(
        starts.sort("moment"),
        on="moment",
        by=["visitor", "presentation"],
        coalesce=False,
        check_sortedness=False,
    )
    dwell = closed.group_by("row").agg(seconds=(pl.col("moment") - pl.col("moment_right")).min().round(2))
    hour = (PARTY + "00").str.to_datetime("%Y%m%d%H%M", time_unit="us", time_zone="Europe/Paris")
    time = hour.dt.convert_time_zone("UTC") + pl.duration(microseconds=(pl.col("moment") * 1e6).round())
    return starts.join(dwell, on="row", how="left", maintain_order="left").with_columns(time=time)
