"""How long a stop takes: a work's own `seconds`, else what visits show, else a default."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from enfilade.methods.scorer import Scorer
from enfilade.museum import Museum
from enfilade.query import Mode, Query
from enfilade_loader.distances import numbers

DEFAULT_SECONDS = 120.0
#: Visits record glances too, and a stop is more than that: a learned time below this is raised halfway to it.
PROPER_LOOK = 60.0


@dataclass
class Viewing(Scorer):
    """Scores each work with the minutes that a stop there takes, whoever asks."""

    minutes: np.ndarray

    def scores(self, queries: Sequence[Query]) -> np.ndarray:
        return np.tile(self.minutes, (len(queries), 1))


def fit(museum: Museum, mode: Mode = "general") -> Viewing:
    """A learned time is a geometric mean, which a guide left running barely moves, with one typical view added."""
    given, count = numbers(museum.works.rows, "seconds"), len(museum.works)
    timed = museum.views.seconds > 0
    if timed.any():
        works, logs = museum.views.work[timed], np.log(museum.views.seconds[timed], dtype=float)
        learned = np.exp(
            (np.bincount(works, logs, count) + logs.mean()) / (np.bincount(works, minlength=count) + 1)
        )
        seconds = np.maximum(learned, (learned + PROPER_LOOK) / 2).round()
    else:
        seconds = np.full(count, DEFAULT_SECONDS)
    return Viewing(np.where(given >= 0, given, seconds) / 60)
