"""The nearest work not yet seen. A work's score is minus the metres to it."""

from collections.abc import Sequence

import numpy as np

from enfilade.methods.metres import Ruler, ruler
from enfilade.methods.scorer import Scorer
from enfilade.museum import Museum
from enfilade.query import Mode, Query

GRID: dict[str, tuple] = {}
LEARNS = False


class Nearest(Scorer):
    why = "Close to where you are"

    def __init__(self, ruler: Ruler) -> None:
        self.ruler = ruler

    def scores(self, queries: Sequence[Query]) -> np.ndarray:
        return 0.0 - self.ruler.metres([self.ruler.place(query) for query in queries])


def fit(museum: Museum, mode: Mode) -> Scorer:
    return Nearest(ruler(museum))
