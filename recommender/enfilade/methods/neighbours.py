"""What the two kNN methods share: ratings less their visitor's mean, and the correlation of equations 4 and 6."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from enfilade.methods.shared import quotient, rows_of, with_values

GRID: dict[str, tuple] = {"neighbours": (5, 50), "similarity": (0.0, 0.3), "common": (1, 3, 10)}


def means(ratings: csr_array) -> np.ndarray:
    """The mean of each row's ratings."""
    return quotient(ratings.sum(axis=1), np.diff(ratings.indptr))


def centred(ratings: csr_array) -> csr_array:
    """Each rating less its row's mean. One that equals the mean stays an entry, since it is still a rating."""
    deviations = ratings.data - means(ratings)[rows_of(ratings)]
    return with_values(ratings, np.where(abs(deviations) > 1e-9, deviations, 0))


@dataclass(frozen=True)
class Neighbourhood:
    neighbours: int = 30  # the most that one prediction rests on
    similarity: float = 0.0  # a neighbour's must be above this, and above zero
    common: int = 2  # the fewest ratings that it must rest on

    def correlations(
        self, products: np.ndarray, squares: np.ndarray, other_squares: np.ndarray, common: np.ndarray
    ) -> np.ndarray:
        """From sums over the ratings that two have in common. Zero for those that are not neighbours."""
        found = quotient(products, np.sqrt(squares * other_squares)).round(9)
        found[(found <= max(self.similarity, 0)) | (common < self.common)] = 0
        return found
