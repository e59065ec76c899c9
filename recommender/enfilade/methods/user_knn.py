"""CF:U-kNN. A visitor's mean rating, moved by those of the most alike visitors who rated the work (equation 5)."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np

from enfilade.methods import neighbours
from enfilade.methods.neighbours import Neighbourhood, centred
from enfilade.methods.scorer import Scorer
from enfilade.methods.shared import quotient, rows_of
from enfilade.museum import Museum
from enfilade.query import Mode, Query

GRID = neighbours.GRID


class UserKnn(Scorer):
    why = "Rated well by visitors whose ratings are like yours"

    def __init__(self, museum: Museum, near: Neighbourhood) -> None:
        self.near = near
        self.by_visitor = centred(museum.ratings)
        self.by_work = self.by_visitor.T.tocsr()

    def scores(self, queries: Sequence[Query]) -> np.ndarray:
        scores = np.full((len(queries), self.by_work.shape[0]), -np.inf)
        for row, query in zip(scores, queries, strict=True):
            if len(set(query.ratings)) > 1:
                row[:] = self._predicted(query)
        return scores

    def _similarities(self, query: Query) -> np.ndarray:
        theirs = self.by_work[query.works]
        own = (np.array(query.ratings) - np.mean(query.ratings))[rows_of(theirs)]
        summed = partial(np.bincount, theirs.indices, minlength=theirs.shape[1])
        alike = self.near.correlations(
            summed(own * theirs.data), summed(own**2), summed(theirs.data**2), summed(None)
        )
        if query.visitor is not None:
            alike[query.visitor] = 0
        return alike

    def _predicted(self, query: Query) -> np.ndarray:
        alike = self._similarities(query)
        others = np.flatnonzero(alike)
        others = others[np.argsort(-alike[others], kind="stable")]
        # Transposing keeps their order, so each work's first entries are its nearest neighbours.
        rated = self.by_visitor[others].T.tocsr()
        works = rows_of(rated)
        weights = alike[others][rated.indices] * (
            np.arange(rated.nnz) - rated.indptr[works] < self.near.neighbours
        )
        summed = partial(np.bincount, works, minlength=rated.shape[0])
        return np.mean(query.ratings) + quotient(summed(weights * rated.data), summed(weights), -np.inf)


def fit(museum: Museum, mode: Mode, **settings: Any) -> Scorer:
    return UserKnn(museum, Neighbourhood(**settings))
