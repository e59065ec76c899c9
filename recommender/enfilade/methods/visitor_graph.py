"""G:V. The walk over visitors and what they viewed."""

from enfilade.methods.pagerank import VISITOR_EDGES, PageRank, Part
from enfilade.museum import Museum
from enfilade.query import Mode, Steps
from enfilade.walk.restart import RECENCY


def fit(museum: Museum, mode: Mode, steps: Steps = 6, recency: float = RECENCY) -> PageRank:
    return PageRank(museum, [Part(1, VISITOR_EDGES)], steps, recency)
