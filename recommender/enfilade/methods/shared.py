"""What several methods need: histories as matrices, and what depends on the catalogue alone."""

from collections.abc import Callable, Sequence
from functools import wraps
from itertools import chain
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

import numpy as np
from scipy.sparse import csr_array

from enfilade.museum import Museum, Nodes
from enfilade.query import Mode, Query

#: The lowest rating that speaks for a work.
LIKED = 3
#: The most numbers in one working array.
CELLS = 4_000_000
#: The values of `recency` that are worth trying. It matters in `next` mode only.
RECENCIES = (0.2, 0.5, 0.8)

Made = TypeVar("Made")


def histories(queries: Sequence[Query], works: int) -> csr_array:
    """Queries by works, holding the ratings. Each row is stored oldest first."""
    starts = np.cumsum([0, *(len(query.works) for query in queries)], dtype=np.int32)
    viewed = np.fromiter(chain.from_iterable(query.works for query in queries), np.int32)
    ratings = np.fromiter(chain.from_iterable(query.ratings for query in queries), float)
    return csr_array((ratings, viewed, starts), shape=(len(queries), works))


def with_values(matrix: csr_array, values: np.ndarray) -> csr_array:
    """The same entries, holding other values."""
    return csr_array((values, matrix.indices.copy(), matrix.indptr.copy()), shape=matrix.shape)


def rows_of(matrix: csr_array) -> np.ndarray:
    """The row of each stored entry."""
    return np.repeat(np.arange(matrix.shape[0]), np.diff(matrix.indptr))


def interest(ratings: csr_array, mode: Mode, recency: float = 1.0) -> csr_array:
    """One for each view that speaks for its work.

    In `next` mode every view does, since it says where the visitor went, and weighs `recency` of the one after.
    """
    if mode == "next":
        later = ratings.indptr[1:][rows_of(ratings)] - 1 - np.arange(ratings.nnz)
        values = float(recency) ** later
    else:
        values = (ratings.data >= LIKED).astype(float)
    found = with_values(ratings, np.where(values > 1e-12, values, 0))
    found.eliminate_zeros()
    return found


def quotient(above: Any, below: np.ndarray, otherwise: float = 0.0) -> np.ndarray:
    """`above / below` where `below` is positive."""
    shape = np.broadcast_shapes(np.shape(above), below.shape)
    return np.divide(above, below, out=np.full(shape, otherwise), where=below > 0)


def where_positive(scores: csr_array) -> np.ndarray:
    """Sparse scores as an array in which a work that nothing led to has no score."""
    dense = scores.toarray()
    dense[dense <= 0] = -np.inf
    return dense


def per_catalogue(make: Callable[[Museum], Made]) -> Callable[[Museum], Made]:
    """Remember a function of the catalogue for as long as that lives, whatever happens to the views."""
    known: WeakKeyDictionary[Nodes, tuple[tuple, Made]] = WeakKeyDictionary()

    @wraps(make)
    def remembered(museum: Museum) -> Made:
        parts = (museum.positions, museum.located_in, museum.walkways, museum.settings)
        found = known.get(museum.works)
        if found is None or any(old is not new for old, new in zip(found[0], parts, strict=True)):
            found = known[museum.works] = parts, make(museum)
        return found[1]

    return remembered
