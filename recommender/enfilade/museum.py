"""The snapshot: the graph at one moment as arrays, and the one place where ids become indices.

Nodes are numbered in the order of their ids, so the lower index wins a tie.
"""

from __future__ import annotations

import math
import time
from bisect import bisect_left
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from functools import cached_property
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from enfilade_cypher.errors import UnknownId
from enfilade_loader import distances

Row = dict[str, Any]

#: What a view with no rating counts as.
UNRATED = 3.0
#: What a museum works out once, and no visit changes.
OF_CATALOGUE = ("position_of", "exhibit_of", "junctions", "entrance", "metres", "_availability")


@dataclass(frozen=True, eq=False)
class Nodes:
    """The nodes of one label. `rows` holds their properties, sorted by id."""

    kind: str
    rows: list[Row]

    def __len__(self) -> int:
        return len(self.rows)

    @cached_property
    def ids(self) -> list[str]:
        return [row["id"] for row in self.rows]

    @cached_property
    def names(self) -> list[str]:
        return [str(row.get("title") or row.get("name") or row["id"]) for row in self.rows]

    @cached_property
    def index(self) -> dict[str, int]:
        return {id: number for number, id in enumerate(self.ids)}

    def find(self, id: str) -> int:
        try:
            return self.index[id]
        except KeyError:
            if self.kind != "presentation" and self.names.count(id) == 1:
                return self.names.index(id)
            raise UnknownId(self.kind, id, self.ids) from None


@dataclass(frozen=True, eq=False)
class Views:
    """Every view, as columns. Sorted by visitor, then time with untimed views last, then as they were stored."""

    visitor: np.ndarray
    work: np.ndarray
    rating: np.ndarray  # NaN where none was given
    time: np.ndarray  # seconds since 1970, NaN where untimed
    seconds: np.ndarray  # NaN where unknown

    def __len__(self) -> int:
        return len(self.work)

    def __getitem__(self, keep: np.ndarray | slice) -> Views:
        return Views(
            self.visitor[keep], self.work[keep], self.rating[keep], self.time[keep], self.seconds[keep]
        )


@dataclass(frozen=True, eq=False)
class Availability:
    """What can be visited from `since` until just before `until`."""

    offered: np.ndarray  # per work: on view, not hidden, and in an open position
    open: np.ndarray  # per position
    closed_walkways: frozenset[frozenset[str]]
    featured: list[int]
    since: float
    until: float

    @cached_property
    def withheld(self) -> np.ndarray:
        return np.flatnonzero(~self.offered)


@dataclass(frozen=True, eq=False)
class Museum:
    """Immutable. Each matrix has a row for the start of an edge, and a column for its end."""

    works: Nodes
    positions: Nodes
    themes: Nodes
    exhibits: Nodes
    located_in: csr_array
    has_theme: csr_array
    about: csr_array
    similar_to: csr_array  # holds the similarity, 1 for a curator's link
    similar_theme: csr_array
    nearby: csr_array
    views: Views
    visitors: list[str]  # sorted
    parties: list[str]  # per visitor; their own id where they came alone
    walkways: list[Row] = field(default_factory=list)  # from, to, metres, step_free
    walls: list[Row] = field(default_factory=list)
    floors: list[Row] = field(default_factory=list)  # without their pictures
    corrections: list[Row] = field(default_factory=list)  # those not undone
    settings: Row = field(default_factory=dict)
    tuned: dict[tuple[str, str], Row] = field(default_factory=dict)  # by method and mode

    def with_views(self, keep: np.ndarray) -> Museum:
        """The same museum, knowing only the views that the mask keeps. Every index stays as it is."""
        return self.visited(views=self.views[keep])

    def visited(self, **visits: Any) -> Museum:
        """The same catalogue, and all that has been worked out from it, with other visits."""
        other = replace(self, **visits)
        vars(other).update({name: value for name, value in vars(self).items() if name in OF_CATALOGUE})
        return other

    def find_visitor(self, id: str) -> int:
        number = bisect_left(self.visitors, id)
        if self.visitors[number : number + 1] != [id]:
            raise UnknownId("visitor", id, self.visitors[max(0, number - 500) : number + 500])
        return number

    @cached_property
    def visit_starts(self) -> np.ndarray:
        """Visitor v's views are `views[visit_starts[v] : visit_starts[v + 1]]`."""
        return np.searchsorted(self.views.visitor, np.arange(len(self.visitors) + 1, dtype=np.int32))

    @cached_property
    def ratings(self) -> csr_array:
        """Visitors by works: one entry for each pair, holding the last rating given."""
        views = self.views
        pair = views.visitor.astype(np.int64) * len(self.works) + views.work
        order = np.argsort(pair * 2 + ~np.isnan(views.rating), kind="stable")
        last = order[np.flatnonzero(np.diff(pair[order], append=-1))]
        starts = np.searchsorted(views.visitor[last], np.arange(len(self.visitors) + 1)).astype(np.int32)
        values = np.nan_to_num(views.rating[last], nan=UNRATED).astype(float)
        return csr_array((values, views.work[last], starts), shape=(len(self.visitors), len(self.works)))

    @cached_property
    def popularity(self) -> np.ndarray:
        """How many visitors viewed each work."""
        return np.bincount(self.ratings.indices, minlength=len(self.works))

    @cached_property
    def position_of(self) -> np.ndarray:
        """Each work's position, -1 where it has none."""
        return _first_column(self.located_in)

    @cached_property
    def exhibit_of(self) -> np.ndarray:
        return _first_column(self.about)

    @cached_property
    def junctions(self) -> np.ndarray:
        """Per position: whether it holds no work."""
        return np.bincount(self.located_in.indices, minlength=len(self.positions)) == 0

    @cached_property
    def entrance(self) -> str | None:
        """The id of the position whose id or name is "entrance", in any case."""
        pairs = zip(self.positions.ids, self.positions.names, strict=True)
        return next((id for id, name in pairs if "entrance" in (id.lower(), name.lower())), None)

    @cached_property
    def metres(self) -> np.ndarray:
        """Walking distance between all positions, with everything open; infinite where it is unknown."""
        return distances.walking_distances(self.positions.rows, self.walkways)

    def availability(self, now: float | None = None) -> Availability:
        """What is on offer at a time, by default the present."""
        now = time.time() if now is None else now
        known = self.__dict__.get("_availability")
        if known is None or not known.since <= now < known.until:
            known = self.__dict__["_availability"] = self._availability_at(now)
        return known

    def _availability_at(self, now: float) -> Availability:
        changes = [-math.inf, math.inf]

        def current(row: Row) -> bool:
            if "from" not in row and "until" not in row:
                return True
            start, end = period(row)
            changes.extend((start, end))
            return start <= now < end

        def targets(kind: str) -> list[list[str]]:
            return [
                row.get("targets") or []
                for row in self.corrections
                if row.get("kind") == kind and current(row)
            ]

        def named(kind: str, nodes: Nodes) -> list[int]:
            return sorted({nodes.index[id] for ids in targets(kind) for id in ids if id in nodes.index})

        open = np.array([row.get("open") is not False for row in self.positions.rows], bool)
        open[named("close", self.positions)] = False
        offered = np.array(
            [
                row.get("on_view") is not False and not row.get("_retired") and current(row)
                for row in self.works.rows
            ],
            bool,
        )
        offered[named("hide", self.works)] = False
        offered &= np.append(open, True)[self.position_of]
        return Availability(
            offered,
            open,
            frozenset(map(frozenset, targets("close-walkway"))),
            named("feature", self.works),
            since=max(change for change in changes if change <= now),
            until=min(change for change in changes if change > now),
        )


def period(row: Row) -> tuple[float, float]:
    """A row's `from` and `until` in seconds since 1970. An `until` with no time of day includes that day."""
    start, end = (moment(row.get(name)) for name in ("from", "until"))
    if end is not None and end % 86400 == 0:
        end += 86400
    return -math.inf if start is None else start, math.inf if end is None else end


def moment(value: Any) -> float | None:
    """Seconds since 1970 of a date or time, or of one typed as ISO text. With no zone it is UTC."""
    try:
        when = datetime.fromisoformat(str(value))
    except ValueError:
        return None
    return (when if when.tzinfo else when.replace(tzinfo=UTC)).timestamp()


def _first_column(edges: csr_array) -> np.ndarray:
    has_edge = np.diff(edges.indptr) > 0
    columns = np.full(edges.shape[0], -1)
    columns[has_edge] = edges.indices[edges.indptr[:-1][has_edge]]
    return columns
