"""Settings for the paper's graphs: its grid of edge weights and beta, and the same learned by gradient."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import product

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, logit

from enfilade.evaluation.exams import Exam, Settings
from enfilade.evaluation.ranks import Ranks, barred, ranked
from enfilade.methods import method
from enfilade.methods.pagerank import MUSEUM_EDGES, PageRank
from enfilade.walk.gradient import backward
from enfilade.walk.graph import Graph, catalogue_edges
from enfilade.walk.leave_out import Steps
from enfilade.walk.restart import RECENCY, as_columns, restart

#: The values of `recency` that the grid tries in `next` mode.
RECENCIES = (0.1, 0.3, 0.5, 0.8, 1.0)
#: The settings that lie between 0 and 1, untuned. The gradient moves their log-odds, and the weights' logarithms.
FRACTIONS = {"beta": 0.5, "recency": RECENCY}
#: The standard deviation of the prior that holds each of those near its untuned value.
SPREAD = 4.0
#: The most times that the gradient is taken.
ITERATIONS = 12


def tunable(exam: Exam, name: str) -> list[str]:
    """The settings that can change this graph's answers in this museum."""
    museum = exam.cases.museum
    names = [kind for kind in MUSEUM_EDGES if name != "visitor-graph" and getattr(museum, kind).nnz]
    return names + ["beta"] * (name == "combined-graphs") + ["recency"] * (exam.cases.mode == "next")


def grid(exam: Exam, name: str, step: float) -> Iterator[Settings]:
    """Every combination of weights and beta from 0 to 1. Beta changes fastest, as it needs no new walk."""
    names = sorted(tunable(exam, name), key=lambda setting: setting == "beta")
    values = np.linspace(0, 1, round(1 / step) + 1).round(6).tolist()
    for point in product(*(RECENCIES if setting == "recency" else values for setting in names)):
        yield dict(zip(names, point, strict=True))


class Trial:
    """One graph on one exam, with all that no setting changes worked out once."""

    def __init__(self, exam: Exam, name: str) -> None:
        cases = exam.cases
        self.exam, self.museum, self.works = exam, cases.museum, len(cases.museum.works)
        self.untuned: PageRank = method(name).fit(cases.museum, cases.mode)
        self.hidden = cases.left_out if exam.leave_out else None
        self.queries = cases.queries()
        self.out = barred(cases, self.queries)
        self.names = tunable(exam, name)
        self.kinds = {
            kind: catalogue_edges(self.museum, {kind: 1}) for kind in self.names if kind in MUSEUM_EDGES
        }
        self._restart, self._walk = lru_cache(len(RECENCIES))(self._restart_at), lru_cache(2)(self._walk_with)

    def ranks(self, settings: Settings) -> Ranks:
        return ranked(self.exam.cases, self._scores(settings).T.copy(), self.out, 0.0)

    def loss(self, settings: Settings, sharpness: float) -> tuple[float, np.ndarray, float]:
        """The summed surprise at the hidden views, if a work is chosen in proportion to a power of its score.

        Also its slope by each setting, and by that power.
        """
        parts, targets = self._parts(settings), (self.exam.cases.targets, np.arange(len(self.queries)))
        scores = self._scores(settings) + 1e-3 / self.works**2
        logs = np.log(scores)
        chance = np.exp(sharpness * logs) * ~self.out.T
        chance /= chance.sum(axis=0)
        loss = -np.log(chance[targets]).sum()
        chance[targets] -= 1
        slope = np.zeros_like(parts[0][2])
        slope[: self.works] = sharpness * chance / scores

        slopes = dict.fromkeys(self.names, 0.0)
        if "beta" in slopes:
            slopes["beta"] = np.vdot(slope, parts[1][2] - parts[0][2])
        for share, steps, _, flows in parts:
            kinds = self.kinds if steps.graph.edges.nnz else {}
            if kinds or "recency" in slopes:
                by_weight, by_restart = backward(steps, flows, share * slope, list(kinds.values()))
                slopes.update(zip(kinds, by_weight, strict=True))
                if "recency" in slopes:
                    recency = settings["recency"]
                    nudged = self._restart(recency * (1 + 1e-6)) - self._restart(recency)
                    slopes["recency"] += np.vdot(by_restart, nudged) / (1e-6 * recency)
        return loss, np.array(list(slopes.values())), np.vdot(chance, logs)

    def _scores(self, settings: Settings) -> np.ndarray:
        return np.sum([share * mass[: self.works] for share, _, mass, _ in self._parts(settings)], axis=0)

    def _parts(self, settings: Settings) -> list[tuple[float, Steps, np.ndarray, Sequence[np.ndarray]]]:
        parts, beta = self.untuned.parts, settings.get("beta", FRACTIONS["beta"])
        return [
            (
                share,
                *self._walk(
                    tuple((k, settings.get(k, w)) for k, w in part.weights.items()),
                    settings.get("recency", RECENCY),
                ),
            )
            for share, part in zip([1] if len(parts) == 1 else [1 - beta, beta], parts, strict=True)
        ]

    def _walk_with(
        self, weights: tuple[tuple[str, float], ...], recency: float
    ) -> tuple[Steps, np.ndarray, Sequence[np.ndarray]]:
        steps = Steps(Graph.of(self.museum, dict(weights)), self.hidden)
        return steps, *steps.walk(self._restart(recency), int(self.untuned.steps))

    def _restart_at(self, recency: float) -> np.ndarray:
        restarts = [restart(self.museum, query, recency) for query in self.queries]
        return as_columns(restarts, len(self.untuned.walks[0].graph))


def descend(trials: Sequence[Trial]) -> Settings:
    """The settings under which the hidden views are least surprising, by L-BFGS from the untuned ones."""
    names = trials[0].names
    fraction = np.array([name in FRACTIONS for name in names])
    start = np.array([logit(FRACTIONS[name]) if name in FRACTIONS else 0 for name in names])
    count = sum(len(trial.queries) for trial in trials)

    def values(point: np.ndarray) -> np.ndarray:
        return np.where(fraction, expit(start + point[:-1]), np.exp(point[:-1]))

    def objective(point: np.ndarray) -> tuple[float, np.ndarray]:
        now, sharpness = values(point), np.exp(point[-1] / 4)
        losses = [trial.loss(dict(zip(names, now, strict=True)), sharpness) for trial in trials]
        loss, by_setting, by_sharpness = (np.sum(terms, axis=0) for terms in zip(*losses, strict=True))
        slope = np.append(by_setting * now * np.where(fraction, 1 - now, 1), by_sharpness * sharpness / 4)
        return (loss + point @ point / (2 * SPREAD**2)) / count, (slope + point / SPREAD**2) / count

    bounds = [(-8, 8)] * (len(names) + 1)
    found = minimize(
        objective,
        np.zeros(len(bounds)),
        jac=True,
        bounds=bounds,
        options={"maxfun": ITERATIONS, "ftol": 1e-4},
    )
    return {name: float(f"{value:.3g}") for name, value in zip(names, values(found.x), strict=True)}
