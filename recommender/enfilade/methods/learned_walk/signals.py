"""From a batch of queries to a shortlist of works for each, and the signals that speak for each of those."""

import numpy as np

from enfilade.methods.learned_walk import movement
from enfilade.methods.learned_walk.batch import AGES, Batch
from enfilade.methods.learned_walk.catalogue import MAKERS, Catalogue
from enfilade.methods.learned_walk.habits import Habits

#: Candidates that the blend orders, where order matters and where it does not.
SHORTLIST = {True: 40, False: 64}
#: The likeliest stops after the last, which compete with every candidate.
RIVALS = 20
#: Where order matters, four ways to weigh a visit's stops: the last, the one before, the recent, and all.
LENSES = np.array([AGES == 0, AGES == 1, 0.3 * 0.75**AGES, AGES * 0 + 0.1], np.float32)
#: The weight of each kind of path before anything is learned. Any other property weighs `OTHER`.
PRIORS = {
    "text": 0.7,
    "after": 0.5,
    "before": 0.2,
    "regression": 0.5,
    "theme": 0.4,
    "position": 0.2,
    "room": 0.2,
}
MAKER, OTHER = 0.5, 0.2
SPATIAL = ("beside", "after", "before", "position", "room")


class Signals:
    def __init__(self, catalogue: Catalogue, habits: Habits, ordered: bool) -> None:
        self.catalogue, self.habits, self.ordered = catalogue, habits, ordered
        self.kinds = [*habits.kinds, *catalogue.groups, "theme", *["regression"] * (not ordered)]
        self.grouped = slice(len(habits.kinds), len(habits.kinds) + len(catalogue.groups))
        works, popularity = catalogue.works, habits.popularity[:, None]
        # Stops by kinds: what a path of that kind would bring the work by chance.
        usual = np.column_stack(
            [
                np.full(catalogue.stops, 0.1),
                np.sqrt(popularity / works),
                *[np.full(catalogue.stops, 0.005)] * (len(habits.kinds) - 2),
                2 * catalogue.group_totals(popularity[:works, 0]) + 0.006,
                2 * catalogue.themes @ (popularity.T @ catalogue.themes).T + 0.006,
                popularity,
            ]
        )
        self.rarity = (1 / usual[:, : len(self.kinds)]).astype(np.float32)
        arriving = [
            np.bincount(
                habits.links.ends[:, kind].ravel(), habits.links.strengths[:, kind].ravel(), catalogue.stops
            )
            for kind in range(len(habits.kinds))
        ]
        # What the paths of each kind would bring a work if the visitor had seen everything.
        full = np.column_stack([*arriving, catalogue.group_totals(np.ones(works))]) + 0.1
        fame = np.log(popularity)
        fame -= popularity[:works].T @ fame[:works]
        fame[works:] = 0
        self.own = np.column_stack([fame, 1 / habits.counts, 1 / full, *[usual] * (not ordered)]).astype(
            np.float32
        )
        self.scale = np.array(
            [10] + [30] * (len(habits.kinds) - 1) + [3] * (len(catalogue.groups) + 1), np.float32
        )[:, None]
        # What a work is like counts from the last stop only: more lenses on it were fitted to noise.
        self.used = [
            lens * len(self.kinds) + number
            for lens in range(len(LENSES))
            for number, kind in enumerate(self.kinds)
            if lens == 0 or kind in SPATIAL or (lens, kind) == (3, "co-visits")
        ]

    def priors(self) -> list[tuple[str, float]]:
        """The cause and the prior weight of each signal, in the order of `measure`. Mere context has no cause."""
        paths = [
            (kind, PRIORS.get(kind, MAKER if kind.partition(":")[2].lower() in MAKERS else OTHER))
            for kind in self.kinds
        ]
        filled = [(kind, 0.0) for kind in self.kinds[: self.grouped.stop]]
        if not self.ordered:
            return [
                *paths,
                ("regression", 0),
                *filled[self.grouped],
                *filled,
                ("popularity", 0.8),
                *[("", 0)] * 3,
            ]
        lensed = [(kind, prior * share) for share in (1, 0.1, 0.4, 0.1) for kind, prior in paths]
        return [
            *(lensed[number] for number in self.used),
            *(("distance", prior) for prior in (0.5, 0, 0, 0.7, 0, 0, 0.2, 0.1, 0, 0)),
            *(("after", 0.2), ("before", 0.1)) * 2,
            *(("after", 0), ("before", 0)),
            *[("", 0)] * 3,
            *filled,
            ("popularity", 0.3),
            *[("", 0)] * 6,
        ]

    def rough(self, batch: Batch) -> np.ndarray:
        """Queries by stops: a quick guess, good enough to draw up the shortlist and to order the rest."""
        catalogue, habits = self.catalogue, self.habits
        if self.ordered:
            stops = batch.stops[:, :8]
            weights = 0.5 ** AGES[: stops.shape[1]]
            near = (1 + catalogue.paces[catalogue.position[stops[:, 0]]]) ** -2
            rough = near.take(catalogue.position, axis=1)
            rough *= 1 / (rough.sum(axis=1, keepdims=True) + 1e-9)
        else:
            stops, weights = batch.stops, (batch.liking - batch.dislike) / batch.total
            rows = zip(weights, habits.slot[stops], strict=True)
            rough = np.array([shares.dot(habits.regression.take(slots, axis=0)) for shares, slots in rows])
            rough = rough.take(habits.slot, axis=1, mode="wrap")
        rough += habits.fallback
        ends = habits.leads.ends.take(stops, axis=0) + batch.starts[:, None]
        strengths = habits.leads.strengths.take(stops, axis=0) * weights[..., None]
        rough += (
            np.bincount(ends.ravel(), strengths.ravel(), rough.size).reshape(rough.shape).astype(np.float32)
        )
        np.maximum(rough, habits.fallback * np.float32(0.01), out=rough)
        rough.put(batch.starts + batch.seen, 0)
        return rough[:, : catalogue.works]

    def shortlist(self, rough: np.ndarray) -> np.ndarray:
        count = min(SHORTLIST[self.ordered], rough.shape[1])
        return rough.argpartition(-count, axis=1)[:, -count:].copy()

    def linked(self, batch: Batch, stops: np.ndarray, slots: np.ndarray, count: int) -> np.ndarray:
        """The links from some stops to the candidates: queries, stops, kinds of link, candidates."""
        links = self.habits.links
        linked = np.zeros((*stops.shape, len(self.habits.kinds), count + 1), np.float32)
        starts = np.arange(0, linked.size, count + 1).reshape(*linked.shape[:3], 1)
        ends = links.ends.take(stops, axis=0) + batch.starts[:, None, None]
        linked.reshape(-1)[starts + slots.take(ends)] = links.strengths.take(stops, axis=0)
        return linked[..., :count]

    def pairs(self, batch: Batch, works: np.ndarray, slots: np.ndarray) -> np.ndarray:
        """How strongly each kind of path joins each stop to each candidate: queries, stops, kinds, candidates."""
        catalogue, habits, stops = self.catalogue, self.habits, batch.stops
        theirs = catalogue.group.take(works, axis=0).mT.copy()
        themes = catalogue.themes.take(stops, axis=0) @ catalogue.themes.take(works, axis=0).mT
        parts = [
            self.linked(batch, stops, slots, works.shape[1]),
            catalogue.group.take(stops, axis=0)[..., None] == theirs[:, None],
            themes[:, :, None],
        ]
        if not self.ordered:
            cells = habits.slot[stops][..., None] * len(habits.regression) + habits.slot[works][:, None]
            parts.append(habits.regression.take(cells)[:, :, None])
        return np.concatenate(parts, axis=2)

    def lenses(self, batch: Batch) -> np.ndarray:
        """Queries by lenses by stops."""
        return LENSES[None, :, : batch.stops.shape[1]] if self.ordered else batch.liking[:, None]

    def measure(self, batch: Batch, works: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The signals, as queries by signals by candidates, and the pairs behind them."""
        catalogue, (queries, count), filled = self.catalogue, works.shape, self.grouped.stop
        # Where each stop stands among its query's candidates, or else just past them.
        slots = np.full((queries, catalogue.stops), count, np.min_scalar_type(count))
        slots.put(batch.starts + works, np.arange(count))
        pairs = self.pairs(batch, works, slots)
        walked = self.lenses(batch) @ pairs.reshape(queries, pairs.shape[1], -1)
        walked = walked.reshape(queries, -1, len(self.kinds), count)
        own = self.own.take(works, axis=0).mT
        fame = self.own[batch.stops, 0]
        context = [np.log(batch.total), (fame * batch.liking).sum(axis=1, keepdims=True) / batch.total]
        if self.ordered:
            recency = movement.recency(catalogue, batch)
            rivals, strengths = (table[batch.stops[:, 0], :RIVALS] for table in self.habits.leads)
            strengths = strengths * (recency.take(batch.starts + rivals) == 0)
            strengths /= strengths.sum(axis=1, keepdims=True) + 0.1
            onward = np.einsum("qr,qrkc->qkc", strengths, self.linked(batch, rivals, slots, count)[:, :, -2:])
            paths = [
                np.log1p((walked * self.scale).reshape(queries, -1, count)[:, self.used]),
                movement.nearness(catalogue, batch, works),
                movement.heading(catalogue, batch, works),
                movement.trails(catalogue, self.habits, batch, recency, slots, count),
                np.log1p(50 * onward),
                movement.passing(catalogue, batch, works, rivals, strengths > 0),
            ]
            context += [fame[:, :1], *movement.strides(catalogue, batch)]
        else:
            paths = walked[:, 0]
            chance = own[:, 2 + filled :] * batch.total[:, None]
            lift = np.log(np.maximum(paths / chance + 1, 0.3))
            surprise = np.log((paths[:, self.grouped] + 0.7) / (chance[:, self.grouped] / 2 + 0.7))
            paths = [lift, paths[:, -1:], surprise]
        parts = [
            *paths,
            walked[:, -1, :filled] * own[:, 2 : 2 + filled],
            own[:, :2],
            np.concatenate(context, axis=1)[..., None].repeat(count, axis=2),
        ]
        return np.concatenate(parts, axis=1, dtype=np.float32), pairs
