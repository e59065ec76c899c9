"""The fast path for a museum too large for a dense kernel: a rough walk, with exact first and last steps.

Works are joined through visitors by far too many weak links to keep. The strong ones are kept, and the weight of
the rest is spread evenly. That is close enough for the middle of a walk, where mass is already spread out.
"""

import numpy as np
from scipy.sparse import csr_array, vstack

from enfilade.walk.graph import DAMPING, Graph
from enfilade.walk.plain import converge
from enfilade.walk.restart import Restart

#: A link through visitors is kept where the geometric mean of its chances, one way and the other, reaches this.
STRONG = 0.002
#: Works whose links are made at once, which bounds the memory.
BLOCK = 2000
TOLERANCE = 0.01
#: The last step is exact from the nodes where mass is densest, until their views number this many.
EXACT = 50_000


class Pruned:
    dtype = np.dtype(np.float32)

    def __init__(self, graph: Graph) -> None:
        self.direct, self.out, self.back = graph.damped(np.float32)
        self.share = share = graph.node_share.astype(np.float32)
        root, blocks = np.sqrt(share), []
        for start in range(0, len(graph), BLOCK):
            links = self.out[start : start + BLOCK] @ self.back
            least = np.repeat(STRONG * DAMPING**2 * root[start : start + BLOCK], np.diff(links.indptr))
            links.data[links.data * root[links.indices] < least] = 0
            links.eliminate_zeros()
            blocks.append(links.copy())  # lets go of the room that the zeros took
        strong = vstack(blocks, format="csr")
        self.onward = csr_array((self.direct + strong).T)
        self.weak = np.maximum(self.out @ self.back.sum(axis=1) - strong.sum(axis=1), 0)
        landing = np.divide(self.weak, share, out=np.zeros_like(share), where=share > 0)
        self.landing = landing / max(landing.sum(), 1e-30)

    def solve(self, restart: Restart, into: np.ndarray) -> None:
        nodes = np.array(restart[0], np.int32)
        start = np.zeros_like(into)
        start[nodes] = (1 - DAMPING) * np.array(restart[1])
        first = self._exact_step(start, nodes)
        rough = converge(self._rough_step, first, TOLERANCE)
        crowded = np.argsort(-rough * self.share)
        crowded = crowded[: np.searchsorted(np.diff(self.out.indptr)[crowded].cumsum(), EXACT)]
        into += start + first + self._exact_step(rough, crowded)
        rough[crowded] = 0
        into += self._rough_step(rough)

    def _exact_step(self, mass: np.ndarray, nodes: np.ndarray) -> np.ndarray:
        views = self.out[nodes]
        weights = views.data * np.repeat(mass[nodes], np.diff(views.indptr))
        return mass[nodes] @ self.direct[nodes] + weights @ self.back[views.indices]

    def _rough_step(self, mass: np.ndarray) -> np.ndarray:
        return self.onward @ mass + self.landing * (self.weak @ mass)
