"""The paper's walks, run inside Neo4j by Graph Data Science."""

import uuid
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import lru_cache
from pathlib import Path

import numpy as np

from enfilade.methods.pagerank import PageRank
from enfilade.query import Query
from enfilade.walk.graph import DAMPING, EDGE_TYPES
from enfilade.walk.restart import restart
from enfilade_cypher.database import Database
from enfilade_cypher.errors import EnfiladeError
from enfilade_cypher.server import LocalServer
from enfilade_cypher.settings import configured_server

#: Iterations that count as converged: under 1e-8 of the mass is still on its way.
CONVERGED = 120
#: Probabilities that are kept for the later queries of one projection (240 MB).
KEPT = 30_000_000


class Projected(PageRank):
    """A walk whose every step is taken by GDS, on one projection for each of its parts."""

    def __init__(self, scorer: PageRank, database: Database, graphs: Sequence[str]) -> None:
        vars(self).update(vars(scorer))
        self.database, self.graphs = database, graphs
        (found,) = database.read("gds/nodes")
        numbers = {kind: dict(pairs) for kind, pairs in found.items()}
        kinds = (self.museum.works, self.museum.positions, self.museum.themes)
        # Neo4j's number for each catalogue node; -1 for one deleted since the snapshot.
        self.numbers = [numbers[nodes.kind].get(id, -1) for nodes in kinds for id in nodes.ids]
        self.index = {number: node for node, number in enumerate(self.numbers)}
        self.walk_from = lru_cache(KEPT // max(len(self.numbers), 1))(self._walk_from)

    def expect(self, queries: int) -> None:
        """The projection is all the preparation there is."""

    def node_scores(self, queries: Sequence[Query]) -> np.ndarray:
        # GDS gives every source a mass of one. The walk is linear, so sources of equal mass share a run, and
        # runs are added up; or each source has its own run, where that makes fewer.
        groups = []
        for row, query in enumerate(queries):
            equal = defaultdict(list)
            for node, mass in zip(*restart(self.museum, query, self.recency), strict=True):
                if self.numbers[node] >= 0:
                    equal[mass].append(self.numbers[node])
            groups += [(row, mass, tuple(sorted(sources))) for mass, sources in equal.items()]
        alone = [(row, mass, (source,)) for row, mass, sources in groups for source in sources]
        scores = np.zeros((len(queries), len(self.numbers)))
        for row, mass, sources in min(alone, groups, key=lambda runs: len({run[2] for run in runs})):
            scores[row] += mass * self.walk_from(sources)
        return scores

    def _walk_from(self, sources: tuple[int, ...]) -> np.ndarray:
        # GDS's k iterations are the first k terms of the converged series. The paper's k steps add the mass
        # that is still walking, which is the next term without its chance of stopping.
        if self.steps == "converged":
            return self._page_rank(sources, CONVERGED)
        stopped = self._page_rank(sources, self.steps)
        return stopped + (self._page_rank(sources, self.steps + 1) - stopped) / (1 - DAMPING)

    def _page_rank(self, sources: tuple[int, ...], iterations: int) -> np.ndarray:
        scores = np.zeros(len(self.numbers))
        for part, graph in zip(self.parts, self.graphs, strict=True):
            (found,) = self.database.alone(
                "gds/page_rank",
                graph=graph,
                sources=list(sources),
                iterations=iterations,
                damping=DAMPING,
                wanted=self.numbers,
            )
            scores[[self.index[number] for number in found["nodes"]]] += part.share * np.array(
                found["scores"]
            )
        return scores


@contextmanager
def inside_neo4j(database: Database, home: Path, scorer: PageRank) -> Iterator[Projected]:
    """The same scorer, computed by GDS on the graph as it is now. Its projections last as long as the block."""
    _require_gds(database, home)
    graphs = [f"enfilade-{uuid.uuid4().hex}" for _ in scorer.parts]
    with ExitStack() as projections:
        projected = Projected(scorer, database, graphs)
        for part, graph in zip(scorer.parts, graphs, strict=True):
            projections.callback(database.alone, "gds/drop", graph=graph)
            weights = {name.upper(): float(part.weights.get(name, 0)) for name in EDGE_TYPES}
            database.alone("gds/project", graph=graph, weights=weights)
        yield projected


def _require_gds(database: Database, home: Path) -> None:
    if database.read("gds/installed"):
        return
    local, uri = LocalServer(home), database.credentials.uri
    if configured_server() is not None or local.status().uri != uri:
        raise EnfiladeError(
            f"Neo4j at {uri} has no Graph Data Science plug-in. In Docker, set "
            """NEO4J_PLUGINS='["graph-data-science"]'. Elsewhere, put the jar from """
            "https://neo4j.com/deployment-center/ in the server's plugins folder, add "
            "dbms.security.procedures.unrestricted=gds.* to neo4j.conf, and restart it. "
            "The default engine, python, gives the same answers with no plug-in."
        )
    local.start(gds=True)
