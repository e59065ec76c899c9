"""The quality of a tour, from section 3.1 of Pechenizkiy and Calders (2007), and how to raise it.

    q(T) = sum over all works o of preference(o) * max over stops t of similarity(t, o)

Preferences may be negative, so q is not submodular and a gain can grow as stops are added. Every gain is
therefore recomputed at every step: lazy greedy would be wrong. With the identity for similarity, q is a
plain sum of prizes.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

#: A change must gain more than this, so that rounding cannot make the search go round in circles.
SLIGHT = 1e-9

Works = Sequence[int] | np.ndarray


class Changes(NamedTuple):
    """A tour's quality, and what each single change would add to it."""

    quality: float
    add: np.ndarray  # per candidate
    drop: np.ndarray  # per stop
    swap: np.ndarray  # stops by candidates


def covered(similarity: csr_array, stops: Works) -> np.ndarray:
    """Each work's greatest similarity to a stop."""
    cover = np.zeros(similarity.shape[1])
    for stop in stops:
        row = slice(similarity.indptr[stop], similarity.indptr[stop + 1])
        np.maximum.at(cover, similarity.indices[row], similarity.data[row])
    return cover


def quality(similarity: csr_array, preference: np.ndarray, stops: Works) -> float:
    """q(T).

    >>> quality(csr_array([[1, 0.5], [0.5, 1]]), np.array([2, -1]), [0])
    1.5
    """
    return float(covered(similarity, stops) @ preference)


class Coverage:
    """q over some candidates, given stops already `done`. A stop is an index into `candidates`."""

    def __init__(
        self, similarity: csr_array, preference: np.ndarray, candidates: Works, done: Works = ()
    ) -> None:
        before = covered(similarity, done)
        part = similarity[np.asarray(candidates, int)]
        self.size, self.base = len(candidates), float(before @ preference)
        # Only what a candidate covers beyond the stops done can change q.
        beyond = part.data - before[part.indices]
        keep = (beyond > 0) & (preference[part.indices] != 0)
        self.rows = np.repeat(np.arange(self.size), np.diff(part.indptr))[keep]
        self.columns, self.values = part.indices[keep].astype(np.intp), beyond[keep]
        self.starts = np.searchsorted(self.rows, np.arange(self.size + 1))
        self.preference = np.asarray(preference, float)
        self.weights = self.preference[self.columns]

    def extend(self, cover: np.ndarray, stop: int) -> None:
        """Raise a cover, in place, by one more stop."""
        row = slice(self.starts[stop], self.starts[stop + 1])
        columns = self.columns[row]
        cover[columns] = np.maximum(cover[columns], self.values[row])

    def cover(self, stops: Works) -> np.ndarray:
        cover = np.zeros(len(self.preference))
        for stop in stops:
            self.extend(cover, stop)
        return cover

    def quality(self, cover: np.ndarray) -> float:
        return self.base + float(cover @ self.preference)

    def gains(self, cover: np.ndarray) -> np.ndarray:
        """What each candidate would add."""
        more = np.maximum(self.values - cover.take(self.columns), 0)
        return _sums(self.rows, more * self.weights, self.size)

    def changes(self, stops: Works) -> Changes:
        """All additions, removals and swaps, in one pass over the similarities.

        A work matters to the removal of only one stop, the one that covers it best, and it then falls back
        on the second best.
        """
        count, works = len(stops), np.arange(len(self.preference))
        table = np.zeros((count + 1, len(works)))
        for row, stop in zip(table, stops, strict=False):
            self.extend(row, stop)
        owner = table.argmax(axis=0)
        first = table[owner, works]
        table[owner, works] = 0
        second = table.max(axis=0)
        add = self.gains(first)
        drop = _sums(owner, (second - first) * self.preference, count + 1)[:count]
        regained = np.minimum(self.values, first.take(self.columns)) - second.take(self.columns)
        cells = owner.take(self.columns) * self.size + self.rows
        swap = _sums(cells, np.maximum(regained, 0) * self.weights, (count + 1) * self.size)
        swap = swap.reshape(count + 1, self.size)[:count] + add + drop[:, None]
        return Changes(self.quality(first), add, drop, swap)


def choose(
    similarity: csr_array,
    preference: np.ndarray,
    stops: int,
    done: Works = (),
    eligible: np.ndarray | None = None,
    *,
    swaps: bool = True,
) -> list[int]:
    """`stops` more works, or all that the mask `eligible` allows: plain greedy, then swaps while any helps.

    >>> choose(csr_array([[1, 0.9, 0], [0.9, 1, 0], [0, 0, 1]]), np.array([2, 2, 1]), 2)
    [0, 2]
    """
    allowed = np.ones(len(preference), bool) if eligible is None else eligible.copy()
    allowed[np.asarray(done, int)] = False
    candidates = np.flatnonzero(allowed)
    coverage = Coverage(similarity, preference, candidates, done)
    chosen: list[int] = []
    cover = coverage.cover(chosen)
    for _ in range(min(stops, len(candidates))):
        gains = coverage.gains(cover)
        gains[chosen] = -np.inf
        chosen.append(int(gains.argmax()))
        coverage.extend(cover, chosen[-1])
    while swaps and chosen:
        swap = coverage.changes(chosen).swap
        swap[:, chosen] = -np.inf
        stop, candidate = divmod(int(swap.argmax()), len(candidates))
        if swap[stop, candidate] <= SLIGHT:
            break
        chosen[stop] = candidate
    return candidates[chosen].tolist()


def _sums(groups: np.ndarray, values: np.ndarray, size: int) -> np.ndarray:
    return np.bincount(groups, values, size).astype(float, copy=False)
