"""What fitting a method gives."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

import numpy as np

from enfilade.museum import Museum
from enfilade.query import Query, Reason

#: The queries that repay preparing, for a scorer that cannot tell.
MANY = 100


class Scorer(ABC):
    """A scorer is pickled into the home's cache and shared between threads. It filters nothing."""

    #: Why a work scores well, for a method that can say no more.
    why = "Suggested for your visit"
    #: The score of a work that the method has nothing to say about.
    nothing = -np.inf
    #: How many candidates beyond the top ones `varied` wants to choose from.
    spare = 0

    @abstractmethod
    def scores(self, queries: Sequence[Query]) -> np.ndarray:
        """A new float array, queries by works."""

    def reasons(self, queries: Sequence[Query], works: Sequence[Sequence[int]]) -> list[list[list[Reason]]]:
        """For each query and each of its works, the main causes of the score, strongest first."""
        return [[[Reason("method", self.why)] for _ in listed] for listed in works]

    def told(
        self, museum: Museum, queries: Sequence[Query], works: Sequence[Sequence[int]]
    ) -> list[list[list[Reason]]]:
        """The reasons that may be given: none that names a work which is not on offer."""
        offered, found = museum.availability().offered, []
        for query, lists in zip(queries, self.reasons(queries, works), strict=True):
            if secret := {museum.works.ids[work] for work in query.works if not offered[work]}:
                lists = [[reason for reason in reasons if reason.source not in secret] for reasons in lists]
            found.append(lists)
        return found

    def varied(self, works: list[int], scores: list[float], top: int) -> tuple[list[int], list[float]]:
        """Choose `top` of the candidates, which come best first and leave with falling scores."""
        return works[:top], scores[:top]

    def expect(self, queries: int) -> None:
        """Prepare, if a batch of this many will repay it."""
        if queries >= MANY:
            self.prepare()

    def prepare(self) -> None:  # noqa: B027
        """Do slow work that only many queries repay. Other threads may score meanwhile."""
