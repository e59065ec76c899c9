"""What a visitor will like, and how sure that is: a Gaussian belief about their preference for every work."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from enfilade.methods.scorer import Scorer
from enfilade.museum import Museum
from enfilade.query import Mode, Query
from enfilade.tours.blending import NEUTRAL, learn
from enfilade.tours.coverage import Works, choose
from enfilade.tours.likeness import LANDMARKS

#: Preferences run from minus this to this.
UTMOST = 2
#: An unrated view is a reading this many deviations above the expected one, with this much noise.
VIEWED, VIEWED_NOISE = 1.0, 2.0
#: What choosing a theme adds to its works, and the fraction of that for works of a similar theme.
CHOSEN, RELATED = 1.2, 0.3
#: The share of their appeal that the other works keep, without which a tour would take one of every theme.
UNCHOSEN = 0.35
#: The views that speak for other works: the latest, ratings first. Older ones speak for themselves only.
EVIDENCE = 150
#: What an exploring tour adds to a preference for each standard deviation of doubt beyond the usual.
OPTIMISM = 0.5
#: How many works can be asked about: those that together stand best for the collection.
QUESTIONS = 100


@dataclass(frozen=True)
class Belief:
    """One visitor's preferences, given what they have said."""

    mean: np.ndarray
    spread: np.ndarray  # the standard deviation of each
    works: np.ndarray  # those that are evidence
    rows: np.ndarray  # their prior correlation with every work
    precision: np.ndarray  # the inverse of their own correlations and noise
    pulls: np.ndarray  # what each of those rows adds to the mean, in prior deviations


class Taste(Scorer):
    def __init__(self, museum: Museum) -> None:
        self.museum = museum
        self.mean, self.spread, self.likeness = learn(museum)
        themes = museum.has_theme.astype(bool).astype(float)
        self.on_theme = csr_array(themes.maximum(RELATED * (themes @ museum.similar_theme.T).minimum(1)).T)

        offered = museum.availability().offered
        shuffled = np.random.default_rng(0).permutation(len(offered))
        landmarks = shuffled[np.argsort(~offered[shuffled], kind="stable")[:LANDMARKS]]
        similarity = self.likeness.similarity(museum.similar_to, landmarks)
        askable = np.isin(np.arange(len(offered)), landmarks) & (offered | (len(offered) <= QUESTIONS))
        self.aim(similarity, choose(similarity, self.spread, QUESTIONS, eligible=askable, swaps=False))

    def aim(self, similarity: csr_array, questions: Works) -> None:
        """Set what a stop covers, and the works that can be asked about."""
        self.similarity, self.questions = similarity, np.sort(np.array(questions, int))
        self._question_rows = self.likeness.rows(self.questions)
        self.stakes: dict[tuple[int, int], float] = {}  # what a first question gains, as interviews find it

    def belief(self, query: Query) -> Belief:
        prior = self.mean
        if query.themes:
            share = self.on_theme[query.themes].toarray().max(axis=0)
            prior = share * (prior + CHOSEN) + (1 - share) * np.minimum(prior, UNCHOSEN * prior)
        viewed, said = np.array(query.works, int), np.array(query.given, float) - NEUTRAL
        rated = np.isfinite(said)
        heard = np.argsort(rated, kind="stable")[-EVIDENCE:]
        works = viewed[heard]
        rows = self.likeness.rows(works)
        precision = np.linalg.inv(rows[:, works] + np.diag(VIEWED_NOISE * ~rated[heard]))
        pulls = precision @ self._surprises(precision, (said[heard] - prior[works]) / self.spread[works])
        mean = np.clip(prior + self.spread * (pulls.astype(np.float32) @ rows), -UTMOST, UTMOST)
        explained = np.einsum("ij,ij->j", precision.astype(np.float32) @ rows, rows)
        spread = self.spread * np.sqrt(np.maximum(1 - explained, 0))
        mean[viewed[rated]], spread[viewed[rated]] = said[rated], 0
        return Belief(mean, spread, works, rows, precision, pulls)

    @staticmethod
    def _surprises(precision: np.ndarray, surprises: np.ndarray) -> np.ndarray:
        """Fill in each unrated view as a little better than the ratings alone would predict."""
        unrated = np.isnan(surprises)
        if unrated.any():
            pressure = precision[unrated][:, ~unrated] @ surprises[~unrated]
            surprises[unrated] = VIEWED - np.linalg.solve(precision[unrated][:, unrated], pressure)
        return surprises

    def shifts(self, belief: Belief, questions: np.ndarray, works: np.ndarray) -> np.ndarray:
        """Questions by works: what an answer one standard deviation above the expected adds to each mean."""
        prior = self._question_rows.take(works, axis=1)[np.searchsorted(self.questions, questions)]
        known = belief.rows[:, questions].T @ belief.precision.astype(np.float32) @ belief.rows[:, works]
        scale = self.spread[questions] / belief.spread[questions]
        return ((prior - known) * scale[:, None] * self.spread[works]).astype(np.float32)

    def scores(self, queries: Sequence[Query]) -> np.ndarray:
        """The expected preference for each work, from -2 to 2."""
        return np.array([self.belief(query).mean for query in queries]).reshape(len(queries), len(self.mean))

    def optimistic(self, query: Query) -> np.ndarray:
        """Preferences that favour the works least is known about, for a tour that explores.

        The bonus averages zero. Raising every preference would only favour stops that cover much, liked or not.
        """
        belief = self.belief(query)
        unsure = belief.spread > 0
        usual = belief.spread.sum() / max(unsure.sum(), 1)
        return np.clip(belief.mean + OPTIMISM * (belief.spread - usual) * unsure, -UTMOST, UTMOST)


def fit(museum: Museum, mode: Mode = "general") -> Taste:
    return Taste(museum)
