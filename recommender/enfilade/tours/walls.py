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
#: Each point is joined to those that it sees among this many of the nearest corners, and places to stand.
NEAR_CORNERS, NEAR_PLACES = 96, 32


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
        corners = self._corners()
        points = np.concatenate([places, corners])
        pairs = []
        for targets, offset, most in ((places, 0, NEAR_PLACES), (corners, len(places), NEAR_CORNERS)):
            if count := min(most, len(targets)):
                near = KDTree(targets).query(points, count)[1].ravel() + offset
                pairs.append(np.column_stack([np.arange(len(points)).repeat(count), near]))
        low, high = np.sort(np.concatenate(pairs), axis=1).T
        low, high = np.divmod(np.unique((low * len(points) + high)[low < high]), len(points))
        free = ~_meets(self.margin, points[low], points[high])
        return corners, np.column_stack([low[free], high[free]])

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

    def _corners(self) -> np.ndarray:
        solid = shapely.orient_polygons(self._thickened(CLEARANCE).simplify(CLEARANCE / 20))
        found = [np.empty((0, 2))]
        for ring in shapely.get_rings(shapely.get_parts(solid)):
            points = shapely.get_coordinates(ring)[:-1]
            before, after = points - np.roll(points, 1, axis=0), np.roll(points, -1, axis=0) - points
            found.append(points[before[:, 0] * after[:, 1] > before[:, 1] * after[:, 0]])
        return np.concatenate(found)


def _compass(count: int) -> np.ndarray:
    angles = np.arange(count) * 2 * np.pi / count
    return np.column_stack([np.cos(angles), np.sin(angles)])


def _meets(shape: shapely.Geometry, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
    return shapely.intersects(shape, shapely.linestrings(np.stack([starts, ends], axis=1)))
