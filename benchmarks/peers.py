"""Other libraries' Personalized PageRank, each on a graph that is built beforehand."""

from collections.abc import Callable, Iterator

import igraph
import networkx
import numpy as np
from scipy.sparse import block_array, csr_array, csr_matrix, diags_array, eye_array
from scipy.sparse.linalg import bicgstab
from sknetwork.ranking import PageRank

from enfilade.walk.graph import DAMPING, Graph

#: From a restart over all nodes, visitors included, and a tolerance, to scores.
Solver = Callable[[np.ndarray, float], np.ndarray]


class Peers:
    def __init__(self, graph: Graph) -> None:
        self.weights = block_array([[graph.edges, graph.views.T], [graph.views, None]], format="csr")
        shares = np.concatenate([graph.node_share, graph.visitor_share])
        self.step = csr_array((diags_array(DAMPING * shares) @ self.weights).T)

    def six_steps(self, restart: np.ndarray) -> np.ndarray:
        scores = restart
        for _ in range(6):
            scores = (1 - DAMPING) * restart + self.step @ scores
        return scores

    def converged(self) -> Iterator[tuple[str, Solver]]:
        system = csr_array(eye_array(self.step.shape[0]) - self.step)
        yield "scipy bicgstab", lambda restart, tolerance: bicgstab(system, restart, rtol=tolerance)[0]
        yield "scipy power iteration", self._power
        for solver in ("bicgstab", "piteration"):
            yield f"scikit-network {solver}", self._scikit_network(solver)
        yield "igraph", self._igraph()
        if self.weights.nnz < 5_000_000:  # its dictionaries take 400 bytes an edge
            yield "networkx", self._networkx()

    def _power(self, restart: np.ndarray, tolerance: float) -> np.ndarray:
        scores = restart
        while True:
            before, scores = scores, (1 - DAMPING) * restart + self.step @ scores
            if np.abs(scores - before).sum() < tolerance:
                return scores

    def _scikit_network(self, solver: str) -> Solver:
        adjacency = csr_matrix(self.weights)
        return lambda restart, tolerance: PageRank(DAMPING, solver, 1000, tolerance).fit_predict(
            adjacency, restart
        )

    def _igraph(self) -> Solver:
        edges = self.weights.tocoo()
        graph = igraph.Graph(edges.shape[0], np.column_stack([edges.row, edges.col]), directed=True)
        graph.es["weight"] = edges.data
        return lambda restart, _: np.array(
            graph.personalized_pagerank(damping=DAMPING, reset=restart, weights="weight")
        )

    def _networkx(self) -> Solver:
        graph = networkx.from_scipy_sparse_array(self.weights, create_using=networkx.DiGraph)

        def solve(restart: np.ndarray, tolerance: float) -> np.ndarray:
            wanted = {int(node): restart[node] for node in restart.nonzero()[0]}
            ranks = networkx.pagerank(graph, DAMPING, wanted, max_iter=1000, tol=tolerance / len(graph))
            return np.array(list(ranks.values()))

        return solve
