"""B:P. A work's score is the number of visitors who viewed it."""

from collections.abc import Sequence

import numpy as np

from enfilade.methods.scorer import Scorer
from enfilade.museum import Museum
from enfilade.query import Mode, Query


class Popularity(Scorer):
    def __init__(self, visitors: np.ndarray) -> None:
        self.visitors = visitors.astype(float)
        self.why = "Popular with visitors" if visitors.any() else "On view now"

    def scores(self, queries: Sequence[Query]) -> np.ndarray:
        return np.tile(self.visitors, (len(queries), 1))


def fit(museum: Museum, mode: Mode) -> Scorer:
    return Popularity(museum.popularity)
