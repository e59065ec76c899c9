"""Personalized PageRank with nothing prepared: the answer that every fast path is held to."""

from collections.abc import Callable

import numpy as np

from enfilade.query import Steps
from enfilade.walk.graph import DAMPING, Graph

TOLERANCE = 1e-10

Step = Callable[[np.ndarray], np.ndarray]


def walk(graph: Graph, restart: np.ndarray, steps: Steps) -> np.ndarray:
    """Each catalogue node's probability, for each column of restart mass (equation 1 of the paper).

    v <- (1 - d) q + d M v, `steps` times from v = q, or until it stops changing.
    """
    if steps == "converged":

        def onward(mass: np.ndarray) -> np.ndarray:
            column = mass[:, None]
            return (DAMPING * graph.along_edges(column) + DAMPING**2 * graph.through_visitors(column))[:, 0]

        return np.column_stack([converge(onward, column, TOLERANCE) for column in (1 - DAMPING) * restart.T])
    before, now = None, restart
    for _ in range(steps):
        after = (1 - DAMPING) * restart + DAMPING * graph.along_edges(now)
        if before is not None:
            after += DAMPING**2 * graph.through_visitors(before)
        before, now = now, after
    return now


def converge(onward: Step, source: np.ndarray, tolerance: float) -> np.ndarray:
    """Solve v = source + onward(v)."""
    from scipy.sparse.linalg import LinearOperator, bicgstab, gmres

    system = LinearOperator((len(source),) * 2, lambda v: v - onward(v), dtype=source.dtype)
    solution, broke_down = bicgstab(system, source, rtol=tolerance, maxiter=200)
    if broke_down:  # as it can from a few nodes of a thinly joined graph; GMRES is slower, and cannot
        solution, _ = gmres(system, source, rtol=tolerance, restart=60)
    return np.maximum(solution, 0)
