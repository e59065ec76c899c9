"""EASE (Steck, 2019): a ridge regression of each work's viewers on those of all the other works.

With X visitors by works and G = (X'X + rI)^-1 X'X, work i speaks for work j by G[i, j] / (1 - G[j, j]).
G is also X'(XX' + rI)^-1 X, which is cheaper where there are fewer visitors than works.
"""

from collections.abc import Sequence

import numpy as np
from scipy.linalg import inv
from scipy.sparse import csr_array, eye_array

from enfilade.methods.scorer import Scorer
from enfilade.methods.shared import RECENCIES, histories, interest
from enfilade.museum import Museum
from enfilade.query import Mode, Query
from enfilade.walk.restart import RECENCY

GRID: dict[str, tuple] = {"regularisation": (10.0, 30.0, 300.0, 1000.0), "recency": RECENCIES}

#: The model holds at most the square of this many numbers (288 MB). Past that, the least viewed works are left out.
MOST = 6000


class Ease(Scorer):
    why = "Often chosen by visitors who chose what you did"

    def __init__(self, museum: Museum, mode: Mode, regularisation: float, recency: float) -> None:
        self.mode, self.recency, self.works = mode, recency, len(museum.works)
        viewed = interest(museum.ratings, mode)
        viewed = viewed[np.diff(viewed.indptr) > 0]
        visitors, viewers = viewed.shape[0], viewed.sum(axis=0)
        most = min(int(np.count_nonzero(viewers)), max(MOST, MOST**2 // max(visitors, 1)))
        self.kept = np.sort(np.argsort(-viewers, kind="stable")[:most])
        viewed = viewed[:, self.kept]
        # G is the product of `left` and `right`.
        if visitors < most:
            self.left = viewed.T.tocsr()
            self.right = np.ascontiguousarray((self.left @ _inverse(viewed, regularisation)).T)
            self.diagonal = (viewed * self.right).sum(axis=0)
        else:
            self.left = eye_array(most, format="csr")
            self.right = _inverse(viewed.T.tocsr(), regularisation)
            self.right *= -regularisation
            self.right[np.diag_indices(most)] += 1
            self.diagonal = self.right.diagonal().copy()

    def scores(self, queries: Sequence[Query]) -> np.ndarray:
        viewed = interest(histories(queries, self.works), self.mode, self.recency)[:, self.kept]
        scores = np.full((len(queries), self.works), -np.inf)
        half = viewed @ self.left
        if half.nnz * 10 > np.prod(half.shape):  # full enough for the dense product to be quicker
            half = half.toarray()
        summed = half @ self.right - viewed.toarray() * self.diagonal
        scores[:, self.kept] = summed / (1 - self.diagonal)
        scores[np.diff(viewed.indptr) == 0] = -np.inf
        return scores


def _inverse(rows: csr_array, regularisation: float) -> np.ndarray:
    gram = (rows @ rows.T).toarray()
    gram[np.diag_indices_from(gram)] += regularisation
    return np.ascontiguousarray(inv(gram.T, overwrite_a=True, check_finite=False).T)


def fit(museum: Museum, mode: Mode, regularisation: float = 100.0, recency: float = RECENCY) -> Scorer:
    return Ease(museum, mode, regularisation, recency)
