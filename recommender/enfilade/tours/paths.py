"""Shortest walks through the building as it is today, for one kind of visitor."""

from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components, dijkstra

from enfilade.museum import Museum
from enfilade.store import cache
from enfilade.tours.building import Building, Edges, rooms_of, storey_of, survey, walls_by_floor, work_points
from enfilade_loader import distances

#: Distances that one network remembers, and networks that one building does.
REMEMBERED, NETWORKS = 6_000_000, 6
#: Metres kept from a closed position whose room is otherwise open, on a path derived from walls.
BERTH = 1.0
#: Metres added to an estimated change of floor for each numbered floor that it passes.
FURTHER_FLOOR = 20.0


class Rules(NamedTuple):
    """What a walk must keep to."""

    step_free: bool = False
    shut: tuple[int, ...] = ()  # positions
    closed_walkways: frozenset[frozenset[str]] = frozenset()


class Step(NamedTuple):
    """One edge of a walk, or one estimate."""

    end: int
    metres: float
    step_free: bool
    estimated: bool
    walkway: int


class Network:
    """The building under some rules. Places with the same `part` can reach one another; -1 is shut."""

    def __init__(self, museum: Museum, building: Building, rules: Rules) -> None:
        self.building, self.rules = building, rules
        places, nodes = len(building.places), len(building.points)
        shut = np.zeros(nodes, bool)
        shut[:places] = np.isin(building.position, rules.shut)
        edges = building.edges
        keep = ~(shut[edges.start] | shut[edges.end]) & (edges.step_free | (not rules.step_free))
        if rules.closed_walkways:
            closed = [frozenset((row["from"], row["to"])) in rules.closed_walkways for row in museum.walkways]
            keep &= ~np.array([*closed, False])[edges.walkway]
        if shut.any() and building.walled.any():
            keep &= ~_trespassing(museum, building, shut[:places])
        # Each way, and only the shortest of parallel edges.
        kept = np.flatnonzero(keep)
        start, end = (np.concatenate([a[kept], b[kept]]) for a, b in (edges[:2], edges[1::-1]))
        kept = np.tile(kept, 2)
        order = np.lexsort((~edges.step_free[kept], edges.metres[kept]))
        self._keys, first = np.unique((start * nodes + end)[order], return_index=True)
        self._edges = Edges(*(column[kept[order[first]]] for column in edges))
        starts = np.searchsorted(self._keys, np.arange(nodes + 1) * nodes)
        self._graph = csr_array((self._edges.metres, self._keys % nodes, starts), shape=(nodes, nodes))

        self.part = np.where(shut, -1, connected_components(self._graph, directed=False)[1])[:places]
        self._guessed = self._join_by_estimates()
        self._rows: dict[int, tuple[np.ndarray, np.ndarray]] = {}

    def metres(self, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
        """Between places; infinite where there is no way."""
        rows = self._reach(starts.tolist())
        return np.array([rows[start][0].take(ends) for start in starts.tolist()]).reshape(
            len(starts), len(ends)
        )

    def walk(self, start: int, end: int) -> list[Step]:
        """The shortest way between two places of one part."""
        metres, previous = self._reach([start])[start]
        if start == end:
            return []
        if previous[end] < 0:
            floor = self.building.floor
            level = floor[start] == floor[end] and self.building.step_free[floor[start]]
            return [Step(end, float(metres[end]), bool(level), True, -1)]
        nodes = [end]
        while nodes[-1] != start:
            nodes.append(previous.item(nodes[-1]))
        nodes.reverse()
        used = self._keys.searchsorted([a * len(previous) + b for a, b in pairwise(nodes)])
        return list(map(Step, nodes[1:], *(column[used].tolist() for column in self._edges[2:])))

    def _join_by_estimates(self) -> np.ndarray:
        """Merge the parts that estimates join, and say which places those are.

        Nothing tells where a walled floor's stairs are, so they are taken to be in its largest part.
        """
        building, floor = self.building, self.building.floor[: len(self.part)]
        guessed = (self.part >= 0) & building.guessed
        for number in np.flatnonzero(building.walled):
            here = guessed & (floor == number)
            guessed &= ~here | (self.part == np.bincount(self.part[here], minlength=1).argmax())
        if self.rules.step_free:
            guessed &= building.step_free[floor]
        self.part = np.where(guessed, len(building.points) + floor * self.rules.step_free, self.part)
        return guessed

    def _reach(self, starts: list[int]) -> dict[int, tuple[np.ndarray, np.ndarray]]:
        """For these places and maybe others: metres to every place, and the node before each on the way."""
        rows, building = self._rows, self.building
        missing = np.array(sorted({start for start in starts if start not in rows}), int)
        if not len(missing):
            return rows
        if len(rows) * len(building.points) > REMEMBERED:
            rows = self._rows = {start: rows[start] for start in starts if start in rows}
        metres, previous = dijkstra(self._graph, indices=missing, return_predecessors=True)
        metres = metres[:, : len(self.part)]
        if building.guessed:
            guess = distances.estimated_between(building.places, missing[:, None], np.arange(len(self.part)))
            storey = np.array([storey_of(name) for name in building.floors])[building.floor[: len(self.part)]]
            guess += FURTHER_FLOOR * np.fmax(np.abs(storey - storey[missing, None]) - 1, 0)
            joined = self._guessed & (self.part == self.part[missing, None]) & np.isinf(metres)
            metres = np.where(joined, np.nan_to_num(guess, posinf=distances.SAME_FLOOR), metres)
        rows.update(zip(missing.tolist(), zip(metres, previous, strict=True), strict=True))
        return rows


class Paths:
    """A building and the networks lately asked of it. Safe to share between threads."""

    def __init__(self, museum: Museum) -> None:
        self.building = survey(museum)
        self._networks: dict[Rules, Network] = {}

    def network(self, museum: Museum, rules: Rules) -> Network:
        network = self._networks.get(rules)
        if network is None:
            network = Network(museum, self.building, rules)
            self._networks = dict([*self._networks.items(), (rules, network)][-NETWORKS:])
        return network


def kept_paths(museum: Museum, file: Path) -> Paths:
    """Paths derived from walls take a moment to find, so they are kept for as long as the building is the same."""
    if not museum.walls:
        return Paths(museum)
    plan = museum.positions.rows, museum.walkways, museum.walls, museum.floors
    stamp = cache.digest(repr(plan), museum.position_of, work_points(museum))
    saved = cache.load(file)
    if saved is not None and saved[0] == stamp:
        return saved[1]
    paths = Paths(museum)
    if paths.building.walled.any():
        places = np.arange(len(paths.building.places))
        paths.network(museum, Rules()).metres(places[:1000], places[:0])
        cache.save(file, (stamp, paths))
    return paths


def _trespassing(museum: Museum, building: Building, shut: np.ndarray) -> np.ndarray:
    """The derived edges that pass too near a shut place, or through a room with nothing open in it."""
    from enfilade.tours.walls import Walls

    edges, points, rooms = building.edges, building.points, rooms_of(building)
    found = np.zeros(len(edges.start), bool)
    for floor in np.intersect1d(building.floor[: len(shut)][shut], np.flatnonzero(building.walled)):
        walls = Walls(walls_by_floor(museum)[building.floors[floor]])
        here = ((building.floor == floor) & np.isfinite(points[:, 0]))[: len(shut)]
        derived = np.flatnonzero((building.floor[edges.start] == floor) & (edges.walkway < 0))
        ends = points[edges.start[derived]], points[edges.end[derived]]
        closed = np.flatnonzero(here & shut)
        reach = np.where(np.isin(rooms[closed], rooms[~shut]), BERTH, np.inf)
        found[derived] = walls.blocked(points[closed], reach, points[np.flatnonzero(here & ~shut)], *ends)
    return found
