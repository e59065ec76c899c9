"""Exact leave-one-out: many walks at once, each on the graph without one party's views of one work.

Taking those away changes a few visitors' edges and one work's total, so each step needs only a correction of
low rank. `Steps` makes it as it walks. `Powers` walks once from every work and then only adds up rows.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, eye_array

from enfilade.walk.graph import DAMPING, Graph
from enfilade.walk.kernel import SMALL


class Hidden(NamedTuple):
    members: csr_array  # parties by visitors
    parties: np.ndarray  # for each walk, whose views it goes without
    works: np.ndarray  # and of what


def _share_without(share: np.ndarray, weight: np.ndarray) -> np.ndarray:
    """From 1 / a total to 1 / (the total less a weight), or 0 where nothing is left."""
    left = 1 - share * weight
    return np.divide(share, left, out=np.zeros(left.shape), where=left > 1e-12)


class Steps:
    """Equation 1 for walks held as columns. With nothing hidden, they share the graph as it is."""

    def __init__(self, graph: Graph, hidden: Hidden | None = None) -> None:
        self.graph = graph
        self._hiding = hidden is not None and graph.views.nnz > 0
        if hidden is not None and self._hiding:
            walks, visitors = hidden.members[hidden.parties].nonzero()
            self._visitor, self._work = (visitors, walks), (hidden.works[walks], walks)
            self._weight = graph.views[visitors, hidden.works[walks]]
            self._visitor_share = _share_without(graph.visitor_share[visitors], self._weight)
            lost = np.bincount(walks, self._weight)
            self._work_share = _share_without(graph.node_share[hidden.works], lost)[walks]

    def leaving(self, mass: np.ndarray) -> np.ndarray:
        """The mass that leaves each node along an edge of weight 1."""
        flow = self.graph.node_share[:, None] * mass
        if self._hiding:
            flow[self._work] = self._work_share * mass[self._work]
        return flow

    def through_visitors(self, flow: np.ndarray) -> np.ndarray:
        """Where that flow is two steps later by way of a visitor. The map is its own transpose."""
        if not self._hiding:
            return self.graph.across(flow)
        views = self.graph.views
        held = views @ flow
        own = (held[self._visitor] - self._weight * flow[self._work]) * self._visitor_share
        held *= self.graph.visitor_share[:, None]
        held[self._visitor] = own
        arrived = views.T @ held
        # What was added up in one order is taken away in another, so what is left may be only rounding.
        whole = arrived[self._work]
        np.subtract.at(arrived, self._work, self._weight * own)
        arrived[self._work] *= np.abs(arrived[self._work]) > 1e-13 * np.abs(whole)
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
        """Walks by works. Each restart lies on works that its party viewed. Neighbours of one party share work."""
        members, parties, works = hidden
        found = np.empty((len(works), self.rows.shape[1]), self.rows.dtype)
        ends = [*np.flatnonzero(np.diff(parties)) + 1, len(works)]
        for start, end in zip([0, *ends[:-1]], ends, strict=True):
            visitors = members.indices[_row(members, parties[start])]
            found[start:end] = self._party(visitors, works[start:end], restart[:, start:end])
        return found

    def _party(self, visitors: np.ndarray, hidden: np.ndarray, restart: np.ndarray) -> np.ndarray:
        """Follow the walks on the party's own works, to find what mass added there makes up for the change."""
        views, steps, count = self.graph.views, self.steps, len(hidden)
        visits = [_row(views, visitor) for visitor in visitors]
        seen = np.unique(np.concatenate([views.indices[visit] for visit in visits]))
        weights = np.zeros((len(visitors), len(seen)))
        for own, visit in zip(weights, visits, strict=True):
            own[seen.searchsorted(views.indices[visit])] = views.data[visit]
        gone, share = seen == hidden[:, None], self.graph.node_share[seen]
        kept, growth = ~gone, gone * (_share_without(share, weights.sum(axis=0)) / share - 1)
        back = DAMPING**2 * self.graph.visitor_share[visitors]
        back_without = DAMPING**2 * _share_without(self.graph.visitor_share[visitors], gone @ weights.T)

        rows = self.rows.take(seen, axis=1).reshape(steps * len(seen), -1)
        among = rows.take(seen, axis=1).astype(float)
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
                at[:, step + 2] += kept * (((kept * flow) @ weights.T * back_without) @ weights)
                at[:, step + 2] -= (flow @ weights.T * back) @ weights

        # Where the paths cancel, rounding must not pass for a score: the last row bounds it.
        added = added[:, : len(rows)]
        noise = 8 * np.finfo(rows.dtype).eps * np.abs(added).max(axis=0)
        summed = np.vstack([added, noise]).astype(rows.dtype) @ rows
        found = summed[:-1]
        found[:, seen] += at[:, steps]
        found *= found > summed[-1]
        return found


def _row(matrix: csr_array, number: int) -> slice:
    return slice(matrix.indptr[number], matrix.indptr[number + 1])
