"""B:PR. A random choice among the works at the positions visited, and at those NEARBY them."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import eye_array

from enfilade.methods.random import Random
from enfilade.methods.scorer import Scorer
from enfilade.museum import Museum
from enfilade.query import Mode, Query
from enfilade.walk.restart import standing

GRID: dict[str, tuple] = {"window": (1, 3, 10, 0)}
LEARNS = False


class Proximity(Random):
    why = "Near a place that you have visited"

    def __init__(self, museum: Museum, window: int, seed: int) -> None:
        super().__init__(len(museum.works), seed)
        self.museum, self.window = museum, window
        self.reach = museum.located_in @ (museum.nearby.T + eye_array(len(museum.positions)))

    def scores(self, queries: Sequence[Query]) -> np.ndarray:
        museum = self.museum
        # The last row takes the works that have no position.
        visited = np.zeros((len(museum.positions) + 1, len(queries)))
        for number, query in enumerate(queries):
            visited[museum.position_of[query.works[-self.window :]], number] = 1
            if query.at is not None:
                visited[standing(museum, query.at), number] = 1
        scores = super().scores(queries)
        scores[(self.reach @ visited[:-1]).T == 0] = -np.inf
        return scores


def fit(museum: Museum, mode: Mode, window: int = 1, seed: int = 0) -> Scorer:
    """In `next` mode only the last `window` views count; 0 is all of them, as in the other modes."""
    return Proximity(museum, window if mode == "next" else 0, seed)
