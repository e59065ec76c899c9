"""What the paper's four graph methods share: a weighted sum of walks from the same restart."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from enfilade.methods.paths import Explainer, Paths
from enfilade.methods.scorer import Scorer
from enfilade.museum import Museum
from enfilade.query import Query, Reason, Steps
from enfilade.walk.graph import EDGE_TYPES, Graph, span
from enfilade.walk.restart import RECENCY, restart
from enfilade.walk.solver import Walk

MUSEUM_EDGES = dict.fromkeys(EDGE_TYPES[:-1], 1.0)
VISITOR_EDGES = {"viewed": 1.0}


@dataclass(frozen=True)
class Part:
    share: float
    weights: Mapping[str, float]


class PageRank(Scorer):
    nothing = 0.0

    def __init__(
        self, museum: Museum, parts: Sequence[Part], steps: Steps = 6, recency: float = RECENCY
    ) -> None:
        self.museum, self.parts, self.steps, self.recency = museum, parts, steps, recency
        self.walks = [Walk(Graph.of(museum, part.weights), steps) for part in parts]
        self._works = span(museum, "presentation")

    def scores(self, queries: Sequence[Query]) -> np.ndarray:
        return self.node_scores(queries)[:, self._works]

    def node_scores(self, queries: Sequence[Query]) -> np.ndarray:
        """The probability of every catalogue node: works, then positions, then themes."""
        restarts = [restart(self.museum, query, self.recency) for query in queries]
        if len(self.walks) == 1:
            return self.walks[0].solve(restarts)
        return np.sum(
            [p.share * walk.solve(restarts) for p, walk in zip(self.parts, self.walks, strict=True)], 0
        )

    def reasons(self, queries: Sequence[Query], works: Sequence[Sequence[int]]) -> list[list[list[Reason]]]:
        return self._explainer.reasons(
            [restart(self.museum, query, self.recency) for query in queries], works
        )

    @cached_property
    def _explainer(self) -> Explainer:
        pairs = zip(self.parts, self.walks, strict=True)
        return Explainer(self.museum, [Paths(self.museum, w.graph, self.steps, p.share) for p, w in pairs])

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_explainer"}

    def expect(self, queries: int) -> None:
        for walk in self.walks:
            walk.expect(queries)

    def prepare(self) -> None:
        for walk in self.walks:
            walk.prepare()
