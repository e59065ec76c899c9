"""What visits say about each work: how popular it is, what goes with it, and what comes before and after."""

import itertools
from collections.abc import Collection
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from enfilade.methods.learned_walk.batch import opinions
from enfilade.methods.learned_walk.catalogue import Catalogue
from enfilade.methods.learned_walk.links import Links, shares, strongest
from enfilade.museum import UNRATED, Museum, moment

#: What a like still counts for after the work has moved.
FADED = 0.2
#: Links kept for each work, of each kind.
LINKS = 32
#: The most viewed works, among which co-visits are also solved as a regression, and its penalty.
HEAD, RIDGE = 2000, 200
#: Passages through each work that are kept, and the stops on either side of it in each.
TRAILS, REACH = 48, 8
#: Pairs of works counted at once.
BLOCK = 4_000_000


class Log(NamedTuple):
    """One entry for each visitor and work, by visitor and then in order of first viewing."""

    visitor: np.ndarray
    work: np.ndarray
    rating: np.ndarray
    current: np.ndarray  # false where the work has moved since

    def only(self, keep: np.ndarray) -> "Log":
        return Log(*(column[keep] for column in self))


def read_log(museum: Museum, ordered: bool) -> Log:
    """The timed views for learning the order of visits, or else all of them."""
    views, works = museum.views, len(museum.works)
    pair = views.visitor.astype(np.int64) * works + views.work
    first = np.unique(pair, return_index=True)[1]
    del pair
    rating = np.full(len(views), np.nan, np.float32)
    rating[first] = np.nan_to_num(museum.ratings.data, nan=UNRATED)
    kept = np.isfinite(rating) & (np.isfinite(views.time) | (not ordered))
    moved = np.array([moment(row["_moved"]) if "_moved" in row else None for row in museum.works.rows], float)
    return Log(views.visitor, views.work, rating, ~(views.time <= moved[views.work])).only(kept)


class Habits:
    def __init__(
        self, catalogue: Catalogue, kin: csr_array, log: Log, ordered: bool, without: Collection[str]
    ) -> None:
        works, stops = catalogue.works, catalogue.stops
        weight = np.ones(len(log.work), np.float32) if ordered else opinions(log.rating)[0]
        counts = np.bincount(log.work, weight * ("popularity" not in without), stops) + 1
        self.popularity = (counts / counts[:works].sum()).astype(np.float32)
        self.known = np.bincount(log.work[log.current], minlength=stops).astype(np.float32)
        # What is left to go on when nothing leads to a work.
        self.fallback = np.float32(0.3) * self.popularity

        weight *= np.where(log.current, np.float32(1), np.float32(0 if ordered else FADED))
        used = (weight > 0) & ("co-visits" not in without)
        shape = (log.visitor.max(initial=0) + 1, works)
        visits = csr_array((weight[used], (log.visitor[used], log.work[used])), shape=shape)
        links = {"text": strongest(catalogue.text, LINKS, stops), "co-visits": _co_visits(visits, stops)}
        leads = links["co-visits"].matrix(works)
        if ordered:
            leads += kin / 4
            after = self._follow(log.only(log.current & ("order" not in without)), works, stops)
            for name, steps in (("after", after), ("before", after.T)):
                links[name] = strongest(shares(steps, 1), LINKS, stops)
                leads += 2 * links[name].matrix(works)
        else:
            leads = 0.3 * (leads + kin * (works * self.popularity[:works]))
            self.slot, self.regression = _regression(visits, stops)
        self.kinds = list(links)
        self.links = Links(*(np.stack(arrays, axis=1) for arrays in zip(*links.values(), strict=True)))
        self.leads = strongest(leads, 2 * LINKS, stops)

    def _follow(self, log: Log, works: int, stops: int) -> csr_array:
        """Lay the visits end to end with gaps between, note passages through each work, and count steps."""
        starts = np.diff(log.visitor, prepend=-1) != 0
        places = (np.arange(len(starts)) + REACH * (1 + np.cumsum(starts))).astype(np.int32)
        self.trail = np.full(places.max(initial=2 * REACH) + REACH + 1, stops - 1, np.int32)
        self.trail[places] = log.work
        # The gap before a visit is a passage through nowhere, which is where a visitor with no views stands.
        places = np.r_[places, places[starts] - 1]
        places = places[np.random.default_rng(0).permutation(len(places))]
        passing = csr_array(
            (np.arange(1, len(places) + 1), (self.trail[places], places)), shape=(stops, len(self.trail))
        )
        passages = strongest(passing, TRAILS, stops)
        self.passages = np.where(passages.strengths > 0, passages.ends, REACH)
        after = csr_array((works, works), dtype=np.float32)
        for gap in range(1, 5):
            start, end = self.trail[:-gap], self.trail[gap:]
            real = (start < works) & (end < works)
            steps = np.full(real.sum(), gap**-2, np.float32), (start[real], end[real])
            after += csr_array(steps, shape=after.shape)
        return after


def _co_visits(visits: csr_array, stops: int) -> Links:
    """Two steps, from a work to its visitors to their works, with popular ends discounted."""
    outward, back = shares(csr_array(visits.T), 2), shares(visits)
    back = csr_array(back * ((visits.sum(axis=0) + 1) ** -0.3).astype(np.float32))
    pairs = np.minimum(outward.astype(bool) @ np.diff(back.indptr), visits.shape[1])
    cuts = np.r_[0, 1 + np.flatnonzero(np.diff(np.cumsum(pairs) // BLOCK)), len(pairs)]
    links = strongest(csr_array((0, len(pairs))), LINKS, stops)
    scale = (visits.sum() / max(len(pairs), 1) + 1) ** 0.3
    for start, end in itertools.pairwise(cuts):
        block = outward[start:end] @ back
        block.data *= scale * (block.indices != np.repeat(np.arange(start, end), np.diff(block.indptr)))
        links.ends[start:end], links.strengths[start:end] = strongest(block, LINKS, end - start)
    return links


def _regression(visits: csr_array, stops: int) -> tuple[np.ndarray, np.ndarray]:
    """EASE (Steck, 2019) among the most viewed works, and each stop's row in it. All others share a row of zeros."""
    from scipy.linalg import inv

    counts = visits.sum(axis=0)
    head = np.argsort(-counts, kind="stable")[: min(HEAD, np.count_nonzero(counts))]
    weights = np.zeros((len(head) + 1,) * 2, np.float32)
    if len(head):
        gram = (visits[:, head].T @ visits[:, head]).toarray()
        gram[np.diag_indices_from(gram)] += RIDGE
        inverse = inv(gram, assume_a="pos")
        weights[:-1, :-1] = inverse / -inverse.diagonal()
        np.fill_diagonal(weights, 0)
    slot = np.full(stops, len(head))
    slot[head] = np.arange(len(head))
    return slot, weights
