"""Hyb. A weighted mean of `content` and `item-knn`, each rescaled to run from 0 to 1 over the unseen works."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from enfilade.methods import content, item_knn
from enfilade.methods.scorer import Scorer
from enfilade.methods.shared import histories, quotient
from enfilade.museum import Museum
from enfilade.query import Mode, Query
from enfilade.walk.restart import RECENCY

GRID: dict[str, tuple] = {"text": tuple(tenths / 10 for tenths in range(1, 10)), "recency": (0.2, 0.5)}


class Hybrid(Scorer):
    why = "Like works you have enjoyed, by its description or its ratings"

    def __init__(self, parts: Sequence[tuple[float, Scorer]], works: int) -> None:
        self.parts, self.works = parts, works

    def scores(self, queries: Sequence[Query]) -> np.ndarray:
        unseen = histories(queries, self.works).toarray() == 0
        total, scored = np.zeros(unseen.shape), np.zeros(unseen.shape, bool)
        for share, part in self.parts:
            scores = part.scores(queries)
            counted = np.isfinite(scores) & unseen
            lowest = scores.min(axis=1, keepdims=True, where=counted, initial=np.inf)
            highest = scores.max(axis=1, keepdims=True, where=counted, initial=-np.inf)
            rescaled = quotient(scores - lowest, (highest - lowest).round(9), 1.0)
            np.add(total, share * rescaled, out=total, where=counted)
            scored |= counted
        return np.where(scored, total, -np.inf)

    def prepare(self) -> None:
        for _, part in self.parts:
            part.prepare()


def fit(
    museum: Museum, mode: Mode, text: float | None = None, recency: float = RECENCY, **settings: Any
) -> Scorer:
    """`text` is the share of `content`, by default the paper's for this mode. The rest go to `item-knn`."""
    if text is None:
        text = 0.1 if mode == "exhibit" else 0.3
    parts = [(text, content.fit(museum, mode, recency)), (1 - text, item_knn.fit(museum, mode, **settings))]
    return Hybrid([part for part in parts if part[0] > 0], len(museum.works))
