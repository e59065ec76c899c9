"""One walk over one graph, by the quickest solver that is ready."""

import threading
from collections.abc import Sequence
from typing import Any, Protocol

import numpy as np

from enfilade.query import Steps
from enfilade.walk import plain
from enfilade.walk.graph import CROWDED, Graph
from enfilade.walk.restart import Restart, as_columns

#: The most catalogue nodes for which a dense kernel is kept: 576 MB.
DENSE = 12_000
#: A kernel costs a dense product for each step, so a longer walk gets none.
LONGEST = 12
#: Preparing takes time as the cube of the nodes. These are what an unprepared walk takes for an edge, in that unit.
STEPPING, CONVERGING = 200, 3000

_preparing = threading.Lock()


class FastPath(Protocol):
    @property
    def dtype(self) -> np.dtype: ...

    def solve(self, restart: Restart, into: np.ndarray) -> None:
        """Add the restart's probabilities to `into`."""


class Walk:
    def __init__(self, graph: Graph, steps: Steps) -> None:
        self.graph, self.steps = graph, steps
        self._fast: FastPath | None = None

    def __getstate__(self) -> dict[str, Any]:
        return {**self.__dict__, "_fast": None}

    def expect(self, queries: int) -> None:
        """Prepare, if that takes less time than walking this many in a batch."""
        nodes, edges = min(len(self.graph), DENSE), self.graph.views.nnz + self.graph.edges.nnz
        walking = queries * (edges + nodes) * (CONVERGING if self.steps == "converged" else STEPPING)
        if self._fast is None and queries > 1 and walking >= nodes**3:
            self.prepare()

    def prepare(self) -> None:
        from enfilade.walk.kernel import Kernel
        from enfilade.walk.pruned import Pruned

        with _preparing:
            if self._fast is not None:
                return
            if len(self.graph) <= DENSE and (self.steps == "converged" or self.steps <= LONGEST):
                self._fast = Kernel(self.graph, self.steps)
            elif self.steps == "converged" and self.graph.views.nnz >= CROWDED:
                self._fast = Pruned(self.graph)

    def solve(self, restarts: Sequence[Restart]) -> np.ndarray:
        """Restarts by catalogue nodes."""
        fast = self._fast
        if fast is None:
            return np.ascontiguousarray(
                plain.walk(self.graph, as_columns(restarts, len(self.graph)), self.steps).T
            )
        found = np.zeros((len(restarts), len(self.graph)), fast.dtype)
        for number, restart in enumerate(restarts):
            fast.solve(restart, found[number])
        return found
