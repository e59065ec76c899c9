"""Drawing the building: a picture of each floor, its scale, the rooms on it, and the ways between them."""

import secrets
from collections import defaultdict
from io import BytesIO
from typing import Annotated, Literal

import numpy as np
from msgspec import Meta, Struct
from PIL import Image
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from enfilade.museum import Row
from enfilade.tours.building import floor_of
from enfilade_cypher.database import Database
from enfilade_cypher.errors import EnfiladeError

#: Bytes in a floor's picture. Phones download it, and it is stored in the graph.
LARGEST_PICTURE = 10 * 2**20

Name = Annotated[str, Meta(max_length=200)]
Positions = Annotated[list[str], Meta(min_length=1, max_length=5000)]
Metres = Annotated[float, Meta(ge=-100_000, le=100_000)]


class Scale(Struct, tag="scale", forbid_unknown_fields=True):
    floor: Name
    metres_per_pixel: Annotated[float, Meta(ge=1e-4, le=100)]


class Place(Struct, tag="place", forbid_unknown_fields=True):
    """Put a room's positions at a point or, with none, add a junction of this name there."""

    floor: Name
    x: Metres
    y: Metres
    positions: Positions | None = None
    name: Name = "Corridor"


class Join(Struct, tag="join", forbid_unknown_fields=True):
    """Join two rooms, each given as its positions."""

    start: Positions
    end: Positions
    kind: Literal["door", "stairs", "lift"]
    step_free: bool = False


class RubOut(Struct, tag="rub-out", forbid_unknown_fields=True):
    """Remove the walkway between two positions, or one position's place."""

    positions: Annotated[list[str], Meta(min_length=1, max_length=2)]


Stroke = Scale | Place | Join | RubOut


def set_picture(database: Database, floor: str, picture: bytes) -> None:
    try:
        with Image.open(BytesIO(picture), formats=("PNG", "JPEG", "WEBP")) as image:
            (width, height), media = image.size, image.get_format_mimetype()
            if image.getexif().get(0x0112, 1) > 4:  # a photograph that browsers turn on its side
                width, height = height, width
    except (OSError, ValueError, Image.DecompressionBombError):
        raise EnfiladeError(
            "That is not a PNG, JPEG or WebP picture. Export the plan as one of those."
        ) from None
    database.write("studio/picture", floor=floor, picture=picture, type=media, width=width, height=height)


def draw(database: Database, stroke: Stroke) -> None:
    with database.transaction() as transaction:
        if isinstance(stroke, Scale):
            if not transaction.run(
                "studio/scale", floor=stroke.floor, metres_per_pixel=stroke.metres_per_pixel
            ):
                raise EnfiladeError("Upload the floor's picture before setting its scale.")
        elif isinstance(stroke, Place):
            positions = stroke.positions or [f"junction-{secrets.token_hex(4)}"]
            if stroke.positions is None:
                transaction.run("studio/junction", id=positions[0], name=stroke.name)
            if len(
                transaction.run(
                    "studio/place", positions=positions, floor=stroke.floor, x=stroke.x, y=stroke.y
                )
            ) < len(positions):
                raise EnfiladeError("That room is no longer in the museum. Reload the page.")
        elif isinstance(stroke, Join):
            ways = _ways(stroke)
            if transaction.run("studio/join", ways=ways)[0]["drawn"] < len(ways):
                raise EnfiladeError("One of those rooms is no longer in the museum. Reload the page.")
        else:
            transaction.run("studio/rub_out", positions=stroke.positions)


def _ways(join: Join) -> list[Row]:
    """The way between the two rooms' first positions, and from each of those to the others at its point."""
    if set(join.start) & set(join.end):
        raise EnfiladeError("Choose two different rooms to join.")
    step_free = join.step_free and join.kind != "stairs"
    return [{"from": join.start[0], "to": join.end[0], "kind": join.kind, "step_free": step_free}] + [
        {"from": room[0], "to": other, "kind": "room", "step_free": True}
        for room in (join.start, join.end)
        for other in room[1:]
    ]


def layout(database: Database) -> Row:
    """Floors, walls, walkways and spots. A spot is the positions of one room that share a point, or have none."""
    (found,) = database.read("studio/layout")
    positions, spots = found["positions"], defaultdict(list)
    for row, reached in zip(positions, _reached(positions, found["walkways"]), strict=True):
        key = floor_of(row), row.get("building"), row.get("room") or row["id"], row.get("x"), row.get("y")
        spots[str(key)].append(row | {"reached": bool(reached)})
    floors = {str(row["id"]): row for row in found["floors"]}
    return {
        "floors": [
            floors.get(id, {}) | {"id": id} for id in sorted({*floors, *map(floor_of, positions)} or {""})
        ],
        "walls": [wall | {"floor": floor_of(wall)} for wall in found["walls"]],
        "walkways": [way for way in found["walkways"] if way["kind"] != "room"],
        "spots": list(map(_spot, spots.values())),
    }


def _spot(positions: list[Row]) -> Row:
    first = positions[0]
    return {
        "positions": [row["id"] for row in positions],
        "name": str((len(positions) > 1 and first.get("room")) or first.get("name") or first["id"]),
        "building": first.get("building"),
        "floor": floor_of(first),
        "x": first.get("x"),
        "y": first.get("y"),
        "drawn": "_placed" in first,
        "works": sum(row["works"] for row in positions),
        "reached": all(row["reached"] for row in positions),
    }


def _reached(positions: list[Row], walkways: list[Row]) -> np.ndarray:
    """Whether each position is in the joined part with the most works. Without walkways, tours estimate."""
    if not walkways:
        return np.ones(len(positions), bool)
    index = {row["id"]: number for number, row in enumerate(positions)}
    ends = tuple([index[way[side]] for way in walkways] for side in ("from", "to"))
    part = connected_components(
        coo_array((np.ones(len(walkways)), ends), shape=(len(index),) * 2), directed=False
    )[1]
    joined = np.bincount(part) > 1
    return part == np.argmax(joined * (1 + np.bincount(part, [row["works"] for row in positions])))
