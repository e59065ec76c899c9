"""Putting cases to a method so that it cannot have learned their answers."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from enfilade.evaluation.cases import Cases
from enfilade.evaluation.ranks import Ranks, barred, batches, judge, ranked
from enfilade.methods import GRAPHS, method
from enfilade.methods.pagerank import PageRank
from enfilade.walk.leave_out import Hidden, Powers, Steps
from enfilade.walk.restart import as_columns, restart

Settings = Mapping[str, Any]

#: A method that has to be refitted goes without at most this share of the views at a time.
HIDDEN_AT_ONCE = 0.05
#: The most works for which `Powers` is worth its memory: 860 MB.
POWERS = 6000


@dataclass(frozen=True, eq=False)
class Exam:
    """Cases, in the museum that a method learns from. With `leave_out`, that still holds their hidden views."""

    cases: Cases
    leave_out: bool = False

    def hidden(self, cases: Cases) -> Hidden | None:
        return (cases.visitors, cases.targets) if self.leave_out else None

    @cached_property
    def rounds(self) -> list[Cases]:
        """The cases dealt in turn into groups, each in a museum without that group's hidden views."""
        cases = self.cases
        count = min(math.ceil(len(cases) / (HIDDEN_AT_ONCE * len(cases.visits))), len(cases))
        groups = [cases[number::count] for number in range(count)]
        return [replace(group, museum=group.without_hidden()) for group in groups]

    def sit(self, name: str, settings: Settings, top: int = 0) -> Ranks:
        cases, module = self.cases, method(name)
        if not self.leave_out or not getattr(module, "LEARNS", True):
            return judge(module.fit(cases.museum, cases.mode, **settings), cases, top=top)
        if name in GRAPHS:
            return walk_without(module.fit(cases.museum, cases.mode, **settings), cases, top)
        if name == "popularity":
            return Ranks.pooled([_count_without(batch, top) for batch in batches(cases)])
        return Ranks.pooled(
            [
                judge(module.fit(group.museum, cases.mode, **settings), group, stored=True, top=top)
                for group in self.rounds
            ]
        )


def walk_without(scorer: PageRank, cases: Cases, top: int = 0) -> Ranks:
    """Exact leave-one-out for one of the paper's graphs, fitted on a museum that holds the hidden views."""
    works, steps, parts = len(cases.museum.works), int(scorer.steps), []
    many = works <= min(POWERS, 2 * len(cases))
    powers = [Powers(w.graph, works, steps) if many and w.graph.views.nnz else None for w in scorer.walks]
    if many:
        for walk in scorer.walks:
            if not walk.graph.views.nnz:
                walk.prepare()
    for batch in batches(cases, works if many else works + len(cases.museum.visitors) // 4):
        queries, hidden = batch.queries(), (batch.visitors, batch.targets)
        restarts = [restart(cases.museum, query) for query in queries]
        scores: Any = 0
        for part, walk, power in zip(scorer.parts, scorer.walks, powers, strict=True):
            if not walk.graph.views.nnz:
                found = walk.solve(restarts)[:, :works]
            elif power:
                found = power.walk(as_columns(restarts, works), hidden)
            else:
                found = (
                    Steps(walk.graph, hidden).walk(as_columns(restarts, len(walk.graph)), steps)[0][:works].T
                )
            scores = found if len(powers) == 1 else scores + part.share * found
        parts.append(ranked(batch, scores, barred(batch, queries), scorer.nothing, top))
    return Ranks.pooled(parts)


def _count_without(cases: Cases, top: int) -> Ranks:
    counts = np.tile(cases.museum.popularity.astype(float), (len(cases), 1))
    counts[np.arange(len(cases)), cases.targets] -= 1
    return ranked(cases, counts, barred(cases, cases.queries()), -np.inf, top)
