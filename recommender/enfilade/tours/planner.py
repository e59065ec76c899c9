"""Choice and order together: the route of the highest quality that fits a budget of time.

An iterated local search. Each round either overfills the best route around some work or cuts a stretch out of
it, shortens the order, trims the route back to the budget and fills what is left, by gain per minute
throughout. The number of rounds depends only on the size of the problem, so an answer can be repeated.
"""

import numpy as np

from enfilade.tours.coverage import SLIGHT, Coverage
from enfilade.tours.ordering import detours, length, shortened, with_stops

#: Rounds of the search for a very short route, and the nodes at which a route gets half as many.
ROUNDS, SLOWDOWN = 46, 30
#: A route with fewer nodes than this is cheap enough to start afresh, and to polish in every round.
SHORT = 40
#: Stops that cost no time still compare by their gain.
INSTANT = 1e-3


def costs(walking: np.ndarray, viewing: np.ndarray) -> np.ndarray:
    """Minutes between nodes, the last two being the start and the end, with half of each stop's time on each side."""
    half = np.append(viewing, [0, 0]) / 2
    return walking + half + half[:, None]


class Planner:
    """Nodes are the coverage's candidates, then the start and the end. `bonus` rewards a stop for being one."""

    def __init__(
        self,
        coverage: Coverage,
        cost: np.ndarray,
        budget: float,
        most: int,
        required: list[int],
        bonus: float = 0,
    ) -> None:
        self.coverage, self.cost, self.budget, self.most, self.bonus = (
            coverage,
            cost,
            budget + SLIGHT,
            most,
            bonus,
        )
        self.required = np.zeros(len(cost), bool)
        self.required[required] = True
        self.random = np.random.default_rng(0)

    def plan(self, route: np.ndarray, effort: float = 1) -> np.ndarray:
        """Improve on a route that holds the required stops and fits."""
        best = self._settled(self._filled(route, self.budget))
        highest = self._value(best)
        for number in range(round(effort * max(ROUNDS / (1 + (len(best) / SLOWDOWN) ** 2), 3))):
            if number == 0:
                tried = self._filled(route, self.budget * 1.1, haste=0.2)
            elif number % 4 == 2 and len(best) < SHORT:
                tried = self._filled(self._seeded(route, best), self.budget * 1.1, haste=0.6)
            else:
                tried = self._overfilled(best) if number % 2 else self._cut(best)
            tried = self._settled(tried)
            value = self._value(tried)
            if len(tried) < SHORT and value != highest and value[0] > highest[0] - 0.03 * abs(highest[0]):
                tried = self._polished(tried)
                value = self._value(tried)
            if value > highest:
                best, highest = tried, value
        return self._polished(shortened(self.cost, best))

    def trimmed(self, route: np.ndarray) -> np.ndarray:
        """Drop the stops, or whole stretches, that give least for their time until the route fits or cannot."""
        while True:
            edges = self.cost[route[:-1], route[1:]]
            late, surplus = edges.sum() - self.budget, len(route) - 2 - self.most
            held = self.required[route[1:-1]]
            if (late <= 0 and surplus <= 0) or held.all():
                return route
            losses = self.coverage.losses(route[1:-1]) + self.bonus
            if late <= 0:
                route = np.delete(route, 1 + np.where(held, np.inf, losses).argmin())
                continue
            # Row a and column b stand for dropping the stops from a to b. Time saved beyond the need is worth less.
            lost, kept, elapsed = losses.cumsum(), held.cumsum(), edges.cumsum()
            saved = elapsed[1:] - (elapsed - edges)[:-1, None]
            saved -= self.cost.take(route[:-2], axis=0).take(route[2:], axis=1)
            saved = np.maximum(np.minimum(saved, (late + 2 * saved) / 3), INSTANT)
            ratio = (lost - (lost - losses)[:, None] + SLIGHT) / saved
            ratio[np.tri(len(lost), k=-1, dtype=bool) | (kept != (kept - held)[:, None])] = np.inf
            lasts, keep = ratio.argmin(axis=1), np.ones(len(route), bool)
            least = ratio[np.arange(len(lasts)), lasts]
            firsts = least.argsort()[: 1 + len(route) // 12].tolist()
            for first in firsts:
                last = lasts[first]
                if first != firsts[0] and (late <= 0 or least[first] > 1.3 * least[firsts[0]]):
                    break
                if keep[first : last + 3].all():
                    keep[first + 1 : last + 2] = False
                    late -= saved[first, last]
            route = route[keep]

    def _value(self, route: np.ndarray) -> tuple[float, float]:
        """Quality first, then time to spare."""
        minutes = length(self.cost, route)
        if minutes > self.budget:
            return -np.inf, 0
        quality = self.coverage.quality(self.coverage.cover(route[1:-1]))
        return round(quality + self.bonus * len(route), 8), -minutes

    def _settled(self, route: np.ndarray) -> np.ndarray:
        route = shortened(self.cost, route, runs=1)
        return self._filled(self.trimmed(route), self.budget)

    def _seeded(self, route: np.ndarray, known: np.ndarray) -> np.ndarray:
        """Force in one work that a known route lacks, drawn by what it and its neighbours would add."""
        gains = self.coverage.gains(self.coverage.cover(known[1:-1])) + self.bonus
        gains[known[1:-1]] = 0
        drawn = (gains * self.random.random(len(gains)) ** 2).argsort()[-3:]
        nearness = np.maximum(1 - self.cost[drawn, :-2] * 4 / self.budget, 0)
        seed = int(drawn[(nearness @ np.maximum(gains, 0) + gains[drawn]).argmax()])
        return route if seed in route else with_stops(self.cost, route, [seed])

    def _overfilled(self, route: np.ndarray) -> np.ndarray:
        """Go over the budget for a promising work, however far away it is, and for others on the way."""
        route = self._seeded(route, route)
        limit = max(length(self.cost, route), self.budget) + self.budget * self.random.uniform(0.05, 0.3)
        return self._filled(route, limit, spare=2, haste=self.random.uniform(0.3, 1))

    def _cut(self, route: np.ndarray) -> np.ndarray:
        """Take out a stretch, and spend its time on other works."""
        size = self.random.integers(1, max(4, len(route) // 2))
        first = self.random.integers(1 - size, max(len(route) - 2, 1))
        cut = np.zeros(len(route), bool)
        cut[1:-1][max(first, 0) : first + size] = True
        cut &= ~self.required[route]
        return self._filled(route[~cut], self.budget * 1.1, barred=route[cut])

    def _filled(
        self,
        route: np.ndarray,
        limit: float,
        *,
        spare: int = 0,
        barred: np.ndarray | None = None,
        haste: float = 1,
    ) -> np.ndarray:
        """Add stops by gain per minute. A pass adds several, if they are nearly as good and on different edges.

        With `haste` below 1, minutes count for less and the route ranges more widely.
        """
        coverage = self.coverage
        cover, slack = coverage.cover(route[1:-1]), limit - length(self.cost, route)
        free = np.ones(len(self.cost), bool)
        free[route] = False
        if barred is not None:
            free[barred] = False
        while (room := self.most + spare + 2 - len(route)) > 0:
            added = detours(self.cost, route)
            minutes = added.min(axis=0)[:-2]
            if not (fits := free[:-2] & (minutes <= slack)).any():
                break
            gains = coverage.gains(cover) + self.bonus
            fitting = np.flatnonzero(fits & (gains >= -SLIGHT))
            if not len(fitting):
                break
            ratio = (gains[fitting] + 2 * SLIGHT) / np.maximum(minutes[fitting], INSTANT) ** haste
            order = (-ratio).argsort(kind="stable")[: min(room, 1 + len(route) // 2)]
            stops = fitting[order[ratio[order] >= 0.7 * ratio[order[0]]]]
            chosen: dict[int, int] = {}
            for stop, edge in zip(stops.tolist(), added[:, stops].argmin(axis=0).tolist(), strict=True):
                least = 0.8 * gains[stop] - self.bonus - SLIGHT if chosen else -np.inf
                if edge not in chosen and minutes[stop] <= slack and coverage.extend(cover, stop, least):
                    chosen[edge], free[stop] = stop, False
                    slack -= minutes[stop]
            nodes = route.tolist()
            for edge in sorted(chosen, reverse=True):
                nodes.insert(edge + 1, chosen[edge])
            route = np.array(nodes)
        return route

    def _polished(self, route: np.ndarray) -> np.ndarray:
        """Swap one stop for one other work while that gains anything and fits."""
        cost = self.cost
        while len(route) > 2:
            stops, before, after = route[1:-1], route[:-2], route[2:]
            added = detours(cost, route)[:, :-2]
            edge, every = added.argmin(axis=0), np.arange(self.coverage.size)
            # A newcomer takes the leaver's place, or its own best edge unless that edge goes with the leaver.
            minutes = np.tile(added[edge, every], (len(stops) + 1, 1))
            minutes[edge, every] = minutes[edge - 1, every] = np.inf
            direct = cost[before, after]
            minutes = np.minimum(minutes[:-1], (cost[before] + cost[after])[:, :-2] - direct[:, None])
            slack = self.budget - length(cost, route) + cost[before, stops] + cost[stops, after] - direct
            gains = self.coverage.swaps(stops)
            gains[minutes > slack[:, None]] = gains[self.required[stops]] = gains[:, stops] = -np.inf
            leaver, newcomer = divmod(int(gains.argmax()), len(every))
            if gains[leaver, newcomer] <= SLIGHT:
                break
            route = with_stops(cost, np.delete(route, leaver + 1), [newcomer])
        return self._filled(route, self.budget)
