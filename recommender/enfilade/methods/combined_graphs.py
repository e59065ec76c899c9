"""G:MV. The museum's walk and the visitors' walk, mixed by beta (equation 3)."""

from enfilade.methods.pagerank import MUSEUM_EDGES, VISITOR_EDGES, PageRank, Part
from enfilade.museum import Museum
from enfilade.query import Mode, Steps
from enfilade.walk.restart import RECENCY


def fit(
    museum: Museum,
    mode: Mode,
    steps: Steps = 6,
    recency: float = RECENCY,
    beta: float = 0.5,
    **weights: float,
) -> PageRank:
    return PageRank(
        museum, [Part(1 - beta, MUSEUM_EDGES | weights), Part(beta, VISITOR_EDGES)], steps, recency
    )
