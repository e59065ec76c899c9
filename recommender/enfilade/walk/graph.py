"""The transition probabilities of Minkov, Kahanov and Kuflik (2017), equation 2.

The catalogue's nodes are numbered works first, then positions, then themes. Visitors touch only works, so
they are kept as a block of their own, which the solvers fold away.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import block_array, csc_array, csr_array, diags_array

from enfilade.museum import Museum

DAMPING = 0.85

#: An edge type and its inverse share a weight. That of `viewed` multiplies the view's rating / 10.
EDGE_TYPES = ("located_in", "has_theme", "similar_to", "similar_theme", "nearby", "viewed")
#: With fewer views than this, an exact walk is quick enough for a museum of any size.
CROWDED = 2_000_000
#: Walks that cross a crowded graph's visitors together.
WIDTH = 25


def span(museum: Museum, kind: str) -> slice:
    """Where the presentations, the positions or the themes lie among the catalogue's nodes."""
    works, positions = len(museum.works), len(museum.positions)
    ends = {"presentation": 0, "position": works, "theme": works + positions}
    sizes = {"presentation": works, "position": positions, "theme": len(museum.themes)}
    return slice(ends[kind], ends[kind] + sizes[kind])


def catalogue_edges(museum: Museum, weights: Mapping[str, float]) -> csr_array:
    """The weights among the catalogue's nodes. A type that `weights` leaves out is not followed."""
    edge = {name: (getattr(museum, name) != 0) * float(weights.get(name, 0)) for name in EDGE_TYPES[:-1]}
    edges = block_array(
        [
            [edge["similar_to"], edge["located_in"], edge["has_theme"]],
            [edge["located_in"].T, edge["nearby"], None],
            [edge["has_theme"].T, None, edge["similar_theme"]],
        ],
        format="csr",
    )
    edges.eliminate_zeros()
    return edges


@dataclass(frozen=True, eq=False)
class Graph:
    """Edge weights, and what they add up to. An edge's probability is its weight over its start's total."""

    edges: csr_array  # catalogue by catalogue
    views: csr_array  # visitors by catalogue, followed both ways
    node_share: np.ndarray  # 1 / each catalogue node's total; 0 with no way out, which drops its mass
    visitor_share: np.ndarray

    @classmethod
    def of(cls, museum: Museum, weights: Mapping[str, float]) -> "Graph":
        edges = catalogue_edges(museum, weights)
        views = csr_array((0, edges.shape[0]))
        if weights.get("viewed"):
            rated = museum.ratings
            shape = (rated.shape[0], edges.shape[0])
            views = csr_array(
                (rated.data * (weights["viewed"] / 10), rated.indices, rated.indptr), shape=shape
            )
        return cls(edges, views, _inverse(edges.sum(axis=1) + views.sum(axis=0)), _inverse(views.sum(axis=1)))

    def __len__(self) -> int:
        return len(self.node_share)

    @cached_property
    def _reversed(self) -> tuple[csc_array, csc_array]:
        return self.edges.T, self.views.T

    def along_edges(self, mass: np.ndarray) -> np.ndarray:
        """Where mass is one step later, by the catalogue's edges. Each column is a walk."""
        return self._reversed[0] @ (self.node_share[:, None] * mass)

    def through_visitors(self, mass: np.ndarray) -> np.ndarray:
        """Where mass is two steps later, by way of a visitor."""
        return self.across(self.node_share[:, None] * mass)

    def across(self, flow: np.ndarray) -> np.ndarray:
        """Where what leaves each node, for each unit of a view's weight, arrives by way of a visitor."""
        if flow.shape[1] == 1 or self.views.nnz < CROWDED:
            return self._reversed[1] @ (self.visitor_share[:, None] * (self.views @ flow))
        # Here the wait is for memory, so narrow blocks in single precision take a third of the time.
        views, share = self.views.astype(np.float32), self.visitor_share.astype(np.float32)[:, None]
        blocks = np.array_split(flow.astype(np.float32), math.ceil(flow.shape[1] / WIDTH), axis=1)
        return np.hstack([views.T @ (share * (views @ block)) for block in blocks])

    def damped(self, dtype: type) -> tuple[csr_array, csr_array, csr_array]:
        """Probabilities times the damping: among the catalogue's nodes, from them to visitors, and back."""
        leaving = diags_array((DAMPING * self.node_share).astype(dtype), format="csr")
        returning = diags_array((DAMPING * self.visitor_share).astype(dtype), format="csr")
        views = self.views.astype(dtype)
        return leaving @ self.edges.astype(dtype), leaving @ views.T.tocsr(), returning @ views


def _inverse(totals: np.ndarray) -> np.ndarray:
    return np.divide(1, totals, out=np.zeros(len(totals)), where=totals > 0)
