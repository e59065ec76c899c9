"""CF:I-kNN. A work's mean rating, moved by the visitor's ratings of the works most like it (equation 7)."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy.sparse import csr_array, vstack

from enfilade.methods import neighbours
from enfilade.methods.neighbours import Neighbourhood, centred, means
from enfilade.methods.scorer import Scorer
from enfilade.methods.shared import CELLS, histories, quotient, with_values
from enfilade.museum import Museum
from enfilade.query import Mode, Query

GRID = neighbours.GRID

#: The most works whose similarities are all kept, once many queries are asked.
KEPT = 10_000


class ItemKnn(Scorer):
    why = "Visitors rate it much as they do works that you rated"

    def __init__(self, museum: Museum, near: Neighbourhood) -> None:
        self.near, self.works = near, len(museum.works)
        self.means = means(museum.ratings.T.tocsr())
        self.by_visitor = centred(museum.ratings)
        self.by_work = self.by_visitor.T.tocsr()
        self._all: csr_array | None = None

    def prepare(self) -> None:
        if self._all is None and self.works <= KEPT:
            self._all = self.similarities(np.arange(self.works))

    def similarities(self, works: np.ndarray) -> csr_array:
        """These works by all works (equation 6)."""
        if self._all is not None:
            return self._all[works]
        blocks, step = [csr_array((0, self.works))], max(1, CELLS // max(self.works, 1))
        if not self.by_visitor.data.any():
            return csr_array((len(works), self.works))
        theirs = [with_values(self.by_visitor, self.by_visitor.data**power) for power in range(3)]
        for start in range(0, len(works), step):
            block = works[start : start + step]
            own = self.by_work[block]
            sums = (
                (with_values(own, own.data**power) @ theirs[other]).toarray()
                for power, other in ((1, 1), (2, 0), (0, 2), (0, 0))
            )
            alike = self.near.correlations(*sums)
            alike[np.arange(len(block)), block] = 0
            blocks.append(csr_array(alike))
        return vstack(blocks, format="csr")

    def scores(self, queries: Sequence[Query]) -> np.ndarray:
        rated = histories(queries, self.works).sorted_indices()
        viewed = np.unique(rated.indices)
        if 4 * len(viewed) > self.works:  # then keeping them all soon pays
            self.prepare()
        alike = self.similarities(viewed)
        if not alike.nnz:
            return np.full(rated.shape, -np.inf)
        offsets = with_values(rated, rated.data - self.means[rated.indices])[:, viewed].sorted_indices()
        moved = (offsets @ alike).toarray()
        totals = (with_values(offsets, np.ones(offsets.nnz)) @ alike).toarray()
        for number in np.flatnonzero(np.diff(offsets.indptr) > self.near.neighbours):
            own = slice(*offsets.indptr[number : number + 2])
            candidates = alike[offsets.indices[own]]
            counts = np.bincount(candidates.indices, minlength=self.works)
            crowded = np.flatnonzero(counts > self.near.neighbours)
            weights = _greatest(candidates[:, crowded].T.toarray(order="C"), self.near.neighbours)
            moved[number, crowded], totals[number, crowded] = weights @ offsets.data[own], weights.sum(axis=1)
        return self.means + quotient(moved, totals, -np.inf)


def _greatest(values: np.ndarray, most: int) -> np.ndarray:
    """Zero all but each row's `most` greatest. The earlier column wins a tie."""
    cut = np.partition(values, -most, axis=1)[:, [-most]]
    above, tied = values > cut, values == cut
    return values * (above | (tied & (tied.cumsum(axis=1) <= most - above.sum(axis=1, keepdims=True))))


def fit(museum: Museum, mode: Mode, **settings: Any) -> Scorer:
    return ItemKnn(museum, Neighbourhood(**settings))
