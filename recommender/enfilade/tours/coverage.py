"""The quality of a tour, from section 3.1 of Pechenizkiy and Calders (2007), and how to raise it.

    q(T) = sum over all works o of preference(o) * max over stops t of similarity(t, o)

Preferences may be negative, so q is not submodular and a gain can grow as stops are added. Every gain is
therefore recomputed at every step: lazy greedy would be wrong. With the identity for similarity, q is a
plain sum of prizes.
"""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

#: A change must gain more than this, so that rounding cannot make the search go round in circles.
SLIGHT = 1e-9

Works = Sequence[int] | np.ndarray


def covered(similarity: csr_array, stops: Works) -> np.ndarray:
    """Each work's greatest similarity to a stop."""
    cover = np.zeros(similarity.shape[1])
    for stop in stops:
        row = slice(similarity.indptr[stop], similarity.indptr[stop + 1])
        works = similarity.indices[row]
        cover[works] = np.maximum(cover[works], similarity.data[row])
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
        # Only what a candidate covers beyond the stops done can change q, so other works are left out.
        beyond = part.data - before.take(part.indices)
        kept = np.flatnonzero((beyond > 0) & (preference != 0).take(part.indices))
        works = part.indices.take(kept)
        touched = np.bincount(works, minlength=len(preference)) > 0
        self.starts = kept.searchsorted(part.indptr)
        self.rows = np.arange(self.size).repeat(np.diff(self.starts))
        self.columns = (np.cumsum(touched) - 1).take(works)
        # An unpickled array has a copy of the float type, with which `maximum.at` is twenty times as slow.
        self.values = np.asarray(beyond.take(kept), float)
        self.preference = np.asarray(preference, float)[touched]
        self._weighted = csr_array(
            (self.preference[self.columns], np.arange(len(self.values)), self.starts),
            shape=(self.size, len(self.values)),
        )

    def cover(self, stops: Works) -> np.ndarray:
        """How well the stops cover each work that matters, in the form that the other methods take."""
        entries, _ = self._entries(stops)
        return self._greatest(entries)

    def extend(self, cover: np.ndarray, stop: int, least: float = -np.inf) -> bool:
        """Raise a cover in place by one more stop, if that adds at least `least`."""
        row = slice(self.starts[stop], self.starts[stop + 1])
        columns = self.columns[row]
        before = cover.take(columns)
        after = np.maximum(before, self.values[row])
        if (after - before) @ self._weighted.data[row] < least:
            return False
        cover[columns] = after
        return True

    def quality(self, cover: np.ndarray) -> float:
        return self.base + float(cover @ self.preference)

    def gains(self, cover: np.ndarray) -> np.ndarray:
        """What each candidate would add."""
        held = cover.take(self.columns)
        np.minimum(held, self.values, out=held)
        return self._weighted @ np.subtract(self.values, held, out=held)

    def losses(self, stops: Works) -> np.ndarray:
        """What would be lost without each stop."""
        owner, first, second = self._owners(stops)
        return _sums(owner, (first - second) * self.preference, len(stops))

    def swaps(self, stops: Works) -> np.ndarray:
        """Stops by candidates: what putting the candidate in the stop's place would add."""
        owner, first, second = self._owners(stops)
        lost = _sums(owner, (first - second) * self.preference, len(stops))
        regained = np.minimum(self.values, first.take(self.columns)) - second.take(self.columns)
        cells = owner.take(self.columns) * self.size + self.rows
        table = _sums(cells, np.maximum(regained, 0) * self._weighted.data, len(stops) * self.size)
        return table.reshape(len(stops), self.size) + self.gains(first) - lost[:, None]

    def _owners(self, stops: Works) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Per work: which stop covers it best, how well, and how well the others would without that one."""
        entries, stop = self._entries(stops)
        columns, first = self.columns[entries], self._greatest(entries)
        best = self.values[entries] == first[columns]
        owner = np.zeros(len(first), int)
        owner[columns[best]] = stop[best]
        return owner, first, self._greatest(entries[stop != owner[columns]])

    def _entries(self, stops: Works) -> tuple[np.ndarray, np.ndarray]:
        """Where the stops' similarities are stored, and which of the stops each belongs to."""
        rows = np.asarray(stops, int)
        starts, ends = self.starts[rows], self.starts[rows + 1]
        stop = np.arange(len(rows)).repeat(ends - starts)
        return np.arange(len(stop)) + (ends - (ends - starts).cumsum())[stop], stop

    def _greatest(self, entries: np.ndarray) -> np.ndarray:
        cover = np.zeros(len(self.preference))
        np.maximum.at(cover, self.columns[entries], self.values[entries])
        return cover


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
        swap = coverage.swaps(chosen)
        swap[:, chosen] = -np.inf
        stop, candidate = divmod(int(swap.argmax()), len(candidates))
        if swap[stop, candidate] <= SLIGHT:
            break
        chosen[stop] = candidate
    return candidates[chosen].tolist()


def _sums(groups: np.ndarray, values: np.ndarray, size: int) -> np.ndarray:
    return np.bincount(groups, values, size).astype(float, copy=False)
