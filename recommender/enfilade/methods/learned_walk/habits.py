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
HEAD, RIDGE = 2000, 150
#: Passages through each work that are kept, and the stops on either side of it in each.
TRAILS, REACH = 40, 8
#: The most views from which links are counted. Past that, an even sample of the visitors stands for all.
MOST_VIEWS = 3_000_000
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
        viewed = np.bincount(log.work, minlength=stops)
        # The share of what is known of each work that does not hold where it hangs now: all, for a new one.
        self.novelty = (1 - np.bincount(log.work, log.current, stops) / np.maximum(viewed, 1)).astype(
            np.float32
        )
        counts[:works][viewed[:works] == 0] = np.median(counts[:works]) if works else 1
        self.counts = counts
        self.popularity = (counts / counts[:works].sum()).astype(np.float32)
        # What is left to go on when nothing leads to a work.
        self.fallback = np.float32(0.3 if ordered else 0.7) * self.popularity

        if (stride := 1 + len(weight) // MOST_VIEWS) > 1:
            kept = log.visitor % stride == 0
            log, weight = log.only(kept), weight[kept]
        weight *= np.where(log.current, np.float32(1), np.float32(0 if ordered else FADED))
        used = (weight > 0) & ("co-visits" not in without)
        shape = (log.visitor.max(initial=0) + 1, works)
        visits = csr_array((weight[used], (log.visitor[used], log.work[used])), shape=shape)
        links = {"text": strongest(catalogue.text, LINKS, stops), "co-visits": _co_visits(visits, stops)}
        leads = links["co-visits"].matrix(works)
        passed = log.only(log.current & (weight > 0) & ("order" not in without))
        trail, firsts = _trail(passed, stops - 1)
        after = _steps(trail, works)
        links["beside"] = strongest(shares(after + after.T, 2), LINKS, stops)
        beside = links["beside"].matrix(works)
        if ordered:
            links["beside"] = _twice(beside)
            links["exit"] = _exits(after, catalogue.group[:, 1])
            leads += kin / 4 + links["beside"].matrix(works) + links["exit"].matrix(works) / 4
            for name, steps in (("after", after), ("before", after.T)):
                links[name] = strongest(shares(steps, 1), LINKS, stops)
                leads += 2 * links[name].matrix(works)
            self.trail, self.passages = trail, _passages(trail, firsts, stops)
        else:
            leads = 0.3 * (leads + beside / 2 + kin * (works * self.popularity[:works]))
            self.slot, self.regression = _regression(visits, stops)
        self.kinds = list(links)
        self.links = Links(*(np.stack(arrays, axis=1) for arrays in zip(*links.values(), strict=True)))
        self.leads = strongest(leads, 2 * LINKS, stops)


def _trail(log: Log, nowhere: int) -> tuple[np.ndarray, np.ndarray]:
    """The visits laid end to end with gaps of nowhere between, and the place at which each begins."""
    first = np.diff(log.visitor, prepend=-1) != 0
    places = np.arange(len(first)) + REACH * (1 + np.cumsum(first))
    trail = np.full(places.max(initial=2 * REACH) + REACH + 1, nowhere, np.int32)
    trail[places] = log.work
    return trail, places[first]


def _steps(trail: np.ndarray, works: int) -> csr_array:
    """How often each work was followed by each other, counting less with each stop between."""
    after = csr_array((works, works), dtype=np.float32)
    for gap in range(1, 5):
        start, end = trail[:-gap], trail[gap:]
        real = (start < works) & (end < works)
        after += csr_array((np.full(real.sum(), gap**-2, np.float32), (start[real], end[real])), after.shape)
    return after


def _twice(step: csr_array) -> Links:
    """Two steps from each stop, some rows at a time, since they reach far more works than are kept."""
    onward, size = step[: step.shape[1]], BLOCK // LINKS**2
    blocks = (step[start : start + size] for start in range(0, step.shape[0], size))
    found = [strongest(block @ onward, LINKS, block.shape[0]) for block in blocks]
    return Links(*map(np.concatenate, zip(*found, strict=True)))


def _passages(trail: np.ndarray, firsts: np.ndarray, stops: int) -> np.ndarray:
    """For each stop, some of its places in the trail. A visitor with no views stands in the gap before a visit."""
    places = np.r_[np.flatnonzero(trail < stops - 1), firsts - 1]
    lots = 1 + np.random.default_rng(0).random(len(places), np.float32)
    drawn = strongest(csr_array((lots, (trail[places], places)), shape=(stops, len(trail))), TRAILS, stops)
    return np.where(drawn.strengths > 0, drawn.ends, REACH)


def _exits(after: csr_array, room: np.ndarray) -> Links:
    """From each stop to the works that visitors reach first on leaving its room, or last before entering."""
    steps = (after + after.T / 2).tocoo()
    out = room[steps.row] != room[steps.col]
    leaving = csr_array(
        (steps.data[out], (room[steps.row[out]], steps.col[out])), (len(room), after.shape[1])
    )
    return Links(*(table[room] for table in strongest(shares(leaving, 1), LINKS, len(room))))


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
        # Centred, so that neither a work's fame nor a visitor's appetite passes for a taste.
        counts = counts[head]
        gram -= np.outer(counts, counts / np.count_nonzero(np.diff(visits.indptr)))
        gram -= gram.mean(axis=0)
        gram -= gram.mean(axis=1, keepdims=True)
        gram[np.diag_indices_from(gram)] += RIDGE
        inverse = inv(gram, assume_a="pos")
        weights[:-1, :-1] = inverse / -inverse.diagonal()
        np.fill_diagonal(weights, 0)
        share = counts / counts.sum()
        weights[:-1, :-1] -= share @ weights[:-1, :-1]
    slot = np.full(stops, len(head))
    slot[head] = np.arange(len(head))
    return slot, weights
