"""The dense fast path. The walk is linear in its restart, so with one row per starting node a query is a sum."""

import numpy as np
from scipy.linalg import get_blas_funcs, inv
from scipy.sparse import csr_array, diags_array

from enfilade.query import Steps
from enfilade.walk.graph import DAMPING, Graph
from enfilade.walk.restart import Restart

#: Up to this many nodes the rows fit the processor's cache in double precision.
SMALL = 1000


class Kernel:
    def __init__(self, graph: Graph, steps: Steps) -> None:
        direct, out, back = graph.damped(np.float64 if len(graph) <= SMALL else np.float32)
        shared = (out @ back).toarray()
        rows = _converged(direct, shared) if steps == "converged" else _stepped(direct, shared, steps)
        # A list of rows is quicker to pick from than the array that they lie in.
        self.rows, self.dtype, self._add = list(rows), rows.dtype, get_blas_funcs("axpy", (rows,))

    def solve(self, restart: Restart, into: np.ndarray) -> None:
        rows, add, size, (nodes, masses) = self.rows, self._add, len(into), restart
        for number, node in enumerate(nodes):
            add(rows[node], into, size, masses[number])


def _converged(direct: csr_array, shared: np.ndarray) -> np.ndarray:
    system = np.negative(shared, out=shared)
    edges = direct.tocoo()
    system[edges.row, edges.col] -= edges.data
    system[np.diag_indices_from(system)] += 1
    rows = inv(system.T, overwrite_a=True, check_finite=False).T
    rows *= 1 - DAMPING
    return np.ascontiguousarray(rows)


def _stepped(direct: csr_array, shared: np.ndarray, steps: int) -> np.ndarray:
    diagonal = np.diag_indices_from(shared)
    first = direct + diags_array(np.full(len(shared), 1 - DAMPING, shared.dtype))
    before, now = None, first
    for _ in range(steps - 1):
        # Every term is a sum of whole paths, so a step can be put in front as well as behind.
        after = direct @ now + (shared if before is None else shared @ before)
        after[diagonal] += 1 - DAMPING
        before, now = now, after
    return np.ascontiguousarray(now.toarray() if steps == 1 else now)
