"""CF:MF. Ratings as dot products of visitors' and works' factors (Koren, Bell and Volinsky, 2009).

Alternating least squares minimises, over the ratings that were given, the squared error plus
`regularisation` times the factors' squared lengths. A query's own factors are one more such step.
"""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from enfilade.methods.scorer import Scorer
from enfilade.methods.shared import CELLS, histories
from enfilade.museum import Museum
from enfilade.query import Mode, Query

GRID: dict[str, tuple] = {"factors": (10, 100), "regularisation": (1.0, 5.0, 20.0)}


def least_squares(ratings: csr_array, known: np.ndarray, regularisation: float) -> np.ndarray:
    """The best factors for each row, given those of the columns. Rows of like length are solved together."""
    factors, counts = known.shape[1], np.diff(ratings.indptr)
    found = np.zeros((len(counts), factors))
    sizes = np.where(counts > 0, np.log1p(counts) // 0.3, -1)
    for size in np.unique(sizes[counts > 0]):
        alike = np.flatnonzero(sizes == size)
        width = counts[alike].max()
        step = max(1, CELLS // 8 // (width * factors))
        for start in range(0, len(alike), step):
            rows = alike[start : start + step]
            real = np.arange(width) < counts[rows, None]
            entries = (ratings.indptr[rows, None] + np.arange(width)) * real
            given, wanted = known[ratings.indices[entries]], (ratings.data[entries] * real)[..., None]
            given[~real] = 0
            ridge = regularisation * np.eye(min(width, factors))
            if width < factors:  # the same answer from the smaller system
                solved = given.mT @ np.linalg.solve(given @ given.mT + ridge, wanted)
            else:
                solved = np.linalg.solve(given.mT @ given + ridge, given.mT @ wanted)
            found[rows] = solved[..., 0]
    return found


class Factors(Scorer):
    why = "Suits the taste that your ratings show"

    def __init__(self, works: np.ndarray, regularisation: float) -> None:
        self.works, self.regularisation = works, regularisation
        self.unrated = ~works.any(axis=1)

    def scores(self, queries: Sequence[Query]) -> np.ndarray:
        tastes = least_squares(histories(queries, len(self.works)), self.works, self.regularisation)
        scores = tastes @ self.works.T
        scores[:, self.unrated] = scores[~tastes.any(axis=1)] = -np.inf
        return scores


def fit(
    museum: Museum,
    mode: Mode,
    factors: int = 10,
    regularisation: float = 5.0,
    iterations: int = 15,
    seed: int = 0,
) -> Scorer:
    by_visitor, by_work = museum.ratings, museum.ratings.T.tocsr()
    works = np.random.default_rng(seed).random((len(museum.works), factors)) / np.sqrt(factors)
    for _ in range(iterations):
        works = least_squares(by_work, least_squares(by_visitor, works, regularisation), regularisation)
    return Factors(works, regularisation)
