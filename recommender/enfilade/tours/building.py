"""The building as a graph, whatever is open today.

Its nodes are first the *places* that a tour can stop at (the positions, then works that hang at a point of
their own), and then the corners that paths derived from walls turn at.
"""

from collections import defaultdict
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from enfilade.methods.shared import per_catalogue
from enfilade.museum import Museum, Row
from enfilade_loader import distances

#: Beyond this many works with points of their own, a tour walks to their positions instead.
MOST_POINTS = 2500


class Edges(NamedTuple):
    """Two-way links between nodes."""

    start: np.ndarray
    end: np.ndarray
    metres: np.ndarray
    step_free: np.ndarray  # where the museum has said so
    estimated: np.ndarray
    walkway: np.ndarray  # its index among the museum's, -1 where derived from walls


@dataclass(frozen=True, eq=False)
class Building:
    places: list[Row]  # the room, floor, building, x and y of each
    position: np.ndarray  # per place, -1 where it has none
    place_of: np.ndarray  # per work, -1 where it cannot be found
    marks: np.ndarray  # per work: its point on the plan
    points: np.ndarray  # per node: where one stands, NaN where unknown
    floor: np.ndarray  # per node: an index into `floors`
    floors: list[str]
    step_free: np.ndarray  # per floor
    walled: np.ndarray  # per floor: whether its paths are derived from walls
    edges: Edges
    guessed: bool  # whether estimates join the places that no edge can, as there are no walkways

    @property
    def vouches(self) -> bool:
        """Whether the museum has said of any way at all that it is step-free."""
        return bool(self.step_free.any() or self.edges.step_free.any())


def floor_of(row: Row) -> str:
    floor = row.get("floor")
    return (
        "" if floor is None else str(int(floor) if isinstance(floor, float) and floor.is_integer() else floor)
    )


def floor_name(museum: Museum, floor: str) -> str:
    named = next((row.get("name") for row in museum.floors if str(row["id"]) == floor), None)
    return str(named or (f"Floor {floor}" if len(floor) in (1, 2) else floor))


def room_name(museum: Museum, position: int) -> str:
    name = museum.positions.rows[position].get("room") or museum.positions.names[position]
    return str(name).replace("_", " ")


def storey_of(floor: str) -> float:
    """A floor's number, NaN where its id is not one."""
    return float(floor) if floor.removeprefix("-").isdecimal() else np.nan


def walls_by_floor(museum: Museum) -> dict[str, list[Row]]:
    """Where either the walls or the positions name no floor and the other has only one, that is the floor."""
    found = defaultdict(list)
    for wall in museum.walls:
        if len(wall.get("xs", ())) == len(wall.get("ys", ())) > 1:
            found[floor_of(wall)].append(wall)
    floors = {floor_of(row) for row in museum.positions.rows}
    if len(found) == len(floors) == 1 and "" in {*found, *floors}:
        return {floors.pop(): found.popitem()[1]}
    return dict(found)


def plan_points(museum: Museum) -> np.ndarray:
    """Each position's point on the plan. There y grows downward, so latitudes are turned to put north on top."""
    points = distances.coordinates(museum.positions.rows).reshape(-1, 2)
    return points if any("x" in row for row in museum.positions.rows) else points * (1, -1)


@per_catalogue
def work_points(museum: Museum) -> tuple[np.ndarray, np.ndarray]:
    """Each work's own point or else its position's, and whether it is its own."""
    own = np.column_stack([distances.numbers(museum.works.rows, axis) for axis in "xy"])
    has_own = np.isfinite(own).all(axis=1)
    shared = np.vstack([plan_points(museum), [np.nan, np.nan]])[museum.position_of]
    return np.where(has_own[:, None], own, shared), has_own


def survey(museum: Museum) -> Building:
    """Walkways are followed where there are any. A floor that they leave out is walked by its walls."""
    rows, walls = museum.positions.rows, walls_by_floor(museum)
    floors = sorted({floor_of(row) for row in rows} | {""})
    floor = np.array([floors.index(floor_of(row)) for row in rows] + [0])
    said = {str(row["id"]) for row in museum.floors if row.get("step_free") is True}
    step_free = np.array([name in said for name in floors])
    edges = _walkways(museum, floor, step_free)

    (marks, has_own), place_of = work_points(museum), museum.position_of.copy()
    points = plan_points(museum)
    lone = np.setdiff1d(np.arange(len(rows)), [edges.start, edges.end])
    drawn = np.union1d(
        floor[lone[np.isfinite(points[lone, 0])]], floor[place_of[has_own & np.isin(place_of, lone)]]
    )
    drawn = np.setdiff1d(drawn, floor[edges.start][floor[edges.start] == floor[edges.end]])
    walled = np.isin(floors, list(walls)) & np.isin(np.arange(len(floors)), drawn)

    finer = has_own & (walled[floor[place_of]] | (not museum.walkways)) & ((place_of >= 0) | (len(rows) == 0))
    finer = np.flatnonzero(finer if finer.sum() <= MOST_POINTS else [])
    position = np.concatenate([np.arange(len(rows)), place_of[finer]])
    place_of[finer] = len(rows) + np.arange(len(finer))
    points = np.concatenate([points, marks[finer]])
    for empty in np.intersect1d(np.flatnonzero(np.isnan(points[:, 0])), position[len(rows) :]):
        points[empty] = marks[finer[museum.position_of[finer] == empty][0]]
    if (place_of < 0).all():  # a catalogue and no more: everything is in one unknown place
        place_of[:] = len(position)
        position, points = np.append(position, -1), np.vstack([points, [np.nan, np.nan]])
    places = [
        {name: rows[index].get(name) if index >= 0 else None for name in ("room", "floor", "building")}
        | {"x": x, "y": y}
        for index, (x, y) in zip(position.tolist(), points.tolist(), strict=True)
    ]
    building = Building(
        places,
        position,
        place_of,
        marks,
        points,
        floor[position],
        floors,
        step_free,
        walled,
        edges,
        not museum.walkways,
    )
    for number in np.flatnonzero(walled).tolist():
        building = _with_paths(building, number, walls[floors[number]])
    return building


def rooms_of(building: Building) -> np.ndarray:
    """A number for each place's room. A position that names none is a room by itself."""
    named = distances.codes(building.places, "room")
    keys = np.column_stack(
        [building.floor[: len(named)], np.where(named >= 0, named, -2 - building.position)]
    )
    return np.unique(keys, axis=0, return_inverse=True)[1]


def _walkways(museum: Museum, floor: np.ndarray, step_free: np.ndarray) -> Edges:
    start, end, metres = distances.walkway_edges(museum.positions.rows, museum.walkways)
    level = (floor[start] == floor[end]) & step_free[floor[start]]
    said = [
        row.get("step_free", bool(flat) and row.get("kind") != "stairs") is True
        for row, flat in zip(museum.walkways, level, strict=True)
    ]
    unmeasured = ~(distances.numbers(museum.walkways, "metres") >= 0)
    return Edges(start, end, metres, np.array(said, bool), unmeasured, np.arange(len(start)))


def _with_paths(building: Building, floor: int, lines: list[Row]) -> Building:
    """Move a floor's places off its walls, and add its corners and the straight walks between them all."""
    from enfilade.tours.walls import Walls

    walls, points, rooms = Walls(lines), building.points.copy(), rooms_of(building)
    here = np.flatnonzero(((building.floor == floor) & np.isfinite(points).all(axis=1))[: len(rooms)])
    middles = np.array([points[here[rooms[here] == room]].mean(axis=0) for room in rooms[here]])
    points[here] = walls.standpoints(points[here], middles)
    here = here[np.isfinite(points[here, 0])]
    corners, pairs = walls.sight_lines(points[here])
    start, end = np.concatenate([here, len(points) + np.arange(len(corners))])[pairs].T
    points = np.concatenate([points, corners])
    metres = np.hypot(*(points[start] - points[end]).T)
    added = (
        start,
        end,
        metres,
        *(np.full(len(start), same) for same in (building.step_free[floor], False, -1)),
    )
    return replace(
        building,
        points=points,
        floor=np.append(building.floor, np.full(len(corners), floor)),
        edges=Edges(*map(np.concatenate, zip(building.edges, added, strict=True))),
    )
