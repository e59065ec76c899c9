"""One floor, drawn in the plan's own metres with y growing downward, so that anything can be drawn over it."""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise
from textwrap import wrap

import numpy as np

from enfilade.museum import Museum
from enfilade.tours.building import (
    floor_name,
    floor_of,
    plan_points,
    room_name,
    storey_of,
    walls_by_floor,
    work_points,
)
from enfilade.tours.svg import FAINT, INK, LETTER, PAPER, SOFT, Box, label, path, tag
from enfilade_cypher.errors import UnknownId

#: Where a label may go, nearest first, in steps of its own size: its spot, then rings around it.
_RINGS = np.array(
    [(0, 0)]
    + [
        (radius * np.sin(angle), -radius * np.cos(angle))
        for radius in (0.6, 1.1, 1.6, 2.2, 3, 4, 5.5)
        for angle in np.arange(12) * np.pi / 6
    ]
)


def floors(museum: Museum) -> list[str]:
    """Every floor's id, numbered ones first and from the lowest. It is empty for positions that name none."""
    found = {floor_of(row) for row in museum.positions.rows} | {str(row["id"]) for row in museum.floors}
    found = found | set(walls_by_floor(museum)) or {""}
    return sorted(found, key=lambda id: (np.nan_to_num(storey_of(id), nan=np.inf), id))


class FloorPlan:
    """`view_box` holds the floor with a margin, and `unit` is the size of lettering that reads well on a phone.

    `picture` is the address of the floor's picture. Whoever draws on top claims room with `place` first, and
    the names of rooms then keep out of the way.
    """

    def __init__(self, museum: Museum, floor: str, picture: str | None = None) -> None:
        if floor not in floors(museum):
            raise UnknownId("floor", floor, floors(museum))
        self.museum, self.floor, self.name = museum, floor, floor_name(museum, floor)
        self.walls = [list(zip(w["xs"], w["ys"], strict=True)) for w in walls_by_floor(museum).get(floor, [])]
        self.points = plan_points(museum)
        here = np.array([floor_of(row) == floor for row in museum.positions.rows] + [floor == ""])
        self.positions = np.flatnonzero(here[:-1] & np.isfinite(self.points).all(axis=1))
        marks = work_points(museum)[0]
        shown = here[museum.position_of] & np.isfinite(marks).all(axis=1) & museum.availability().offered
        self.works = np.unique(marks[shown], axis=0)

        row = next((row for row in museum.floors if str(row["id"]) == floor), {})
        size = [
            row.get(name, 0) * row.get("metres_per_pixel", 0) for name in ("picture_width", "picture_height")
        ]
        self.picture = (picture, *size) if picture and min(size) > 0 else None
        corners = [[(0, 0), size]] if self.picture else []
        extent = np.concatenate([self.points[self.positions], self.works, *self.walls, *corners])
        self.drawable = len(extent) > 0
        low, high = (extent.min(axis=0), extent.max(axis=0)) if self.drawable else (np.zeros(2), np.ones(2))
        self.frame(low, high)

    def frame(self, low: np.ndarray, high: np.ndarray) -> None:
        """Show the rectangle between two corners, with nothing placed on it yet."""
        width, height = high - low
        wide = float(max(width, 0.6 * height, 12))
        self.unit = wide / 32
        margin = self.unit * (1.5 if self.walls or self.picture else 3)
        left = float(low[0] - (wide - width) / 2 - margin)
        self.view_box: Box = (left, float(low[1] - margin), wide + 2 * margin, float(height + 2 * margin))
        self._taken, self._inked = np.empty((0, 4)), np.empty((0, 2))
        self.avoid(self.walls)

    def avoid(self, lines: Iterable[Sequence[Sequence[float]]]) -> None:
        """Lines that names and signs should keep off, if they can."""
        stretches = [
            np.linspace(a, b, 2 + min(int(2 * math.dist(a, b) / self.unit), 200))
            for line in lines
            for a, b in pairwise(line)
        ]
        self._inked = np.concatenate([self._inked, *stretches])

    def place(
        self, x: float, y: float, width: float, height: float, *, reach: int = 7, shy: bool = False
    ) -> tuple[float, float] | None:
        """Claim a free middle for something of this size, in `reach` rings around a point; if `shy`, off the lines."""
        left, top, across, down = self.view_box
        half, corner, steps = np.array([width, height]) / 2, np.array([left, top]), _RINGS[: 1 + 12 * reach]
        tried = np.clip(steps * min(width, height) + (x, y), corner + half, corner - half + (across, down))
        cost = np.hypot(*steps.T)
        if shy:
            near = self._inked[(np.abs(self._inked - (x, y)) < half + cost.max() * height).all(axis=1)]
            cost += 0.7 * (np.abs(tried[:, None] - near) < half).all(axis=2).sum(axis=1)
        cost[
            (np.abs(tried[:, None] - self._taken[:, :2]) < half + self._taken[:, 2:]).all(axis=2).any(axis=1)
        ] = np.inf
        if np.isinf(cost.min()):
            return None
        middle = tried[cost.round(6).argmin()]
        self._taken = np.vstack([self._taken, [*middle, *half]])
        return float(middle[0]), float(middle[1])

    def draw(self, names: Mapping[int, str] | None = None) -> str:
        """The whole floor, as elements for an `svg` with this `view_box`."""
        self.avoid((point, point) for point in self.works)
        return self.fabric() + self.room_names(names)

    def fabric(self) -> str:
        """The picture, the walls and a dot for each work. With neither of the first two, the walkways."""
        unit, parts = self.unit, []
        if self.picture:
            href, width, height = self.picture
            parts.append(
                tag("image", href=href, x=0, y=0, width=width, height=height, preserveAspectRatio="none")
            )
        elif not self.walls:
            index, here = self.museum.positions.index, set(self.positions.tolist())
            ways = [[index[row["from"]], index[row["to"]]] for row in self.museum.walkways]
            parts.append(path((self.points[way] for way in ways if here.issuperset(way)), FAINT, unit * 0.12))
        parts.append(path(((point, point) for point in self.works), "#a99f90", unit * 0.38, class_="works"))
        parts.append(path(self.walls, INK, unit * 0.11, class_="walls"))
        return tag("g", *parts, class_="floor", stroke_linecap="round", stroke_linejoin="round")

    def room_names(self, names: Mapping[int, str] | None = None) -> str:
        """Each room's name near its middle, where there is room. A picture is taken to have its own.

        `names` are those of the positions to name. By default, one whose works are all off view is left out,
        as it may be a store.
        """
        museum, rooms = self.museum, defaultdict(list)
        if names is None:
            public = museum.junctions | (museum.located_in.T @ museum.availability().offered > 0)
            names = {position: room_name(museum, position) for position in np.flatnonzero(public).tolist()}
        for position in [] if self.picture else self.positions.tolist():
            if position in names:
                rooms[names[position]].append(position)
        left, top, width, height = self.view_box
        middles = {
            name: (self.points[at].min(axis=0) + self.points[at].max(axis=0)) / 2
            for name, at in rooms.items()
        }
        middles = {
            name: (x, y)
            for name, (x, y) in middles.items()
            if 0 <= x - left <= width and 0 <= y - top <= height
        }
        size, labels = self.unit * float(np.clip(3 / np.sqrt(len(middles) or 1), 0.55, 0.85)), []
        for name, (x, y) in middles.items():
            lines = wrap(name, 14, max_lines=3, placeholder="…") or [""]
            if spot := self.place(
                x, y, max(map(len, lines)) * LETTER * size, len(lines) * 1.15 * size, reach=3, shy=True
            ):
                first = spot[1] - (len(lines) - 1) * 0.575 * size
                labels += [
                    label(line, spot[0], first + n * 1.15 * size, size) for n, line in enumerate(lines)
                ]
        halo = {"stroke": PAPER, "stroke_width": 3, "paint_order": "stroke", "stroke_linejoin": "round"}
        return tag("g", *labels, class_="rooms", fill=SOFT, text_anchor="middle", **halo)
