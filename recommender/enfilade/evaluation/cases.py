"""The protocols: which views are hidden, what each query is told, and what may be learned from."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from hashlib import sha256

import numpy as np
from scipy.sparse import csr_array

from enfilade.museum import UNRATED, Museum, Views
from enfilade.query import Mode, Query
from enfilade.walk.leave_out import Hidden

FOLDS = 5
#: The least rating of a like, and of a view that the paper's experiment predicts.
LIKE, FAVOURABLE = 4, 3


@dataclass(frozen=True, eq=False)
class Company:
    """Who came with whom."""

    party: np.ndarray  # per visitor, numbered in the order of the SHA-256 digests of the parties' ids
    members: csr_array  # parties by visitors

    @classmethod
    def of(cls, museum: Museum) -> Company:
        order = sorted(set(museum.parties), key=lambda party: sha256(party.encode()).digest())
        numbers = {party: number for number, party in enumerate(order)}
        party = np.array([numbers[party] for party in museum.parties], np.int64)
        places = party, np.arange(len(party))
        return cls(party, csr_array((np.ones(len(party)), places), shape=(len(order), len(party))))


@dataclass(frozen=True, eq=False)
class Cases:
    """Questions with one right answer each: a view to hide, and the visit that it belongs to."""

    museum: Museum  # holds the views that the task may learn from
    mode: Mode
    visits: Views  # one view for each visitor and work
    hidden: np.ndarray  # for each case, its place in `visits`
    company: Company

    def __len__(self) -> int:
        return len(self.hidden)

    def __getitem__(self, keep: np.ndarray | slice) -> Cases:
        return replace(self, hidden=self.hidden[keep])

    @property
    def visitors(self) -> np.ndarray:
        return self.visits.visitor[self.hidden]

    @property
    def targets(self) -> np.ndarray:
        return self.visits.work[self.hidden]

    @cached_property
    def parties(self) -> np.ndarray:
        """Each case's party, numbered from 0 among those that have cases, in the order of their digests."""
        return np.unique(self.company.party[self.visitors], return_inverse=True)[1]

    @property
    def left_out(self) -> Hidden:
        """A companion's view of the same work would give the answer away, so it leaves with the hidden one."""
        return Hidden(self.company.members, self.company.party[self.visitors], self.targets)

    def sample(self, most: int | None, seed: int) -> Cases:
        if most is None or len(self) <= most:
            return self
        return self[np.sort(np.random.default_rng(seed).choice(len(self), most, replace=False))]

    def queries(self, *, stored: bool = False) -> list[Query]:
        """In `next` mode a query holds the views before the hidden one, and otherwise all the others.

        With `stored`, it also names its visitor, for a museum that has kept their other views.
        """
        visits, visitors, queries = self.visits, self.visitors, []
        starts, ends = (np.searchsorted(visits.visitor, visitors, side) for side in ("left", "right"))
        works: list[int] = []
        given: list[float | None] = []
        last = None
        for visitor, start, end, hidden in np.column_stack([visitors, starts, ends, self.hidden]).tolist():
            if visitor != last:
                works, last = visits.work[start:end].tolist(), visitor
                given = [rating or None for rating in np.nan_to_num(visits.rating[start:end]).tolist()]
            place = hidden - start
            before, after = slice(place), slice(len(works) if self.mode == "next" else place + 1, None)
            queries.append(
                Query(
                    works[before] + works[after],
                    given[before] + given[after],
                    mode=self.mode,
                    exhibit=int(self.museum.exhibit_of[works[place]]) if self.mode == "exhibit" else None,
                    visitor=visitor if stored else None,
                )
            )
        return queries

    def without_parties(self, tested: Cases) -> Cases:
        """The other parties' cases, in a museum that has never met the tested ones or their companions."""
        known = ~np.isin(self.company.party, self.company.party[tested.visitors])
        museum = self.museum.with_views(known[self.museum.views.visitor])
        return replace(self[known[self.visitors]], museum=museum)

    def without_hidden(self) -> Museum:
        """The museum with no view of a hidden work by anyone in that case's party."""
        views, size, party = self.museum.views, len(self.museum.works), self.company.party
        hidden = party[self.visitors] * size + self.targets
        return self.museum.with_views(~np.isin(party[views.visitor] * size + views.work, hidden))

    def fold(self, number: int, of: int = FOLDS) -> Cases:
        return self[self.parties % of == number]


def next_cases(museum: Museum) -> Cases:
    """Each first viewing, from those before it. Only timed visits to two or more works are learned from."""
    timed = museum.views[np.isfinite(museum.views.time)]
    visits = timed[np.sort(np.unique(_pairs(museum, timed), return_index=True)[1])]
    visits = visits[_among_others(visits)]
    museum = replace(museum, views=timed[np.isin(timed.visitor, visits.visitor)])
    return _cases(museum, "next", visits, np.diff(visits.visitor, prepend=-1) == 0)


def like_cases(museum: Museum) -> Cases:
    """Each like, from the visitor's other likes. Nothing but likes is learned from."""
    visits = _last_rated(museum)
    visits = visits[visits.rating >= LIKE]
    return _cases(replace(museum, views=visits), "general", visits, _among_others(visits))


def paper_cases(museum: Museum, mode: Mode = "general") -> Cases:
    """Each view rated 3 or more, from the visitor's other views (Minkov, Kahanov and Kuflik, 2017)."""
    visits = _last_rated(museum)
    asked = _among_others(visits) & (np.nan_to_num(visits.rating, nan=UNRATED) >= FAVOURABLE)
    if mode == "exhibit":
        exhibit = museum.exhibit_of + 1
        asked &= ((exhibit > 0) & (np.bincount(exhibit)[exhibit] > 1))[visits.work]
    return _cases(museum, mode, visits, asked)


def unrounded(
    museum: Museum, visitors: Sequence[str], works: Sequence[str], stars: Sequence[float]
) -> Museum:
    """The museum with these views' ratings as they were before rounding up, but no lower than 1."""
    numbers, views = {id: number for number, id in enumerate(museum.visitors)}, museum.views
    given = {
        (numbers.get(visitor), museum.works.index.get(work), math.ceil(value)): max(value, 1)
        for visitor, work, value in zip(visitors, works, stars, strict=True)
    }
    if not given:
        return museum
    keys = zip(views.visitor.tolist(), views.work.tolist(), views.rating.tolist(), strict=True)
    ratings = np.array([given.get(key, key[2]) for key in keys], views.rating.dtype)
    return replace(museum, views=replace(views, rating=ratings))


def _cases(museum: Museum, mode: Mode, visits: Views, asked: np.ndarray) -> Cases:
    return Cases(museum, mode, visits, np.flatnonzero(asked), Company.of(museum))


def _pairs(museum: Museum, views: Views) -> np.ndarray:
    return views.visitor.astype(np.int64) * len(museum.works) + views.work


def _last_rated(museum: Museum) -> Views:
    """For each visitor and work, the last view that has a rating, or else the last view."""
    views = museum.views
    pairs = _pairs(museum, views)
    order = np.lexsort((np.isfinite(views.rating), pairs))
    return views[np.sort(order[np.flatnonzero(np.diff(pairs[order], append=-1))])]


def _among_others(visits: Views) -> np.ndarray:
    """Per view: whether its visit has another."""
    return np.bincount(visits.visitor)[visits.visitor] > 1
