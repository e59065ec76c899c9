"""Where visitors go. No count here describes fewer than `FEWEST` visitors."""

import math
from dataclasses import dataclass

import numpy as np

from enfilade.museum import Museum, Views, moment

FEWEST = 5


@dataclass(frozen=True)
class Traffic:
    visitors: np.ndarray  # per place: how many viewed something there; 0 where fewer than five did
    flows: list[tuple[int, int, int]]  # from, to, and how many went straight there; busiest first


def views_between(museum: Museum, start: float = -math.inf, end: float = math.inf) -> Views:
    """The views from `start` until just before `end`. Untimed ones count only when neither is given."""
    views = museum.views
    return (
        views if (start, end) == (-math.inf, math.inf) else views[(start <= views.time) & (views.time < end)]
    )


def in_person(views: Views) -> Views:
    """Where most views have a time, the rest are taken for opinions given elsewhere, as in a survey."""
    timed = np.isfinite(views.time)
    return views[timed] if len(views) > timed.sum() > len(views) / 2 else views


def people(groups: np.ndarray, visitor: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each group that occurs, in order, and how many different visitors it has."""
    span = int(visitor.max(initial=0)) + 1
    pairs = _without_repeats(groups.astype(np.int64) * span + visitor)  # far fewer to sort, for days or rooms
    return np.unique(_without_repeats(np.sort(pairs)) // span, return_counts=True)


def _without_repeats(values: np.ndarray) -> np.ndarray:
    return np.concatenate([values[:1], values[1:][values[1:] != values[:-1]]])


def people_in(groups: np.ndarray, visitor: np.ndarray, size: int) -> np.ndarray:
    """How many different visitors each of `size` groups has. A group of -1 is none."""
    counts = np.zeros(size, int)
    found, many = people(groups[groups >= 0], visitor[groups >= 0])
    counts[found] = many
    return counts


def traffic(museum: Museum, views: Views | None = None, places: np.ndarray | None = None) -> Traffic:
    """Traffic by position, or by `places`, which gives each position's room or other group.

    A view of a work before it moved took place somewhere unknown, so it counts for no place.
    """
    views = in_person(museum.views) if views is None else views
    places = np.arange(len(museum.positions)) if places is None else places
    size = int(places.max(initial=-1)) + 1
    moved = np.array([moment(row.get("_moved")) or np.nan for row in museum.works.rows])
    place = np.append(places, -1)[museum.position_of][views.work]
    place[views.time <= moved[views.work]] = -1
    visitors = people_in(place, views.visitor, size)

    a, b = place[:-1], place[1:]
    walked = (np.diff(views.visitor) == 0) & (np.diff(views.time) < 6 * 3600) & (a != b) & (a >= 0) & (b >= 0)
    ways, counts = people(a[walked] * size + b[walked], views.visitor[1:][walked])
    busiest = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts >= FEWEST)]
    flows = [(*divmod(int(ways[way]), size), int(counts[way])) for way in busiest]
    return Traffic(np.where(visitors >= FEWEST, visitors, 0), flows)
