"""Queries as padded arrays, so that one query and a hundred take the same few operations."""

from collections.abc import Iterator, Sequence

import numpy as np

from enfilade.methods.learned_walk.catalogue import Catalogue
from enfilade.museum import UNRATED
from enfilade.query import Query

#: The latest stops that are compared with each candidate, where order matters and where it does not.
MEMORY = {True: 32, False: 256}
AGES = np.arange(MEMORY[False], dtype=np.float32)
#: How much a view says that the work was liked, and disliked, at each half point of the rating from 0 to 5.
OPINIONS = np.array(
    [[0, 0, 0, 0, 0, 0.25, 0.5, 0.7, 0.85, 0.95, 1], [0, 0, 1, 0.75, 0.5, 0.25, 0, 0, 0, 0, 0]], np.float32
)


def opinions(ratings: np.ndarray) -> np.ndarray:
    return OPINIONS.take((2 * ratings).astype(np.int8), axis=1)


class Batch:
    """A row for each query, with the visit's latest stop first.

    Where order matters, a visitor who stands away from their last work has that position as their latest stop.
    """

    def __init__(self, catalogue: Catalogue, queries: Sequence[Query], ordered: bool) -> None:
        width = max([3] + [len(query.works) + (query.at is not None) for query in queries])
        stops, ratings = [], []
        for query in queries:
            works, given = query.works[::-1], query.ratings[::-1]
            if ordered and query.at is not None and not (works and catalogue.position[works[0]] == query.at):
                works, given = [catalogue.works + query.at, *works], [UNRATED, *given]
            stops.append(works + [catalogue.nowhere] * (width - len(works)))
            ratings.append(given + [0.0] * (width - len(works)))
        self.queries, self.rows = queries, np.arange(len(queries))[:, None]
        # Where each query's row begins in a flattened array of queries by stops.
        self.starts = self.rows * catalogue.stops
        self.seen = np.array(stops)
        self.stops = self.seen[:, : MEMORY[ordered]]
        self.liking, self.dislike = opinions(np.array(ratings)[:, : MEMORY[ordered]])
        self.total = np.add.reduce(self.liking, axis=1, keepdims=True) + 0.5


def alike_in_length(queries: Sequence[Query], stops: int) -> Iterator[list[int]]:
    """The queries' numbers, in batches that need little padding and little memory."""
    numbers: list[int] = []
    for length, number in sorted((len(query.works), number) for number, query in enumerate(queries)):
        if len(numbers) * max(stops, 500 * min(length, MEMORY[False]), 4000) > 500_000:
            yield numbers
            numbers = []
        numbers.append(number)
    if numbers:
        yield numbers
