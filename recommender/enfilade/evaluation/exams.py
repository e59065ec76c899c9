"""Putting cases to a method so that it cannot have learned their answers."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from operator import add
from typing import Any

import numpy as np

from enfilade.evaluation.cases import Cases
from enfilade.evaluation.ranks import Ranks, barred, batches, judge, ranked
from enfilade.methods import GRAPHS, method
from enfilade.methods.pagerank import PageRank
from enfilade.walk.leave_out import Hidden, Powers, Steps
from enfilade.walk.restart import Restart, as_columns, restart
from enfilade.walk.solver import Walk

Settings = Mapping[str, Any]

#: A method that has to be refitted goes without about this share of the views at a time.
HIDDEN_AT_ONCE = 0.1
#: The most works for which `Powers` is worth its memory: 860 MB. Its time grows with the largest party.
POWERS, PARTY = 6000, 50


@dataclass(frozen=True, eq=False)
class Exam:
    """Cases, in the museum that a method learns from. With `leave_out`, that still holds their hidden views."""

    cases: Cases
    leave_out: bool = False

    @cached_property
    def rounds(self) -> list[Cases]:
        """The cases in groups, each in a museum without that group's hidden views."""
        cases, views = self.cases, len(self.cases.museum.views)
        share = 1 - len(cases.without_hidden().views) / views
        _, parties, works = cases.left_out
        turn = np.unique(parties * len(cases.museum.works) + works, return_inverse=True)[1]
        count = min(math.ceil(share / HIDDEN_AT_ONCE), turn.max() + 1)
        groups = [cases[turn % count == number] for number in range(count)]
        return [replace(group, museum=group.without_hidden()) for group in groups]

    def sit(self, name: str, settings: Settings, top: int = 0) -> Ranks:
        cases, module = self.cases, method(name)
        if not self.leave_out or not getattr(module, "LEARNS", True):
            return judge(module.fit(cases.museum, cases.mode, **settings), cases, top=top)
        if name in GRAPHS:
            return Without(module.fit(cases.museum, cases.mode, **settings), cases).ranks(cases, top)
        if name == "popularity":
            return Ranks.pooled([_count_without(batch, top) for batch in batches(cases)])
        return Ranks.pooled(
            [
                judge(module.fit(group.museum, cases.mode, **settings), group, stored=True, top=top)
                for group in self.rounds
            ]
        )


class Without:
    """Exact leave-one-out for one of the paper's graphs, by the way that suits the number of queries."""

    def __init__(self, scorer: PageRank, cases: Cases) -> None:
        self.scorer, self.works, self.steps = scorer, len(scorer.museum.works), int(scorer.steps)
        largest = np.diff(cases.company.members.indptr).max()
        self.many = self.works <= min(POWERS, 2 * len(cases)) and largest <= PARTY
        self.powers: dict[Walk, Powers] = {}
        for walk in scorer.walks if self.many else ():
            if walk.graph.views.nnz:
                self.powers[walk] = Powers(walk.graph, self.works, self.steps)
            else:
                walk.expect(len(cases))

    def ranks(self, cases: Cases, top: int = 0) -> Ranks:
        scorer, found = self.scorer, []
        for batch in batches(cases, self.works + (not self.many) * len(cases.museum.visitors) // 4):
            queries = batch.queries()
            restarts = [restart(cases.museum, query) for query in queries]
            scores = [self._walk(walk, restarts, batch.left_out) for walk in scorer.walks]
            if len(scores) > 1:
                scores[0] = reduce(
                    add, (part.share * one for part, one in zip(scorer.parts, scores, strict=True))
                )
            found.append(ranked(batch, scores[0], barred(batch, queries), scorer.nothing, top))
        return Ranks.pooled(found)

    def _walk(self, walk: Walk, restarts: list[Restart], hidden: Hidden) -> np.ndarray:
        if not walk.graph.views.nnz:
            return walk.solve(restarts)[:, : self.works]
        start = as_columns(restarts, len(walk.graph))
        if self.many:
            return self.powers[walk].walk(start, hidden)
        return Steps(walk.graph, hidden).walk(start, self.steps)[0][: self.works].T


def _count_without(cases: Cases, top: int) -> Ranks:
    counts = np.tile(cases.museum.popularity.astype(float), (len(cases), 1))
    members, parties, works = cases.left_out
    rows, visitors = members[parties].nonzero()
    np.subtract.at(counts, (rows, works[rows]), cases.museum.ratings[visitors, works[rows]] > 0)
    return ranked(cases, counts, barred(cases, cases.queries()), -np.inf, top)
