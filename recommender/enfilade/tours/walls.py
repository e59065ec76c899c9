"""Where one can walk on a floor that has walls: straight lines between the corners and the places to stand."""

from collections.abc import Sequence

import numpy as np
import shapely
from scipy.spatial import KDTree

from enfilade.museum import Row

#: Metres kept between a path and a wall. A gap narrower than twice this is no doorway.
CLEARANCE = 0.3
#: How far from a work on a wall its visitor stands: the first of these that there is room for.
STAND_BACK = (0.8, 0.45)
#: A point this close to a wall is on it, and may face either way.
ON_WALL = 0.02
#: The most pairs of points that are tried on one floor. Past it, each point tries only its nearest.
PAIRS = 2_000_000


class Walls:
    """The walls of one floor."""

    def __init__(self, walls: Sequence[Row]) -> None:
        self.lines = shapely.MultiLineString([list(zip(w["xs"], w["ys"], strict=True)) for w in walls])
        self.margin = self._thickened(CLEARANCE * 0.9)
        shapely.prepare([self.lines, self.margin])

    def standpoints(self, points: np.ndarray, anchors: np.ndarray) -> np.ndarray:
        """Where to stand for each point: on it if it is clear of the walls, else a step away; NaN if nowhere.

        A point on a wall has two sides. It takes the one in the space that most points share, then the one
        indoors, then the one that faces its anchor, which is the middle of its room.
        """
        steps = np.concatenate([[[0, 0]], *(radius * _compass(16) for radius in STAND_BACK)])
        tried = points[:, None] + steps
        clear = ~shapely.intersects_xy(self.margin, tried[..., 0], tried[..., 1])
        clear[clear[:, 0], 1:] = False
        point, step = clear.nonzero()
        length = np.hypot(*steps[step].T)
        off_wall = points[point] + steps[step] * (ON_WALL / np.maximum(length, ON_WALL))[:, None]
        seen = (step == 0) | ~_meets(self.lines, off_wall, tried[point, step])
        point, spots = point[seen], tried[point, step][seen]

        spaces = shapely.get_parts(self.lines.envelope.buffer(2).difference(self.margin))
        space = np.full(len(spots), len(spaces))
        for number, polygon in enumerate(spaces):
            space[shapely.contains_xy(polygon, *spots.T)] = number
        shared = np.bincount(np.unique(np.column_stack([point, space]), axis=0)[:, 1])[space]
        far = spots[:, None] + _compass(8) * self.lines.envelope.length
        enclosed = _meets(self.lines, spots.repeat(8, axis=0), far.reshape(-1, 2)).reshape(-1, 8).sum(axis=1)
        facing = ~_meets(self.lines, spots, anchors[point])
        room = shapely.distance(self.lines, shapely.points(spots)).round(2)
        order = np.lexsort((-room, -enclosed, ~facing, enclosed < 7, -shared, point))
        placed, first = np.unique(point[order], return_index=True)
        found = np.full(points.shape, np.nan)
        found[placed] = spots[order[first]]
        return found

    def sight_lines(self, places: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The corners that a shortest path can turn at, and the pairs that a straight walk joins.

        In a pair, the places are numbered first and the corners after them.
        """
        corners, sides = self._corners()
        points = np.concatenate([places, corners])
        count = min(len(points), PAIRS // len(points))
        start, end = np.arange(len(points)).repeat(count), KDTree(points).query(points, count)[1].ravel()
        # A shortest path only ever grazes a corner: both of its sides lie to one hand.
        sides = np.concatenate([np.zeros((len(places), 2, 2)), sides])
        for near in (0, 1):
            heading = points[end] - points[start]
            hands = _cross(heading[:, None], sides[(start, end)[near]])
            grazes = hands.prod(axis=1) >= -1e-3 * (heading**2).sum(axis=1)
            start, end = start[grazes], end[grazes]
        pairs = np.unique((np.minimum(start, end) * len(points) + np.maximum(start, end))[start != end])
        start, end = np.divmod(pairs, len(points))
        free = ~_meets(self.margin, points[start], points[end])
        return corners, np.column_stack([start[free], end[free]])

    def blocked(
        self, closed: np.ndarray, reach: np.ndarray, others: np.ndarray, starts: np.ndarray, ends: np.ndarray
    ) -> np.ndarray:
        """Which of the straight walks from `starts` to `ends` enter the ground of a closed point."""
        ground = shapely.union_all([self._ground(*pair, others) for pair in zip(closed, reach, strict=True)])
        shapely.prepare(ground)
        return _meets(ground, starts, ends)

    def _ground(self, point: np.ndarray, reach: float, others: np.ndarray) -> shapely.Geometry:
        """What a point sees within reach, and is nearer to than any of the others is."""
        rays, apart = _compass(48), others - point
        towards = rays @ apart.T
        halfway = np.divide(
            (apart**2).sum(axis=1) / 2, towards, out=np.full(towards.shape, np.inf), where=towards > 0
        )
        lengths = halfway.min(axis=1, initial=min(reach, self.lines.envelope.length))
        drawn = shapely.linestrings([(point, point + ray) for ray in rays * lengths[:, None]])
        to_wall = shapely.distance(shapely.Point(point), shapely.intersection(drawn, self.lines))
        return shapely.Polygon(point + rays * np.fmin(lengths, to_wall)[:, None] * 0.99).buffer(0)

    def _thickened(self, metres: float) -> shapely.Geometry:
        parts = shapely.get_parts(self.lines)
        return shapely.union_all(
            shapely.buffer(parts, metres, cap_style="square", join_style="mitre", mitre_limit=1.5)
        )

    def _corners(self) -> tuple[np.ndarray, np.ndarray]:
        """The outer corners of the thickened walls, and the directions of the two sides of each."""
        solid = shapely.orient_polygons(self._thickened(CLEARANCE).simplify(CLEARANCE / 20))
        rings = [shapely.get_coordinates(ring)[:-1] for ring in shapely.get_rings(shapely.get_parts(solid))]
        points = np.concatenate(rings)
        sides = np.stack(
            [np.concatenate([np.roll(ring, by, axis=0) - ring for ring in rings]) for by in (1, -1)], 1
        )
        sides /= np.linalg.norm(sides, axis=2, keepdims=True)
        outer = _cross(sides[:, 0], sides[:, 1]) < 0
        return points[outer], sides[outer]


def _cross(one: np.ndarray, other: np.ndarray) -> np.ndarray:
    return one[..., 0] * other[..., 1] - one[..., 1] * other[..., 0]


def _compass(count: int) -> np.ndarray:
    angles = np.arange(count) * 2 * np.pi / count
    return np.column_stack([np.cos(angles), np.sin(angles)])


def _meets(shape: shapely.Geometry, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
    return shapely.intersects(shape, shapely.linestrings(np.stack([starts, ends], axis=1)))
