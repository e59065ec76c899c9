"""Exact leave-one-out: many walks at once, each on the graph without one view, and no graph rebuilt.

Taking a view away changes one visitor's edges and one work's total, so each step needs only a correction of
low rank. `Steps` makes it as it walks. `Powers` walks once from every work and then only adds up rows.
"""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import eye_array

from enfilade.walk.graph import DAMPING, Graph
from enfilade.walk.kernel import SMALL

#: For each walk, the visitor and the work of the view that it goes without.
Hidden = tuple[np.ndarray, np.ndarray]


def _share_without(share: np.ndarray, weight: np.ndarray) -> np.ndarray:
    """From 1 / a total to 1 / (the total less a weight), or 0 where nothing is left."""
    left = 1 - share * weight
    return np.divide(share, left, out=np.zeros(len(left)), where=left > 1e-12)


class Steps:
    """Equation 1 for walks held as columns. With nothing hidden, they share the graph as it is."""

    def __init__(self, graph: Graph, hidden: Hidden | None = None) -> None:
        self.graph = graph
        self._hiding = hidden is not None and graph.views.nnz > 0
        if hidden is not None and self._hiding:
            visitors, works = hidden
            walks = np.arange(len(works))
            self._visitor, self._work, self._weight = (visitors, walks), (works, walks), graph.views[hidden]
            self._visitor_share = _share_without(graph.visitor_share[visitors], self._weight)
            self._work_share = _share_without(graph.node_share[works], self._weight)

    def leaving(self, mass: np.ndarray) -> np.ndarray:
        """The mass that leaves each node along an edge of weight 1."""
        flow = self.graph.node_share[:, None] * mass
        if self._hiding:
            flow[self._work] = self._work_share * mass[self._work]
        return flow

    def through_visitors(self, flow: np.ndarray) -> np.ndarray:
        """Where that flow is two steps later by way of a visitor. The map is its own transpose."""
        views = self.graph.views
        held = views @ flow
        if not self._hiding:
            held *= self.graph.visitor_share[:, None]
            return views.T @ held
        own = (held[self._visitor] - self._weight * flow[self._work]) * self._visitor_share
        held *= self.graph.visitor_share[:, None]
        held[self._visitor] = own
        arrived = views.T @ held
        arrived[self._work] -= self._weight * own
        return arrived

    def walk(self, restart: np.ndarray, steps: int) -> tuple[np.ndarray, Sequence[np.ndarray]]:
        """The probabilities after `steps`, and the flow out of each step before."""
        mass, again, flows = restart, (1 - DAMPING) * restart, []
        edges = DAMPING * self.graph.edges.T
        for step in range(steps):
            flows.append(self.leaving(mass))
            mass = edges @ flows[-1]
            mass += again
            if step and self.graph.views.nnz:
                mass += DAMPING**2 * self.through_visitors(flows[-2])
        return mass, flows


class Powers:
    """Where mass put on each work is among the works, one to `steps` steps later, on the whole graph."""

    def __init__(self, graph: Graph, works: int, steps: int) -> None:
        dtype = np.float64 if len(graph) <= SMALL else np.float32
        direct, out, back = graph.damped(dtype)
        shared = (out @ back).toarray()
        self.graph, self.steps = graph, steps
        self.rows = np.empty((steps, works, works), dtype)  # the longest wait first
        before, now = eye_array(len(graph), works, dtype=dtype, format="csr"), direct[:, :works]
        self.rows[-1] = now[:works].toarray()
        for wait in range(2, steps + 1):
            before, now = now, direct @ now + shared @ before
            self.rows[-wait] = now[:works]

    def walk(self, restart: np.ndarray, hidden: Hidden) -> np.ndarray:
        """Walks by works. Each restart lies on works that its visitor viewed; a visitor's walks are adjacent."""
        visitors, works = hidden
        found = np.empty((len(works), self.rows.shape[1]), self.rows.dtype)
        ends = [*np.flatnonzero(np.diff(visitors)) + 1, len(works)]
        for start, end in zip([0, *ends[:-1]], ends, strict=True):
            found[start:end] = self._visit(visitors[start], works[start:end], restart[:, start:end])
        return found

    def _visit(self, visitor: int, hidden: np.ndarray, restart: np.ndarray) -> np.ndarray:
        """Follow the walks on the visitor's own works, to find what mass added there makes up for the change."""
        views, steps, count = self.graph.views, self.steps, len(hidden)
        part = slice(*views.indptr[visitor : visitor + 2])
        seen, weights = views.indices[part], views.data[part]
        gone = seen == hidden[:, None]
        rest = np.where(gone, 0, weights)
        share = self.graph.node_share[seen]
        growth = gone * (_share_without(share, weights) / share - 1)
        back_without = (
            DAMPING**2 * rest * _share_without(np.full(count, 1 / weights.sum()), gone @ weights)[:, None]
        )
        back_with = DAMPING**2 * weights / weights.sum()

        rows = self.rows[:, seen].reshape(steps * len(seen), -1)
        among = rows[:, seen].astype(float)
        added = np.tile((1 - DAMPING) * restart[seen].T, steps + 1)
        at = added.reshape(count, steps + 1, -1)
        at[:, 0] = restart[seen].T
        for step in range(steps):
            earlier = step * len(seen)
            mass = at[:, step] + added[:, :earlier] @ among[len(among) - earlier :]
            extra = growth * mass
            at[:, step] += extra
            if step + 2 <= steps:
                flow = (mass + extra) * share
                at[:, step + 2] += np.vecdot(flow, rest)[:, None] * back_without
                at[:, step + 2] -= (flow @ weights)[:, None] * back_with

        # Where the paths cancel, rounding must not pass for a score: the last row bounds it.
        added = added[:, : len(rows)]
        noise = 8 * np.finfo(rows.dtype).eps * np.abs(added).max(axis=0)
        summed = np.vstack([added, noise]).astype(rows.dtype) @ rows
        found = summed[:-1]
        found[:, seen] += at[:, steps]
        return found * (found > summed[-1])
