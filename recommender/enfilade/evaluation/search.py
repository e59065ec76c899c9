"""Choosing a method's settings on cases that are kept apart from those it is judged on."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from inspect import signature
from itertools import chain, islice, product

import numpy as np

from enfilade.evaluation.exams import Exam, Settings
from enfilade.evaluation.weights import Trial, descend, grid, tunable
from enfilade.methods import GRAPHS, method
from enfilade_cypher.errors import EnfiladeError

#: A graph is tuned on at most this many cases times the edges and nodes that each has to walk.
WALKED = 2e7
#: It gets no fewer cases than the first, and no more than the second.
WALKS = (100, 300)
#: The fewest points of a graph's grid that make one job.
PIECE = 100
#: The settings that act in `next` mode alone.
NEXT_ONLY = ("recency", "window")


@dataclass(frozen=True)
class Search:
    """How settings are chosen: from a whole `grid`, of this step for the graphs, or quickly by `gradient`."""

    kind: str = "gradient"
    step: float = 0.25

    def __post_init__(self) -> None:
        if self.kind not in ("gradient", "grid") or not 0.1 <= self.step <= 1:
            raise EnfiladeError("The search must be 'gradient' or 'grid', and a grid's step from 0.1 to 1.")

    def has_settings(self, exam: Exam, name: str) -> bool:
        return bool(tunable(exam, name) if name in GRAPHS else _values(exam, name))

    def best(self, exams: Sequence[Exam], name: str) -> Settings:
        return highest(self.tried(exams, name))[1] if self.has_settings(exams[0], name) else {}

    def shares(self, exam: Exam, name: str) -> list[slice]:
        """The search in pieces that can be made apart."""
        if name not in GRAPHS or self.kind != "grid":
            return [slice(None)]
        size = 1 + sum(1 for _ in grid(exam, name, self.step))
        length = max(PIECE, math.ceil(size / 200))
        return [slice(start, start + length) for start in range(0, size, length)]

    def tried(
        self, exams: Sequence[Exam], name: str, share: slice = slice(None)
    ) -> Iterator[tuple[float, Settings]]:
        """Settings with their MRR. On a tie, the untuned ones come first."""
        if name not in GRAPHS:
            yield from self._tried_in_turn(exams, name)
            return
        trials = [Trial(exam, name) for exam in _affordable(exams)]
        points = grid(exams[0], name, self.step) if self.kind == "grid" else [descend(trials)]
        for settings in islice(chain([{}], points), share.start, share.stop):
            yield _mrr(trial.ranks(settings).rank for trial in trials), settings

    def _tried_in_turn(self, exams: Sequence[Exam], name: str) -> Iterator[tuple[float, Settings]]:
        """Every combination for a grid, and otherwise one setting after another, each from the best so far."""
        defaults = {key: given.default for key, given in signature(method(name).fit).parameters.items()}
        changes = {
            key: [{key: value} for value in values if value != defaults.get(key)]
            for key, values in _values(exams[0], name).items()
        }

        def scored(settings: Settings) -> tuple[float, Settings]:
            return _mrr(exam.sit(name, settings).rank for exam in exams), settings

        if self.kind == "grid":
            for point in product(*([{}, *others] for others in changes.values())):
                yield scored({key: value for change in point for key, value in change.items()})
            return
        best = scored({})
        for key in sorted(changes, key=lambda key: key not in NEXT_ONLY):
            best = highest([best, *(scored({**best[1], **change}) for change in changes[key])])
        yield best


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
