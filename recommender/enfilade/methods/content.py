"""CB. Rocchio: the cosine of a work's TF-IDF vector with the sum of the liked ones, weighted by rating."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array, diags_array

from enfilade.methods.scorer import Scorer
from enfilade.methods.shared import (
    LIKED,
    RECENCIES,
    histories,
    interest,
    per_catalogue,
    quotient,
    where_positive,
    with_values,
)
from enfilade.museum import Museum
from enfilade.query import Mode, Query
from enfilade.walk.restart import RECENCY
from enfilade_loader.text import term_weights

GRID: dict[str, tuple] = {"recency": RECENCIES}
LEARNS = False


@per_catalogue
def term_vectors(museum: Museum) -> tuple[csr_array, csr_array]:
    """Works by terms, in rows of length one, and its transpose."""
    titles, texts = ([row.get(name) for row in museum.works.rows] for name in ("title", "text"))
    vectors, _ = term_weights(titles, texts, museum.settings.get("language", "english"))
    return vectors, vectors.T.tocsr()


class Content(Scorer):
    why = "Its description is like those of works you have enjoyed"

    def __init__(self, museum: Museum, mode: Mode, recency: float) -> None:
        self.vectors, self.transposed = term_vectors(museum)
        self.mode, self.recency = mode, recency

    def scores(self, queries: Sequence[Query]) -> np.ndarray:
        rated = histories(queries, self.vectors.shape[0])
        liked = with_values(rated, rated.data * (rated.data >= LIKED))
        profiles = (liked * interest(rated, self.mode, self.recency)) @ self.vectors
        lengths = np.sqrt((profiles * profiles).sum(axis=1))
        return where_positive(diags_array(quotient(1, lengths)) @ profiles @ self.transposed)


def fit(museum: Museum, mode: Mode, recency: float = RECENCY) -> Scorer:
    return Content(museum, mode, recency)
