"""From a batch of queries to a shortlist of works for each, and the signals that speak for each of those."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from enfilade.methods.learned_walk.catalogue import Catalogue
from enfilade.methods.learned_walk.habits import REACH, Habits, liking
from enfilade.museum import UNRATED
from enfilade.query import Query

SHORTLIST = 48
#: The latest stops that are compared with each candidate, where order matters and where it does not.
MEMORY = {True: 32, False: 256}
AGES = np.arange(MEMORY[False], dtype=np.float32)
#: Ways to weigh the stops of a visit, latest first.
LENSES = {"last": AGES == 0, "previous": AGES == 1, "recent": 0.3 * 0.75**AGES, "visit": AGES * 0 + 0.1}
ORDERED_LENSES = np.array(list(LENSES.values()), np.float32)
OFFSETS = np.arange(1, REACH + 1) * np.array([1, -1])[:, None, None]
FADING = 0.6 ** AGES[:REACH]


class Signal(NamedTuple):
    kind: str
    lens: str = ""
    prior: float = 0.0


class Batch:
    """Queries as arrays, with each visit's latest stop first."""

    def __init__(self, catalogue: Catalogue, queries: Sequence[Query], ordered: bool) -> None:
        self.queries, nowhere = queries, catalogue.nowhere
        width = max(3, *(len(query.works) + (query.at is not None) for query in queries))
        stops, ratings = [], []
        for query in queries:
            works, given = query.works[::-1], query.ratings[::-1]
            if ordered and query.at is not None and not (works and catalogue.position[works[0]] == query.at):
                works, given = [nowhere + 1 + query.at, *works], [UNRATED, *given]
            stops.append(works + [nowhere] * (width - len(works)))
            ratings.append(given + [2.0] * (width - len(works)))
        self.rows = np.arange(len(queries))[:, None]
        self.seen = np.array(stops)
        self.stops = self.seen[:, : MEMORY[ordered]]
        self.ratings = np.array(ratings)[:, : MEMORY[ordered]]
        self.liking = liking(self.ratings)
        self.total = self.liking.sum(axis=1, keepdims=True)
        self.weights = self.liking / (self.total + 0.5)
        if ordered:
            self.lenses = ORDERED_LENSES[None, :, : self.stops.shape[1]]
        else:
            self.lenses = self.weights[:, None]


class Signals:
    def __init__(self, catalogue: Catalogue, habits: Habits, ordered: bool) -> None:
        self.catalogue, self.habits, self.ordered = catalogue, habits, ordered
        self.kinds = [*habits.kinds, *catalogue.groups, "theme", "regression"]
        works = catalogue.nowhere
        self.scale = np.ones((catalogue.stops, len(self.kinds)), np.float32)
        self.scale[:, : len(habits.kinds)] = 30
        self.scale[:, 0] = 10
        if ordered:
            self.scale[:, len(habits.kinds) :] = 3
            self.scale[:, -1] = 30
        else:
            self.scale[:, 1] = 1 / habits.popularity**0.5 / works**-0.5
            self.scale[:, len(habits.kinds) : -2] = 0.5 / (habits.group_share + 0.003)
            self.scale[:, -2] = 0.5 / (habits.theme_share + 0.003)
            self.scale[:, -1] = 1 / habits.popularity
        fame = np.log(habits.popularity)
        self.own = np.column_stack([fame - habits.popularity[:works] @ fame[:works], 1 / (1 + habits.known)])

    def names(self) -> list[Signal]:
        priors = {"text": 0.5, "co-visits": 0.3, "after": 0.6, "before": 0.2, "regression": 0.5}
        strength = (
            {"last": 1.0, "previous": 0.1, "recent": 0.5, "visit": 0.3} if self.ordered else {"visit": 1.0}
        )
        names = [
            Signal(kind, lens, share * priors.get(kind, 0.3))
            for lens, share in strength.items()
            for kind in self.kinds
        ]
        names += [Signal("popularity", "", 0.3 if self.ordered else 0.8), Signal("new"), Signal("length")]
        if self.ordered:
            names += [Signal("distance", "last", 0.7), Signal("distance"), Signal("distance")]
            names += [Signal("distance", "last", 0.5), Signal("distance"), Signal("distance")]
            names += [Signal("distance", "last", 0.2), Signal("heading")]
            names += [Signal("after", "last", 0.2), Signal("before", "last", 0.1)] * 2
        else:
            names += [Signal("regression", "visit")]
        return names

    def rough(self, batch: Batch) -> np.ndarray:
        """A quick guess at every stop's chance, good enough to draw up the shortlist and to order the rest."""
        catalogue, habits = self.catalogue, self.habits
        rough = np.empty((len(batch.stops), catalogue.stops), np.float32)
        if self.ordered:
            stops = batch.stops[:, :8]
            weights = 0.5 ** AGES[: stops.shape[1]]
            near = (1 + catalogue.paces[catalogue.position[stops[:, 0]]]) ** -2
            near.take(catalogue.position, axis=1, out=rough, mode="wrap")
            rough *= 1 / rough.sum(axis=1, keepdims=True)
            rough += 0.3 * habits.popularity
        else:
            stops, weights = batch.stops, batch.weights
            rough[:] = 0.3 * habits.popularity
            for row, slots, shares in zip(rough, habits.slot[stops], weights, strict=True):
                row[habits.head] += np.maximum(shares @ habits.regression.take(slots, axis=0), 0)[:-1]
            weights = 0.3 * weights
        ends = habits.leads.ends.take(stops, axis=0) + batch.rows[:, None] * catalogue.stops
        strengths = habits.leads.strengths.take(stops, axis=0) * weights[..., None]
        np.add.at(rough.reshape(-1), ends.ravel(), strengths.ravel())
        rough[batch.rows, batch.seen] = 0
        return rough[:, : catalogue.nowhere]

    def slots(self, batch: Batch, works: np.ndarray) -> np.ndarray:
        """Where each stop stands among each query's candidates, or just past them."""
        count = works.shape[1]
        slots = np.full((len(works), self.catalogue.stops), count, np.min_scalar_type(count))
        slots[batch.rows, works] = np.arange(count)
        return slots

    def pairs(self, batch: Batch, works: np.ndarray, slots: np.ndarray) -> np.ndarray:
        """How strongly each kind of path joins each stop to each candidate: queries, stops, kinds, candidates."""
        catalogue, habits, stops = self.catalogue, self.habits, batch.stops
        count, linked = works.shape[1], len(habits.kinds)
        pairs = np.zeros((*stops.shape, len(self.kinds), count + 1), np.float32)
        starts = np.arange(0, pairs.size, count + 1).reshape(*pairs.shape[:3], 1)[:, :, :linked]
        ends = habits.links.ends.take(stops, axis=0) + batch.rows[:, None, None] * catalogue.stops
        pairs.reshape(-1)[starts + slots.take(ends)] = habits.links.strengths.take(stops, axis=0)
        pairs = pairs[..., :count]
        theirs = catalogue.group.take(works, axis=0).swapaxes(1, 2).copy()
        pairs[:, :, linked:-2] = catalogue.group.take(stops, axis=0)[..., None] == theirs[:, None]
        pairs[:, :, -2] = catalogue.themes.take(stops, axis=0) @ catalogue.themes.take(works, axis=0).mT
        cells = habits.slot[stops][..., None] * len(habits.regression) + habits.slot[works][:, None]
        pairs[:, :, -1] = habits.regression.take(cells)
        return pairs

    def measure(self, batch: Batch, works: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The signals as queries by signals by candidates, in the order of `names`, and the pairs behind them."""
        slots = self.slots(batch, works)
        pairs = self.pairs(batch, works, slots)
        queries, count = works.shape
        walked = (batch.lenses @ pairs.reshape(queries, pairs.shape[1], -1)).reshape(
            queries, -1, *pairs.shape[2:]
        )
        raw = walked[:, :1, -1] * (batch.total[:, None] + 0.5)
        walked *= self.scale.take(works, axis=0).mT[:, None]
        parts = [
            np.log1p(np.maximum(walked, 0)).reshape(queries, -1, count),
            self.own.take(works, axis=0).mT,
            np.repeat(np.log1p(batch.total)[:, None] / 2, count, axis=2),
        ]
        if self.ordered:
            parts += [*self._nearness(batch, works), *self._trails(batch, slots, count)]
        else:
            parts += [raw * 3]
        return np.concatenate(parts, axis=1, dtype=np.float32), pairs

    def _nearness(self, batch: Batch, works: np.ndarray) -> list[np.ndarray]:
        catalogue, stops = self.catalogue, batch.stops[:, :3]
        walking = catalogue.paces[catalogue.position[stops][..., None], catalogue.position[works][:, None]]
        offsets = (
            catalogue.spots.take(works, axis=0).mT[:, None] - catalogue.spots.take(stops, axis=0)[..., None]
        )
        straight = np.sqrt(np.square(offsets).sum(axis=2))
        straight = np.where(np.isnan(straight), walking, straight)
        rank = (straight[:, :1, :, None] > straight[:, :1, None]).sum(axis=3)
        step = offsets[:, 1, :, :1] - offsets[:, 0, :, :1]
        heading = (offsets[:, 0] * step).sum(axis=1) / (
            (straight[:, 0] + 0.01) * (np.sqrt(np.square(step).sum(axis=1)) + 0.01)
        )
        return [
            np.log1p(20 / (walking + 0.5)),
            np.log1p(20 / (straight + 0.2)),
            np.log1p(10 / (rank + 1)),
            np.nan_to_num(heading)[:, None],
        ]

    def _trails(self, batch: Batch, slots: np.ndarray, count: int) -> list[np.ndarray]:
        """Follow earlier visits on from the last stop, forward and backward, through works already seen."""
        habits, rows = self.habits, batch.rows
        recency = np.zeros(slots.shape, np.float32)
        recency[rows, batch.seen] = 0.3
        recency[rows, batch.stops] = 0.3 + 0.7 * 0.6 ** np.maximum(AGES[: batch.stops.shape[1]] - 1, 0)
        recency[:, self.catalogue.nowhere] = 0
        trails = habits.trail.take(habits.passages[batch.stops[:, 0]][:, None, :, None] + OFFSETS)
        real = trails < self.catalogue.nowhere
        trails = trails + rows[:, None, None] * slots.shape[1]
        met = recency.take(trails)
        unseen = (met == 0) & real
        votes = unseen * 0.25 ** (unseen.cumsum(axis=3, dtype=np.float32) - 1) * 0.85 ** AGES[:REACH]
        behind = met @ FADING
        agreement = np.exp(2 * (behind[:, ::-1] - behind))[..., None]
        cells = (
            slots.take(trails) + (rows[:, None, None] * 2 + np.arange(2)[:, None, None]) * (count + 1)
        ).ravel()
        found = []
        for weights in (votes, votes * agreement):
            tally = np.bincount(cells, weights.ravel(), len(rows) * 2 * (count + 1)).reshape(-1, 2, count + 1)
            total = weights.sum(axis=(1, 2, 3))[:, None, None]
            found.append(np.log1p(50 * tally[..., :count] / (total + 2)))
        return found


def shortlist(rough: np.ndarray) -> np.ndarray:
    count = min(SHORTLIST, rough.shape[1])
    return rough.argpartition(-count, axis=1)[:, -count:]


def alike_in_length(queries: Sequence[Query], stops: int) -> list[list[int]]:
    """The queries' numbers, in batches that need little padding and fit the processor's cache."""
    batches: list[list[int]] = [[]]
    for number in sorted(range(len(queries)), key=lambda number: len(queries[number].works)):
        if (
            len(batches[-1]) * max(stops, 500 * min(len(queries[number].works), 256)) > 500_000
            or len(batches[-1]) > 127
        ):
            batches.append([])
        batches[-1].append(number)
    return batches if queries else []
