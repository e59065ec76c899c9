"""G:U. One walk over the museum and its visits together."""

from enfilade.methods.pagerank import MUSEUM_EDGES, VISITOR_EDGES, PageRank, Part
from enfilade.museum import Museum
from enfilade.query import Mode, Steps
from enfilade.walk.restart import RECENCY


def fit(museum: Museum, mode: Mode, steps: Steps = 6, recency: float = RECENCY, **weights: float) -> PageRank:
    return PageRank(museum, [Part(1, MUSEUM_EDGES | VISITOR_EDGES | weights)], steps, recency)
