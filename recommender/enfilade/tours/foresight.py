"""What an answer would do to a tour: many tours planned at once, one for each thing that might be heard."""

import numpy as np
from scipy.sparse import csr_array

from enfilade.tours.taste import Belief, Taste

#: Beside the works that can be asked about, this many of the most promising may be stops in an imagined tour.
PROMISING = 100
#: A longer tour is imagined with this many stops. Its later ones add little, and cost as much to plan.
HORIZON = 20
#: The answers that are imagined, in standard deviations: for the rough look, and for planning in full.
ROUGH, FULL = np.array([-1.47, -0.6, 0, 0.6, 1.47], np.float32), np.array([-1.3, 1.3], np.float32)


class Foresight:
    """The greedy tour for a belief, over a shortlist of `candidates` and the `works` that they cover.

    A shift is what an answer one standard deviation above the expected adds to the mean of each such work.
    """

    def __init__(self, taste: Taste, belief: Belief, stops: int, eligible: np.ndarray) -> None:
        promise = np.where(eligible, taste.similarity @ belief.mean, -np.inf)
        best = (
            np.argpartition(-promise, PROMISING)[:PROMISING] if len(promise) > PROMISING else taste.questions
        )
        shortlist = np.union1d(best, taste.questions)
        self.candidates = shortlist[eligible[shortlist]]
        self.stops = min(stops, HORIZON, len(self.candidates))
        rows = taste.similarity[self.candidates]
        self.works, columns = np.unique(rows.indices, return_inverse=True)
        values = rows.data.astype(np.float32)
        self.rows = csr_array((values, columns, rows.indptr), shape=(rows.shape[0], len(self.works)))
        self.table = self.rows.toarray()
        self._sums = csr_array(
            (np.ones_like(values), np.arange(rows.nnz), rows.indptr), shape=(rows.shape[0], rows.nnz)
        )
        self.mean = belief.mean[self.works].astype(np.float32)
        tours, covers = self.plan(self.mean[None])
        self.tour, self.cover = tours[0], covers[0]
        self.quality = float(self.cover @ self.mean)

    def plan(self, preferences: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """For each row of preferences, the greedy tour and its cover."""
        each = np.arange(len(preferences))
        tours, covers = np.zeros((len(each), self.stops), int), np.zeros(preferences.shape, np.float32)
        weights = preferences.T.take(self.rows.indices, axis=0)
        values, added = self.rows.data[:, None].repeat(len(each), axis=1), np.empty_like(weights)
        for number in range(self.stops):
            covers.T.take(self.rows.indices, axis=0, out=added, mode="clip")  # "raise" would copy the output
            np.subtract(values, np.minimum(added, values, out=added), out=added)
            gains = self._sums @ np.multiply(added, weights, out=added)
            gains[tours[:, :number].T, each] = -np.inf
            tours[:, number] = gains.argmax(axis=0)
            np.maximum(covers, self.table[tours[:, number]], out=covers)
        return tours, covers

    def gains(self, shifts: np.ndarray) -> np.ndarray:
        """For each shift, what planning again after the answer is expected to add.

        The expected answer adds nothing. It takes the probability that leaves the answers a variance of one.
        """
        preferences = (self.mean + FULL[:, None, None] * shifts).reshape(-1, len(self.mean))
        added = ((self.plan(preferences)[1] - self.cover) * preferences).sum(axis=1)
        return np.maximum(added, 0).reshape(len(FULL), -1).mean(axis=0) / FULL.var()

    def rough_gains(self, shifts: np.ndarray) -> np.ndarray:
        """The same, as if each candidate added what it adds to the present tour, whatever else were chosen."""
        runner_up = np.sort(self.table[self.tour], axis=0)[-2] if self.stops > 1 else 0
        margins = np.maximum(self.table - self.cover, 0)
        margins[self.tour] = np.maximum(self.table[self.tour] - runner_up, 0)
        values = margins @ self.mean + ROUGH[:, None, None] * (shifts @ margins.T)
        best = np.partition(values, -self.stops, axis=2)[..., -self.stops :]
        return (best.sum(axis=2) - values[..., self.tour].sum(axis=2)).mean(axis=0)
