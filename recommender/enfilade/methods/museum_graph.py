"""G:M. The walk over what the museum knows: positions, themes and similar texts."""

from enfilade.methods.pagerank import MUSEUM_EDGES, PageRank, Part
from enfilade.museum import Museum
from enfilade.query import Mode, Steps
from enfilade.walk.restart import RECENCY


def fit(museum: Museum, mode: Mode, steps: Steps = 6, recency: float = RECENCY, **weights: float) -> PageRank:
    return PageRank(museum, [Part(1, MUSEUM_EDGES | weights)], steps, recency)
