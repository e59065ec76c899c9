"""A scorer for the methods that learn one sparse table of how strongly each work leads to each other."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from enfilade.methods.scorer import Scorer
from enfilade.methods.shared import histories, interest, where_positive
from enfilade.query import Mode, Query


class Links(Scorer):
    def __init__(self, links: csr_array, mode: Mode, recency: float, why: str) -> None:
        self.links, self.mode, self.recency, self.why = links, mode, recency, why

    def scores(self, queries: Sequence[Query]) -> np.ndarray:
        viewed = interest(histories(queries, self.links.shape[0]), self.mode, self.recency)
        return where_positive(viewed @ self.links)
