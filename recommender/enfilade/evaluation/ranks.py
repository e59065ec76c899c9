"""Where a method puts each hidden view, by the paper's rule for ties."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, fields
from itertools import chain

import numpy as np

from enfilade.evaluation.cases import FOLDS, Cases
from enfilade.methods.scorer import Scorer
from enfilade.museum import Museum
from enfilade.query import Mode, Query
from enfilade.ranking import SAME

Fit = Callable[[Museum, Mode], Scorer]

#: The length of list that is judged by more than its right answer.
TOP = 10
#: Scores held at once.
CELLS = 1_000_000


@dataclass(frozen=True, eq=False)
class Ranks:
    """One entry for each case."""

    hidden: np.ndarray  # which case
    rank: np.ndarray  # the mean of the places that the hidden view shares with its ties
    candidates: np.ndarray
    failed: np.ndarray  # the method gave it no score
    listed: np.ndarray  # the first works suggested, -1 where there are too few

    @classmethod
    def pooled(cls, parts: Sequence[Ranks]) -> Ranks:
        """In the order of the cases, whatever the order of the parts."""
        order = np.argsort(np.concatenate([part.hidden for part in parts]))
        return cls(*(np.concatenate([getattr(part, f.name) for part in parts])[order] for f in fields(cls)))

    @property
    def mrr(self) -> float:
        return float(np.mean(1 / self.rank))

    def recall(self, top: int) -> float:
        return float(np.mean(self.rank <= top))


def batches(cases: Cases, width: int | None = None) -> Iterator[Cases]:
    size = max(1, CELLS // (width or len(cases.museum.works)))
    return (cases[start : start + size] for start in range(0, len(cases), size))


def barred(cases: Cases, queries: Sequence[Query]) -> np.ndarray:
    """Cases by works: those seen, or at another exhibit. What is on view today says nothing of past visits."""
    museum = cases.museum
    if cases.mode == "exhibit":
        out = museum.exhibit_of != museum.exhibit_of[cases.targets, None]
    else:
        out = np.zeros((len(cases), len(museum.works)), bool)
    rows = np.repeat(np.arange(len(cases)), [len(query.works) for query in queries])
    out[rows, np.fromiter(chain.from_iterable(query.works for query in queries), int)] = True
    return out


def ranked(cases: Cases, scores: np.ndarray, out: np.ndarray, nothing: float, top: int = 0) -> Ranks:
    """Rank the hidden views among the works that are not `out`, and list the `top`. Overwrites the scores."""
    last = np.finfo(scores.dtype).min / 2
    np.fmax(scores, last, out=scores)
    if nothing > last:
        np.putmask(scores, scores == nothing, last)
    np.putmask(scores, out, -np.inf)
    own = scores[np.arange(len(cases)), cases.targets, None]
    margin = np.abs(own) * SAME[scores.itemsize]
    above, level = _count(scores > own + margin), _count(scores >= own - margin)
    listed = np.full((len(cases), top), -1, np.int32)
    rows = np.arange(len(cases))
    for place in range(top):
        best = scores.argmax(axis=1)
        listed[:, place] = np.where(scores[rows, best] > -np.inf, best, -1)
        scores[rows, best] = -np.inf
    return Ranks(cases.hidden, (above + 1 + level) / 2, out.shape[1] - _count(out), own[:, 0] == last, listed)


def _count(marks: np.ndarray) -> np.ndarray:
    """Each row's true entries. Counting bits is several times as quick as summing booleans."""
    return np.bitwise_count(np.packbits(marks, axis=1)).sum(axis=1, dtype=int)


def judge(scorer: Scorer, cases: Cases, *, stored: bool = False, top: int = 0) -> Ranks:
    """Rank the cases by a scorer that has not seen their hidden views."""
    parts = []
    scorer.expect(len(cases))
    for batch in batches(cases):
        queries = batch.queries(stored=stored)
        parts.append(ranked(batch, scorer.scores(queries), barred(batch, queries), scorer.nothing, top))
    return Ranks.pooled(parts)


def cross_validate(cases: Cases, fit: Fit, sample: int | None = None, seed: int = 0) -> Ranks:
    """The five-fold protocol, for one method as it stands.

    >>> cross_validate(next_cases(museum), popularity.fit).mrr  # doctest: +SKIP
    """
    asked, parts = cases.sample(sample, seed).hidden, []
    for number in range(FOLDS):
        fold = cases.fold(number)
        scorer = fit(cases.without_parties(fold).museum, cases.mode)
        parts.append(judge(scorer, fold[np.isin(fold.hidden, asked)]))
    return Ranks.pooled(parts)
