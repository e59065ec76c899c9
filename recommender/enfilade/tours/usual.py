"""The usual route: where past visitors called on their way from one position to another.

A visit is modelled step by step, as a softmax over the positions not yet called at. Its inputs are counts of
what followed what and what was seen together, and distances. A position's chance is how often walks drawn from
that model call there.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_array
from scipy.special import log_softmax, softmax

from enfilade.methods.scorer import Scorer
from enfilade.museum import Museum
from enfilade.query import Mode, Query

#: The most visits that are counted, and the most steps times positions that the weights are fitted on.
VISITS, CELLS = 20_000, 400_000
#: Inner folds: a step is described by counts that leave out its own party.
FOLDS = 5
#: Visits' worth of belief that all positions are alike, the penalty on the weights, and the walks drawn.
SMOOTHING, RIDGE, WALKS = 3.0, 1.0, 200
STEP_INPUTS, ROUTE_INPUTS = 7, 8


def routes(museum: Museum) -> dict[int, list[int]]:
    """Each visitor's positions in the order of their first timed views there, where these are two or more."""
    views = museum.views
    timed = np.isfinite(views.time) & (museum.position_of[views.work] >= 0)
    visitor, position = views.visitor[timed].astype(np.int64), museum.position_of[views.work[timed]]
    first = np.sort(np.unique(visitor * len(museum.positions) + position, return_index=True)[1])
    visitors, starts = np.unique(visitor[first], return_index=True)
    called = position[first].tolist()
    bounds = pairwise([*starts.tolist(), len(called)])
    return {who: called[a:b] for who, (a, b) in zip(visitors.tolist(), bounds, strict=True) if b - a > 1}


class Counts:
    """What some weighted routes show, as the model's inputs."""

    def __init__(self, called: Sequence[list[int]], weights: np.ndarray, far: np.ndarray) -> None:
        size, self.far, self.weights = len(far), far, weights
        route = np.arange(len(called)).repeat([len(one) for one in called])
        position = np.array([position for one in called for position in one], int)
        self.calls = csr_array((np.ones(len(route)), (route, position)), shape=(len(called), size))
        self.callers = self.calls.T.tocsr()
        self.together = (self.callers @ (self.calls * weights[:, None])).toarray()
        self.popular = (self.together.diagonal() + 0.5) / (self.together.trace() + 0.5 * size)
        np.fill_diagonal(self.together, 0)
        steps = np.flatnonzero(np.diff(route) == 0)
        self.followed = np.zeros((size, size))
        np.add.at(self.followed, (position[steps], position[steps + 1]), weights[route[steps]])

    def step(self, here: np.ndarray) -> np.ndarray:
        """From each of some positions to every position."""
        onward, back, far = self.followed[here], self.followed.T[here], self.far[here]
        lifts = (self._lift(counts) for counts in (onward, back, onward + back, self.together[here]))
        return np.stack([*lifts, np.log(0.05 + far), np.log1p(far), np.exp(-4 * far)], axis=-1)

    def route(self, start: int, end: int) -> tuple[np.ndarray, np.ndarray]:
        """For every position: the inputs that hold all the way, and those that grow as the end comes near."""
        both = np.intersect1d(
            *(self.callers.indices[slice(*self.callers.indptr[n : n + 2])] for n in (start, end))
        )
        between = self.weights[both] @ self.calls[both]
        between[[start, end]] = 0
        steps = self.followed.sum(axis=0), self.followed.sum(axis=1)
        detour = np.maximum(self.far[start] + self.far[end] - self.far[start, end], 0)
        always = [
            np.log(self.popular),
            np.log((np.minimum(*steps) + 0.5) / (self.popular * self.weights.sum() + 1)),
            *map(self._lift, (between, self.together[start], self.together[end])),
            np.log1p(detour),
            np.log(0.05 + self.far[start]),
            np.log(0.05 + self.far[end]),
        ]
        return np.stack(always, axis=-1), self.step(np.array([end]))[0]

    def _lift(self, counts: np.ndarray) -> np.ndarray:
        """How much likelier these counts make each position than its popularity does, as a logarithm."""
        return np.log((counts / self.popular + SMOOTHING) / (counts.sum(axis=-1, keepdims=True) + SMOOTHING))


@dataclass
class Usual(Scorer):
    counts: Counts
    weights: np.ndarray
    museum: Museum
    why = "Where visitors usually call on this way"

    def chances(self, start: int, end: int, stops: int) -> np.ndarray:
        """For each position, the chance that a visit with this many stops between the two calls there."""
        step, always, nearing = np.split(self.weights, [STEP_INPUTS, STEP_INPUTS + ROUTE_INPUTS])
        fixed, growing = (
            inputs @ part
            for inputs, part in zip(self.counts.route(start, end), (always, nearing), strict=True)
        )
        walks = min(WALKS, 1 + 10 * WALKS // stops)
        barred = np.tile(np.where(self.museum.junctions, -np.inf, 0), (walks, 1))
        barred[:, [start, end]] = -np.inf
        random, here, found = np.random.default_rng(0), np.full(walks, start), np.zeros(len(fixed))
        for left in range(min(stops, int(np.isfinite(barred[0]).sum())), 0, -1):
            distinct, which = np.unique(here, return_inverse=True)
            chances = softmax(
                (self.counts.step(distinct) @ step)[which] + fixed + growing / left + barred, axis=1
            )
            found += chances.mean(axis=0)
            passed = chances.cumsum(axis=1)
            here = (passed > random.random((walks, 1)) * passed[:, -1:]).argmax(axis=1)
            barred[np.arange(walks), here] = -np.inf
        return found

    def prizes(self, chances: np.ndarray) -> np.ndarray:
        """A position's chance goes to its most viewed work on offer, and a trace of it to the others there."""
        museum = self.museum
        order = np.lexsort((-museum.popularity, ~museum.availability().offered))
        share = np.full(len(order), 1e-6)
        share[order[np.unique(museum.position_of[order], return_index=True)[1]]] = 1
        return np.append(chances, 0)[museum.position_of] * share

    def scores(self, queries: Sequence[Query]) -> np.ndarray:
        """With no ends to go by, the usual positions are the popular ones."""
        return np.tile(self.prizes(self.counts.popular), (len(queries), 1))


def fit(museum: Museum, mode: Mode = "general") -> Usual:
    known, random = routes(museum), np.random.default_rng(0)
    visitors = random.permutation(list(known))[:VISITS].tolist()
    called = [known[visitor] for visitor in visitors]
    _, party, sizes = np.unique(
        [museum.parties[v] for v in visitors], return_inverse=True, return_counts=True
    )
    weights = 1 / np.sqrt(sizes[party])  # one keen party must not speak for everyone
    measured = museum.metres[np.isfinite(museum.metres) & (museum.metres > 0)]
    typical = np.median(measured) if len(measured) else 1.0
    far = np.nan_to_num(museum.metres / typical, posinf=3)

    inputs, barred, chosen, counted = [], [], list[int](), []
    for fold in range(FOLDS):
        others, room = np.flatnonzero(party % FOLDS != fold), len(chosen) + CELLS // FOLDS // max(len(far), 1)
        counts = Counts([called[number] for number in others], weights[others], far)
        for number in np.flatnonzero(party % FOLDS == fold):
            route = np.array(called[number])
            steps = np.arange(len(route) - 2)[: max(room - len(chosen), 0)]
            if len(steps):
                always, nearing = counts.route(route[0], route[-1])
                left = (len(route) - 2 - steps)[:, None, None]
                parts = counts.step(route[steps]), np.tile(always, (len(steps), 1, 1)), nearing / left
                inputs.append(np.concatenate(parts, axis=2))
                turn = np.where(museum.junctions, -1, len(route))
                turn[route] = [*range(len(route) - 1), 0]
                barred.append(np.where(turn <= steps[:, None], -np.inf, 0))
                chosen += route[steps + 1].tolist()
                counted += [weights[number]] * len(steps)
    # With no visits to learn from, what is popular and near is usual.
    found = np.zeros(2 * STEP_INPUTS + ROUTE_INPUTS)
    found[[STEP_INPUTS, STEP_INPUTS + 5]] = 1, -1
    if chosen:
        found = _weights(np.concatenate(inputs), np.concatenate(barred), chosen, np.array(counted), found)
    return Usual(Counts(called, weights, far), found, museum)


def _weights(
    inputs: np.ndarray, barred: np.ndarray, chosen: list[int], counted: np.ndarray, prior: np.ndarray
) -> np.ndarray:
    """The weights under which the steps taken are likeliest, held toward a prior."""
    steps, flat = np.arange(len(chosen)), inputs.reshape(-1, len(prior))

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        logs = log_softmax((flat @ weights).reshape(barred.shape) + barred, axis=1)
        errors = np.exp(logs)
        errors[steps, chosen] -= 1
        value = RIDGE / 2 * ((weights - prior) ** 2).sum() - counted @ logs[steps, chosen]
        return value, RIDGE * (weights - prior) + (errors * counted[:, None]).ravel() @ flat

    return minimize(loss, prior, jac=True, method="L-BFGS-B", options={"maxiter": 100, "ftol": 1e-6}).x
