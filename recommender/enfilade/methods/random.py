"""B:R. Every order of the works is equally likely. The same seed and query give the same order."""

from collections.abc import Sequence

import numpy as np

from enfilade.methods.scorer import Scorer
from enfilade.museum import Museum
from enfilade.query import Mode, Query

GRID: dict[str, tuple] = {}
LEARNS = False


class Random(Scorer):
    why = "A surprise, picked at random"

    def __init__(self, works: int, seed: int) -> None:
        self.works, self.seed = works, seed

    def scores(self, queries: Sequence[Query]) -> np.ndarray:
        scores = np.empty((len(queries), self.works))
        for row, query in zip(scores, queries, strict=True):
            place = [-1 if index is None else index for index in (query.at, query.exhibit)]
            key = [self.seed, *place, len(query.works), len(query.themes), *query.works, *query.themes]
            np.random.default_rng(np.array(key + query.ratings, float).view(np.uint32)).random(out=row)
        return scores


def fit(museum: Museum, mode: Mode, seed: int = 0) -> Scorer:
    return Random(len(museum.works), seed)
