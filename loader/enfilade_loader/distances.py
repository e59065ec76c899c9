"""Walking distances between positions: along walkways, else from coordinates, else from room and floor."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

EARTH_RADIUS = 6_371_000.0

# Estimates in metres, for what the museum has not measured.
FLOOR_CHANGE = 50.0
SAME_ROOM, SAME_FLOOR, OTHER_FLOOR = 5.0, 25.0, 75.0
UNMEASURED_WALKWAY = 10.0

Row = Mapping[str, Any]


def numbers(rows: Sequence[Row], name: str) -> np.ndarray:
    """One property of every row, NaN where it is not a number."""
    return np.array(
        [v if isinstance(v := row.get(name), int | float) else np.nan for row in rows], dtype=float
    )


def codes(rows: Sequence[Row], name: str) -> np.ndarray:
    """One property of every row as a number for each distinct value, -1 where it is missing."""
    seen: dict[str, int] = {}
    return np.array(
        [-1 if (v := row.get(name)) is None else seen.setdefault(str(v), len(seen)) for row in rows], int
    )


def coordinates(positions: Sequence[Row]) -> np.ndarray:
    """Each position's x and y in metres, NaN where unknown. Without any x, lat and lon are projected."""
    x, y = numbers(positions, "x"), numbers(positions, "y")
    lat, lon = np.radians(numbers(positions, "lat")), np.radians(numbers(positions, "lon"))
    if np.isnan(x).all() and not np.isnan(lat + lon).all():
        x = EARTH_RADIUS * (lon - np.nanmean(lon)) * np.cos(lat)
        y = EARTH_RADIUS * (lat - np.nanmean(lat))
    return np.column_stack([x, y])


def estimated_distances(positions: Sequence[Row]) -> np.ndarray:
    """Metres between all positions without walkways; infinite where nothing relates two of them."""
    every = np.arange(len(positions))
    return estimated_between(positions, every[:, None], every)


def estimated_between(positions: Sequence[Row], start: np.ndarray, end: np.ndarray) -> np.ndarray:
    """The same for pairs of positions, given as two arrays of indices that broadcast together."""
    room, floor, building = (codes(positions, name) for name in ("room", "floor", "building"))
    level = building * (len(positions) + 1) + floor
    same_level = level[start] == level[end]
    on_floors = (floor[start] >= 0) & (floor[end] >= 0)
    metres = np.where(on_floors, np.where(same_level, SAME_FLOOR, OTHER_FLOOR), np.inf)
    metres[same_level & (room[start] == room[end]) & (room[end] >= 0)] = SAME_ROOM
    x, y = coordinates(positions).T
    # Floors of one name share one plan, also across buildings.
    straight = np.hypot(x[start] - x[end], y[start] - y[end])
    straight += FLOOR_CHANGE * (on_floors & (floor[start] != floor[end]))
    return np.where(start == end, 0.0, np.where(np.isnan(straight), metres, straight))


def walkway_edges(
    positions: Sequence[Row], walkways: Sequence[Row]
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each walkway's two positions as indices, and its metres, estimated where it gives none."""
    index = {position["id"]: number for number, position in enumerate(positions)}
    start, end = (np.array([index[walkway[side]] for walkway in walkways], int) for side in ("from", "to"))
    guess = np.nan_to_num(estimated_between(positions, start, end), posinf=UNMEASURED_WALKWAY)
    given = numbers(walkways, "metres")
    return start, end, np.where(given >= 0, given, guess)


def walkway_lengths(positions: Sequence[Row], walkways: Sequence[Row]) -> np.ndarray:
    """Metres of the shortest single walkway between each two positions, infinite where there is none."""
    start, end, metres = walkway_edges(positions, walkways)
    lengths = np.full((len(positions), len(positions)), np.inf)
    np.minimum.at(lengths, (start, end), metres)
    return np.minimum(lengths, lengths.T)


def walking_distances(positions: Sequence[Row], walkways: Sequence[Row]) -> np.ndarray:
    """Metres between all positions. Two positions that both have walkways are joined only by those."""
    metres = estimated_distances(positions)
    if walkways:
        from scipy.sparse.csgraph import csgraph_from_dense, dijkstra

        lengths = walkway_lengths(positions, walkways)
        joined = np.isfinite(lengths).any(axis=1)
        metres = np.where(joined[:, None] & joined, dijkstra(csgraph_from_dense(lengths, np.inf)), metres)
    return metres
