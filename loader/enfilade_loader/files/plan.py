"""The walls of `plan.geojson`."""

import json
from pathlib import Path
from typing import Any

import msgspec
import polars as pl

from enfilade_cypher.errors import EnfiladeError
from enfilade_loader.files.documents import read_json
from enfilade_loader.tables import COLUMNS

PLAN = "plan.geojson"
#: How many lists stand around a line in each geometry. A polygon's rings are walls too.
DEPTH = {"LineString": 0, "MultiLineString": 1, "Polygon": 1, "MultiPolygon": 2}


def read_plan(path: Path) -> pl.DataFrame:
    document = read_json(path)
    features = document.get("features") if isinstance(document, dict) else None
    if not isinstance(features, list):
        raise EnfiladeError(f"{path.name} is not a GeoJSON FeatureCollection.")
    walls = []
    for number, feature in enumerate(features, 1):
        try:
            walls += walls_of(feature)
        except (ValueError, msgspec.ValidationError) as error:
            raise EnfiladeError(f"{path.name}, feature {number}: {error}.") from None
    return pl.DataFrame(walls, COLUMNS["walls"], orient="row")


class Geometry(msgspec.Struct):
    type: str
    coordinates: Any = None


class Feature(msgspec.Struct):
    geometry: Geometry | None = None
    properties: dict[str, Any] | None = None


def walls_of(document: Any) -> list[tuple[str, list[float], list[float]]]:
    feature = msgspec.convert(document, Feature)
    if feature.geometry is None or feature.geometry.type in ("Point", "MultiPoint"):
        return []
    if feature.geometry.type not in DEPTH:
        raise ValueError(f"a wall is a line or a polygon, not {feature.geometry.type!r}")
    floor = {key.strip().lower(): value for key, value in (feature.properties or {}).items()}.get("floor")
    if not isinstance(floor, str | int | float):
        raise ValueError("the wall has no 'floor' among its properties")
    lines = [feature.geometry.coordinates]
    for _ in range(DEPTH[feature.geometry.type]):
        lines = [line for group in msgspec.convert(lines, list[list[Any]]) for line in group]
    points = msgspec.convert(lines, list[list[list[float]]])
    for line in points:
        if len(line) < 2 or not all(
            len(point) > 1 and all(abs(one) < 1e12 for one in point) for point in line
        ):
            raise ValueError("a wall needs two or more points, each with a finite x and y")
    name = floor.strip() if isinstance(floor, str) else str(floor).removesuffix(".0")
    return [(name, [point[0] for point in line], [point[1] for point in line]) for line in points]


def write_plan(walls: pl.DataFrame, path: Path) -> None:
    features = [
        {
            "type": "Feature",
            "properties": {"floor": int(floor) if is_whole(floor) else floor},
            "geometry": {"type": "LineString", "coordinates": list(zip(xs, ys, strict=True))},
        }
        for floor, xs, ys in walls.select(pl.col("floor").cast(pl.String), "xs", "ys").iter_rows()
    ]
    path.write_text(json.dumps({"type": "FeatureCollection", "features": features}) + "\n", "utf-8")


def is_whole(text: str) -> bool:
    return text.removeprefix("-").isdecimal() and str(int(text)) == text
