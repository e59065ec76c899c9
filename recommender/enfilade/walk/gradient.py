"""How a loss on many walks changes with the edge weights: the adjoint method, one more walk run backwards."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from enfilade.walk.graph import DAMPING
from enfilade.walk.leave_out import Steps


def backward(
    steps: Steps, flows: Sequence[np.ndarray], slope: np.ndarray, kinds: Sequence[csr_array]
) -> tuple[np.ndarray, np.ndarray]:
    """From the loss's slope by the final probabilities, its slope by each kind's weight and by the restart.

    `flows` come from `steps.walk`, and each of `kinds` holds one type's edges with weight 1.
    """
    graph = steps.graph
    edges = DAMPING * graph.edges
    starts = [np.flatnonzero(np.diff(kind.indptr)) for kind in kinds]
    kinds_from = [kind[nodes] for kind, nodes in zip(kinds, starts, strict=True)]
    by_weight, by_total, by_restart = np.zeros(len(kinds)), np.zeros(len(graph)), np.zeros_like(slope)
    later = None
    for flow in reversed(flows):
        by_restart += slope
        by_weight += [
            np.vdot(kind @ slope, flow[nodes]) for kind, nodes in zip(kinds_from, starts, strict=True)
        ]
        by_flow = edges @ slope
        if later is not None and graph.views.nnz:
            by_flow += DAMPING**2 * steps.through_visitors(later)
        later, slope = slope, steps.leaving(by_flow)
        by_total -= np.vecdot(slope, flow)
    by_weight = DAMPING * by_weight + [np.diff(kind.indptr) @ by_total for kind in kinds]
    return by_weight, (1 - DAMPING) * by_restart + slope
