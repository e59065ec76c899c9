"""The building: on each floor, rows of rooms whose doors line up. As on a page, y grows downward."""

import math
from itertools import pairwise, product
from typing import Any, NamedTuple

import polars as pl
import shapely

from enfilade_loader.sample.phrases import PHRASES

ROOM_WIDTHS, ROOM_DEPTH, HALL_DEPTH, DOOR_WIDTH, SHAFT = (12.0, 9.0, 14.0, 10.0), 10.0, 7.0, 2.0, 3.0
#: Where a room's positions stand, as shares of its width and depth from its centre.
SPOTS = {
    "centre": (0.0, 0.0),
    "north-west": (-0.28, -0.32),
    "south-east": (0.28, 0.32),
    "north-east": (0.28, -0.32),
    "south-west": (-0.28, 0.32),
}
#: The metres that one floor costs. The lift's include the wait.
CLIMBS = {"stairs": 14.0, "lift": 24.0}
FLOOR_NAMES = ("Ground floor", "First floor", "Second floor", "Third floor", "Fourth floor")

Row = dict[str, Any]


class Grid(NamedTuple):
    floors: int
    rows: int
    columns: int


class Room(NamedTuple):
    floor: int
    row: int
    column: int

    @property
    def bounds(self) -> tuple[float, float, float, float]:
        edges = [ROOM_WIDTHS[column % len(ROOM_WIDTHS)] for column in range(self.column + 1)]
        top = SHAFT + self.row * ROOM_DEPTH
        return sum(edges[:-1]), top, sum(edges), top + ROOM_DEPTH


def build(grid: Grid, count: int) -> dict[str, pl.DataFrame]:
    """Positions come in the order of a visit, each with the `theme` of its room."""
    rooms = _route(grid)
    spots = _furnish(rooms, count - 1)
    lobby = spots[rooms[0], "centre"]
    left, _, right, bottom = rooms[0].bounds
    entrance = lobby | {
        "id": "entrance",
        "name": "Entrance",
        "room": "Entrance Hall",
        "y": bottom + HALL_DEPTH / 2,
    }
    pairs = [(entrance, lobby), *_level_pairs(spots, grid)]
    walkways = [_walkway(a, b, math.dist((a["x"], a["y"]), (b["x"], b["y"])), "level") for a, b in pairs]
    outlines = [(room.floor, shapely.box(*room.bounds)) for room in rooms]
    outlines.append((0, shapely.box(left, bottom, right, bottom + HALL_DEPTH)))
    passages = [(a["floor"], [(a["x"], a["y"]), (b["x"], b["y"])]) for a, b in pairs]
    passages.append((0, [(entrance["x"], entrance["y"]), (entrance["x"], bottom + 2 * HALL_DEPTH)]))

    shafts = {"stairs": (0, 0, "north-west"), "lift": (grid.rows - 1, grid.columns - 1, "south-east")}
    for kind, (row, column, spot) in shafts.items():
        landings = [spots[Room(floor, row, column), spot] for floor in range(grid.floors)]
        walkways += [_walkway(below, above, CLIMBS[kind], kind) for below, above in pairwise(landings)]
        x, y = landings[0]["x"], bottom + SHAFT / 2 if row else SHAFT / 2
        for landing in landings:
            landing["name"] = f"{landing['room']}, by the {kind}"
            outlines.append((landing["floor"], shapely.Point(x, y).buffer(SHAFT / 2, cap_style="square")))
            passages.append((landing["floor"], [(x, landing["y"]), (x, y)]))
    return {
        "positions": pl.DataFrame([entrance, *spots.values()]),
        "walkways": pl.DataFrame(walkways),
        "floors": pl.DataFrame(
            {"id": str(n), "name": FLOOR_NAMES[n], "step_free": True} for n in range(grid.floors)
        ),
        "walls": pl.DataFrame(
            wall for floor in range(grid.floors) for wall in _walls(floor, outlines, passages)
        ),
    }


def _route(grid: Grid) -> list[Room]:
    """Rooms as a visitor meets them: to and fro from the entrance, and back on the next floor."""
    columns = list(range(grid.columns))
    winding = [(grid.rows - 1 - n, column) for n in range(grid.rows) for column in columns[:: (-1) ** n]]
    return [Room(floor, *place) for floor in range(grid.floors) for place in winding[:: (-1) ** floor]]


def _furnish(rooms: list[Room], count: int) -> dict[tuple[Room, str], Row]:
    spots = {}
    for number, room in enumerate(rooms):
        series, kind = divmod(number, len(PHRASES["rooms"]))
        name, theme = PHRASES["rooms"][kind]
        name += f" {series + 1}" if series else ""
        left, top, right, bottom = room.bounds
        for letter, spot in zip("abcde"[: len(range(number, count, len(rooms)))], SPOTS, strict=False):
            across, down = SPOTS[spot]
            spots[room, spot] = {
                "id": f"room-{number + 1}{letter}",
                "name": f"{name}, {spot}",
                "room": name,
                "floor": room.floor,
                "x": round(left + (0.5 + across) * (right - left), 1),
                "y": round(top + (0.5 + down) * (bottom - top), 1),
                "theme": theme,
            }
    return spots


def _level_pairs(spots: dict[tuple[Room, str], Row], grid: Grid) -> list[tuple[Row, Row]]:
    """A room's centre leads to its corners, along the row, and in some columns across rows."""
    pairs: list[tuple[Row, Row]] = []
    for room in (room for room, spot in spots if spot == "centre"):
        centre, *corners = (spots[room, spot] for spot in SPOTS if (room, spot) in spots)
        pairs += [(centre, corner) for corner in corners]
        pairs += product(corners[:2], corners[2:])
        beyond = [room._replace(column=room.column + 1)]
        if room.column % 3 == 0 or room.column == grid.columns - 1:
            beyond.append(room._replace(row=room.row + 1))
        pairs += [(centre, spots[other, "centre"]) for other in beyond if (other, "centre") in spots]
    return pairs


def _walkway(start: Row, end: Row, metres: float, kind: str) -> Row:
    return {
        "from": start["id"],
        "to": end["id"],
        "metres": round(metres, 1),
        "step_free": kind != "stairs",
        "kind": kind,
    }


def _walls(floor: int, outlines: list[tuple[int, Any]], passages: list[tuple[int, Any]]) -> list[Row]:
    """The outlines of a floor's rooms, with a door cut wherever a passage goes through."""
    solid = shapely.union_all([outline.boundary for level, outline in outlines if level == floor])
    ways = shapely.MultiLineString([points for level, points in passages if level == floor])
    walls = shapely.line_merge(solid.difference(ways.buffer(DOOR_WIDTH / 2, cap_style="flat"))).normalize()
    corners = (shapely.get_coordinates(wall.simplify(0)).round(2) for wall in walls.geoms)
    return [{"floor": str(floor), "xs": xy[:, 0].tolist(), "ys": xy[:, 1].tolist()} for xy in corners]
