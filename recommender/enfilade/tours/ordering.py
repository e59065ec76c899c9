"""A short order for given stops. A route is an array of nodes whose first and last stay; costs are symmetric."""

from functools import lru_cache

import numpy as np

from enfilade.tours.coverage import SLIGHT

#: The most stops in a row that are moved elsewhere together.
LONGEST_RUN = 3


def length(cost: np.ndarray, route: np.ndarray) -> float:
    return float(cost[route[:-1], route[1:]].sum())


def detours(cost: np.ndarray, route: np.ndarray) -> np.ndarray:
    """Edges of the route by all nodes: what calling at the node on that edge adds."""
    rows = cost.take(route, axis=0)
    added = rows[:-1] + rows[1:]
    added -= cost[route[:-1], route[1:]][:, None]
    return added


def with_stops(cost: np.ndarray, route: np.ndarray, stops: list[int]) -> np.ndarray:
    """Each stop put in where it adds least."""
    for stop in stops:
        added = cost[stop, route[:-1]] + cost[stop, route[1:]] - cost[route[:-1], route[1:]]
        edge = added.argmin() + 1
        route = np.concatenate([route[:edge], [stop], route[edge:]])
    return route


def shortened(cost: np.ndarray, route: np.ndarray, *, runs: int = LONGEST_RUN) -> np.ndarray:
    """Reverse stretches (2-opt) and move runs of stops (or-opt) until neither helps."""
    route = route.copy()
    # Rounding can make the two directions of a walk differ, and so a move seem to help for ever.
    for _ in range(4 * len(route) if len(route) > 3 else 0):
        between = cost.take(route, axis=0).take(route, axis=1)
        if not _reverse(between, route) and not any(_move(between, route, run) for run in range(1, runs + 1)):
            break
    return route


def shortest(cost: np.ndarray, route: np.ndarray, kicks: int) -> np.ndarray:
    """The best of `shortened` over some tries, each of which first exchanges two stretches of the best so far."""
    random, best = np.random.default_rng(0), shortened(cost, route)
    for _ in range(kicks if len(route) > 5 else 0):
        a, b, c = np.sort(random.permutation(len(route) - 1)[:3] + 1)
        tried = shortened(cost, np.concatenate([best[:a], best[b:c], best[a:b], best[c:]]))
        if length(cost, tried) < length(cost, best) - SLIGHT:
            best = tried
    return best


@lru_cache(256)
def _band(rows: int, columns: int, low: int, high: int) -> np.ndarray:
    """Infinite where column less row lies from `low` to `high`, and 0 elsewhere."""
    apart = np.arange(columns) - np.arange(rows)[:, None]
    return np.where((low <= apart) & (apart <= high), np.float32(np.inf), np.float32(0))


def _reverse(between: np.ndarray, route: np.ndarray) -> bool:
    edges = between.diagonal(1)
    change = between[:-1, :-1] + between[1:, 1:] - edges - edges[:, None]
    change += _band(*change.shape, -len(route), 1)
    moves = _apart(change, 0)
    for first, last in moves:
        route[first + 1 : last + 1] = route[last:first:-1]
    return bool(moves)


def _move(between: np.ndarray, route: np.ndarray, run: int) -> bool:
    """Row r is the run that follows node r, and column c is the edge that it would move to."""
    count = len(route) - 1 - run
    if count < 2:
        return False
    edges = between.diagonal(1)
    saved = edges[:count] + edges[run:] - between.diagonal(run + 1)
    heads, tails = between[1 : count + 1], between[run:-1]
    forward, backward = heads[:, :-1] + tails[:, 1:], tails[:, :-1] + heads[:, 1:]
    change = np.minimum(forward, backward) - edges - saved[:, None]
    change += _band(*change.shape, 0, run)
    moves = _apart(change, run)
    for before, edge in moves:
        moved = route[before + 1 : before + 1 + run][
            :: 1 if forward[before, edge] <= backward[before, edge] else -1
        ]
        if edge < before:
            route[edge + 1 : before + 1 + run] = np.concatenate([moved, route[edge + 1 : before + 1]])
        else:
            route[before + 1 : edge + 1] = np.concatenate([route[before + 1 + run : edge + 1], moved])
    return bool(moves)


def _apart(change: np.ndarray, run: int) -> list[tuple[int, int]]:
    """The best moves that shorten the route and share no edge, so that all can be made at once."""
    columns = change.argmin(axis=1)
    least = change[np.arange(len(change)), columns]
    rows = (least < -SLIGHT).nonzero()[0]
    rows = rows[least[rows].argsort(kind="stable")]
    moves, taken = [], 0
    for row, column in zip(rows.tolist(), columns[rows].tolist(), strict=True):
        span = (2 << max(row + run, column)) - (1 << min(row, column))
        if not span & taken:
            taken |= span
            moves.append((row, column))
    return moves
