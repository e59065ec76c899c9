"""Choosing a method's settings on cases that are kept apart from those it is judged on."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice, product

import numpy as np

from enfilade.evaluation.exams import Exam, Settings
from enfilade.evaluation.weights import Trial, descend, grid, tunable
from enfilade.methods import GRAPHS, method
from enfilade_cypher.errors import EnfiladeError

#: A graph is tuned on at most this many cases times the edges and nodes that each has to walk.
WALKED = 2e7
#: It gets no fewer cases than the first, and no more than the second.
WALKS = (100, 400)
#: The settings that act in `next` mode alone.
NEXT_ONLY = ("recency", "window")


@dataclass(frozen=True)
class Search:
    """How settings are chosen. The graphs' come by `gradient` or from a `grid` of this step."""

    graphs: str = "gradient"
    step: float = 0.25

    def __post_init__(self) -> None:
        if self.graphs not in ("gradient", "grid") or not 0.1 <= self.step <= 1:
            raise EnfiladeError("The search must be 'gradient' or 'grid', and a grid's step from 0.1 to 1.")

    def has_settings(self, exam: Exam, name: str) -> bool:
        return bool(tunable(exam, name) if name in GRAPHS else _values(exam, name))

    def best(self, exams: Sequence[Exam], name: str) -> Settings:
        return highest(self.tried(exams, name))[1] if self.has_settings(exams[0], name) else {}

    def shares(self, exam: Exam, name: str) -> list[slice]:
        """The search in pieces that can be made apart."""
        if name not in GRAPHS or self.graphs != "grid":
            return [slice(None)]
        size = 1 + sum(1 for _ in grid(exam, name, self.step))
        length = max(100, math.ceil(size / 200))
        return [slice(start, start + length) for start in range(0, size, length)]

    def tried(
        self, exams: Sequence[Exam], name: str, share: slice = slice(None)
    ) -> Iterator[tuple[float, Settings]]:
        """Settings with their MRR, the untuned ones first."""
        if name not in GRAPHS:
            values = _values(exams[0], name)
            for settings in [{}, *(dict(zip(values, p, strict=True)) for p in product(*values.values()))]:
                yield _mrr(exam.sit(name, settings).rank for exam in exams), settings
            return
        trials = [Trial(exam, name) for exam in _affordable(exams)]
        points = grid(exams[0], name, self.step) if self.graphs == "grid" else [descend(trials)]
        for settings in islice(chain([{}], points), share.start, share.stop):
            yield _mrr(trial.ranks(settings).rank for trial in trials), settings


def highest(tried: Iterable[tuple[float, Settings]]) -> tuple[float, Settings]:
    """The first of the best."""
    return max(tried, key=lambda pair: pair[0])


def _values(exam: Exam, name: str) -> dict[str, Sequence]:
    values = getattr(method(name), "GRID", {})
    return {key: values[key] for key in values if exam.cases.mode == "next" or key not in NEXT_ONLY}


def _mrr(ranks: Iterable[np.ndarray]) -> float:
    return float(np.mean(1 / np.concatenate(list(ranks))))


def _affordable(exams: Sequence[Exam]) -> list[Exam]:
    museum = exams[0].cases.museum
    most = int(np.clip(WALKED / (len(museum.views) + 10 * len(museum.works)), *WALKS))
    kept = min(1, most / sum(len(exam.cases) for exam in exams))
    return [replace(exam, cases=exam.cases.sample(math.ceil(kept * len(exam.cases)), 0)) for exam in exams]
