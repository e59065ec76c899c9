"""People who rated enough works for their true tour quality to be known, and a model that has never met them."""

from collections.abc import Iterable, Iterator
from functools import cache

import numpy as np
from scipy.sparse import csr_array

from enfilade.evaluation.measures import intervals
from enfilade.evaluation.study import Row
from enfilade.museum import Museum
from enfilade.query import Query
from enfilade.tours.blending import NEUTRAL, preferences
from enfilade.tours.coverage import choose, covered
from enfilade.tours.taste import Taste
from enfilade_cypher.errors import EnfiladeError
from enfilade_cypher.progress import track

#: The test is held among this many of the most rated works, with tours of this many stops.
WORKS, STOPS = 100, 10
#: A person on the panel has rated this many of those works, and this many such people are needed.
RATED, PEOPLE = 10, 25
#: One in this many of them is tested, and by default no more than this many in all.
SHARE, MOST = 5, 600

#: Works with their preferences, in the order heard. A preference of None is a stop that was not rated.
Heard = tuple[tuple[int, float | None], ...]


class Panel:
    def __init__(self, museum: Museum, seed: int, sample: int | None) -> None:
        rated, size = preferences(museum), len(museum.works)
        count = np.bincount(rated.indices, minlength=size)
        self.works = np.sort(np.argsort(-count, kind="stable")[: min(WORKS, np.count_nonzero(count))])
        among = rated[:, self.works]
        people = np.flatnonzero(np.diff(among.indptr) >= RATED)
        if len(people) < PEOPLE or len(self.works) < 2 * STOPS:
            raise EnfiladeError(
                f"This task needs ratings of {2 * STOPS} works, and {PEOPLE} visitors who have each rated {RATED} "
                f"of the {WORKS} most rated. There are {len(self.works)} and {len(people)}."
            )
        if np.ptp(among.data) == 0:
            raise EnfiladeError("This task needs ratings that differ, and here every one is the same.")
        tested = people[-(len(people) // SHARE) :]
        parties = {museum.parties[person] for person in tested}
        strangers = np.array([party not in parties for party in museum.parties])
        taught = people[strangers[people]]
        if len(tested) > (sample or MOST):
            tested = np.sort(np.random.default_rng(seed).choice(tested, sample or MOST, replace=False))
        self.seed, self.parties = seed, np.array([museum.parties[person] for person in tested])
        self.said = _table(among[tested])
        self.eligible = np.isin(np.arange(size), self.works)
        self.taste = Taste(museum.with_views(strangers[museum.views.visitor]))
        self.similarity = _correlation(_table(among[taught]))
        stops, others = self.similarity.nonzero()
        entries = self.similarity.data, (self.works[stops], self.works[others])
        self.taste.aim(csr_array(entries, shape=(size, size)), self.works)

        self.truth = np.nan_to_num(self.said)
        self.planned = cache(self._planned)
        self.blind = self.truth @ self._greedy(self.taste.mean[self.works])
        self.knowing = self.judged(map(self._greedy, self.truth))
        self.gap = self.knowing.mean() - self.blind.mean()
        if self.gap <= 0:
            raise EnfiladeError(
                "The tested visitors all want the same tour, so there is nothing to learn of them."
            )

    def people(self, doing: str) -> Iterator[dict[int, float]]:
        """Each tested person's preference for each work that they rated."""
        for said in track(list(self.said), doing):
            known = np.isfinite(said)
            yield dict(zip(self.works[known].tolist(), said[known].tolist(), strict=True))

    def _planned(self, heard: Heard) -> np.ndarray:
        """The cover of the tour for someone who has said this."""
        expected = self.taste.belief(query(heard)).mean[self.works]
        return covered(self.similarity, choose(self.similarity, expected, STOPS))

    def _greedy(self, preference: np.ndarray) -> np.ndarray:
        return covered(self.similarity, choose(self.similarity, preference, STOPS, swaps=False))

    def judged(self, covers: Iterable[np.ndarray]) -> np.ndarray:
        """Each person's true quality, given the cover of their tour."""
        return np.array([cover @ own for cover, own in zip(covers, self.truth, strict=True)])

    def closed(self, gains: np.ndarray) -> Row:
        """Each person's gain in quality, as a share of the gap with its 95% interval."""
        low, high = intervals(gains[None] / self.gap, self.parties, self.seed)[0].tolist()
        return {"gap_closed": float(gains.mean() / self.gap), "low": low, "high": high}

    def notes(self) -> list[str]:
        return [
            f"Visitors who rated {RATED} of the {len(self.works)} most rated works are taken in order of id, and "
            f"{len(self.said):,} of the last fifth are tested. Nothing is learned from that fifth or their parties.",
            f"Tours have {STOPS} stops, and are judged by each person's own ratings, with an "
            f"unrated work as neutral; they rated {np.isfinite(self.said).mean():.0%} of these works. Similarity is "
            "the correlation of person-centred ratings, clipped at zero.",
            f"The gap runs from the greedy tour planned blind ({self.blind.mean():.2f}) to the one that knows every "
            f"rating ({self.knowing.mean():.2f}). Intervals are 95%, from resampling parties with the gap held fixed.",
        ]


def query(heard: Heard) -> Query:
    return Query([work for work, _ in heard], [None if said is None else said + NEUTRAL for _, said in heard])


def _table(rated: csr_array) -> np.ndarray:
    """Preferences, with NaN where none was given."""
    table, entries = np.full(rated.shape, np.nan), rated.tocoo()
    table[entries.coords] = entries.data
    return table


def _correlation(said: np.ndarray) -> csr_array:
    centred = said - np.nanmean(said, axis=1, keepdims=True)
    means = np.nansum(centred, axis=0) / np.maximum(np.isfinite(centred).sum(axis=0), 1)
    centred = np.nan_to_num(centred - means)
    centred /= np.linalg.norm(centred, axis=0) + 1e-12
    return csr_array(np.maximum(centred.T @ centred, np.eye(said.shape[1])).clip(0, 1))
