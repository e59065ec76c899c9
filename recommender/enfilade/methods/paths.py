"""Why a walk ends where it does: its strongest paths of up to three edges, each with its part of the score.

A path is known by its kind, the restart node it leaves, and the position or theme it arrives through. Paths
through visitors are added up for each viewed work, so that none of them is about one person.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import cache, lru_cache
from itertools import chain, pairwise

import numpy as np
from scipy.sparse import csr_array, diags_array, hstack

from enfilade.methods.shared import rows_of
from enfilade.museum import Museum
from enfilade.query import Reason, Steps
from enfilade.walk.graph import DAMPING, Graph
from enfilade.walk.restart import Restart

#: Reasons given for one work.
MOST = 3
#: Sums over visitors that are kept for later queries (240 MB).
KEPT = 30_000_000

#: What each kind of path says when it leaves a viewed work, and when it leaves a position or theme.
SENTENCES = {
    "position": ("In the same place as {source}", "Close to you, at {via}"),
    "theme": ("Shares the theme {via} with {source}", "On {via}, a theme you chose"),
    "nearby": ("Near {source}, at {via}", "A short walk from you, at {via}"),
    "similar-theme": ("On {via}, a theme close to that of {source}", "On {via}, a theme close to {source}"),
    "similar": ("Similar to {source}",),
    "visitors": ("Visitors who saw {source} also saw this",),
}
KINDS = list(SENTENCES)

#: For some paths: which pair of source and work each joins, its kind, the node it arrives from, and its weight.
Found = tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]


def damped(length: int, steps: Steps) -> float:
    """How much of a path's probability is in the score."""
    if steps == "converged" or length < steps:
        return (1 - DAMPING) * DAMPING**length
    return DAMPING**length if length == steps else 0.0


class Paths:
    """The short paths of one walk. A hub is a position or a theme."""

    def __init__(self, museum: Museum, graph: Graph, steps: Steps, share: float) -> None:
        self.works, self.themes_start = len(museum.works), len(museum.works) + len(museum.positions)
        self.node_share, self.visitor_share, self.views = graph.node_share, graph.visitor_share, graph.views
        self.viewers = graph.views.T.tocsr()
        one, two, three = (share * damped(length, steps) for length in (1, 2, 3))
        moves = (diags_array(graph.node_share) @ graph.edges).tocsr()
        self.direct, self.two = (one * moves[:, : self.works]).sorted_indices(), two
        is_work = np.arange(len(graph)) < self.works
        # A work's paths begin with a step to one of its hubs; a hub's begin at itself.
        entered = (diags_array(is_work * 1.0) @ moves + diags_array(~is_work * 1.0)).tocsr()[:, self.works :]
        same = diags_array(np.where(is_work, two, one)) @ entered
        onward = diags_array(np.where(is_work, three, two)) @ entered @ moves[self.works :, self.works :]
        self.leaving = hstack([same, onward], format="csr").sorted_indices()
        self.arriving = hstack([moves[self.works :, : self.works].T] * 2, format="csr").sorted_indices()
        hubs = np.arange(self.works, len(graph))
        self.hub, self.kind = (
            np.tile(hubs, 2),
            np.concatenate([n + (hubs >= self.themes_start) for n in (0, 2)]),
        )
        self.through_visitors = lru_cache(KEPT // max(len(graph), 1))(self._through_visitors)

    def _through_visitors(self, work: int) -> np.ndarray:
        """From every node to this work, by way of any visitor."""
        own = slice(*self.viewers.indptr[work : work + 2])
        viewers = self.viewers.indices[own]
        return (
            self.two
            * self.node_share
            * ((self.visitor_share[viewers] * self.viewers.data[own]) @ self.views[viewers])
        )

    def between(self, sources: np.ndarray, works: np.ndarray) -> Iterator[Found]:
        by_hub = self.leaving[sources] * self.arriving[works]
        yield rows_of(by_hub), self.kind[by_hub.indices], self.hub[by_hub.indices], by_hub.data
        shared = np.zeros(len(works))
        if self.views.nnz:
            order = np.argsort(works)
            for start, end in pairwise([*np.flatnonzero(np.diff(works[order], prepend=-1)).tolist(), None]):
                pairs = order[start:end]
                shared[pairs] = self.through_visitors(int(works[pairs[0]]))[sources[pairs]]
        for kind, weights in ("similar", self.direct[sources, works]), ("visitors", shared):
            pairs = np.flatnonzero((weights > 0) & (sources < self.works))
            yield pairs, np.full(len(pairs), KINDS.index(kind)), sources[pairs], weights[pairs]


class Explainer:
    def __init__(self, museum: Museum, paths: Sequence[Paths]) -> None:
        self.works = len(museum.works)
        self.ids = museum.works.ids + museum.positions.ids + museum.themes.ids
        self.names = museum.works.names + museum.positions.names + museum.themes.names
        self.paths, self.worded = paths, cache(self._worded)

    def reasons(
        self, restarts: Sequence[Restart], works: Sequence[Sequence[int]]
    ) -> list[list[list[Reason]]]:
        """For each restart and each of its works, the strongest short paths between them, strongest first."""
        mass = csr_array(
            (
                np.fromiter(chain.from_iterable(mass for _, mass in restarts), float),
                np.fromiter(chain.from_iterable(nodes for nodes, _ in restarts), np.int32),
                np.cumsum([0, *(len(nodes) for nodes, _ in restarts)], dtype=np.int32),
            ),
            shape=(len(restarts), len(self.ids)),
        )
        counts = [len(listed) for listed in works]
        reasons = self._strongest(
            mass[np.repeat(np.arange(len(restarts)), counts)],
            np.fromiter(chain.from_iterable(works), np.int32),
        )
        return [reasons[start:end] for start, end in pairwise(np.cumsum([0, *counts]).tolist())]

    def _worded(self, kind: int, source: int, via: int) -> tuple[str, str, str, tuple[str, ...]]:
        sentence = SENTENCES[KINDS[kind]][source >= self.works]
        text = sentence.format(source=self.names[source], via=self.names[via])
        return KINDS[kind], text, self.ids[source], () if via == source else (self.ids[via],)

    def _strongest(self, restarts: csr_array, works: np.ndarray) -> list[list[Reason]]:
        """For each row of restart mass, and the work that goes with it."""
        items, sources = rows_of(restarts), restarts.indices
        if not len(items):
            return [[] for _ in works]
        found = chain.from_iterable(paths.between(sources, works[items]) for paths in self.paths)
        pairs, kinds, vias, weights = map(np.concatenate, zip(*found, strict=True))
        items, weights = items[pairs], weights * restarts.data[pairs]
        order = np.argsort(2 * items - weights, kind="stable")
        order = order[weights[order] > 0]
        ordered = items[order]
        order = order[np.append(np.full(MOST, -1), ordered)[: len(ordered)] != ordered]
        worded = map(self.worded, kinds[order].tolist(), sources[pairs[order]].tolist(), vias[order].tolist())
        # A list for each reason would keep the garbage collector busy.
        listed: Callable[[tuple[str, ...]], list[str]] = cache(list)
        reasons = [
            Reason(kind, text, weight, source, listed(via))
            for (kind, text, source, via), weight in zip(worded, weights[order].tolist(), strict=True)
        ]
        starts = np.searchsorted(items[order], np.arange(len(works) + 1)).tolist()
        return [reasons[start:end] for start, end in pairwise(starts)]
