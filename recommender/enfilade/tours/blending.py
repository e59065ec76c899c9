"""What past visitors teach about taste: each work's mean and spread, and the weights of the blend."""

from dataclasses import replace

import numpy as np
from scipy.sparse import csr_array

from enfilade.methods.content import term_vectors
from enfilade.methods.learned_walk.catalogue import categorical
from enfilade.methods.shared import quotient, rows_of, with_values
from enfilade.museum import Museum
from enfilade.tours.likeness import Likeness, blended, products
from enfilade_loader.distances import codes

#: A preference is a rating less this.
NEUTRAL = 3
#: The preference for a work that nothing is known about. Were it zero, all tours would tie on a first day.
PRIOR = 0.4
#: In a work's mean, an unrated view counts as this fraction of a rating of 4.
GLANCE = 0.3
#: How many ratings the prior is worth, for a work's mean and for its spread.
DOUBT, SPREAD_DOUBT = 3, 20
#: The blend before any rating: the share of `general`, of all features together, and their proportions.
GENERAL, FEATURES = 0.08, 0.72
PROPORTIONS = {"text": 3, "themes": 3, "exhibit": 1, "properties": 3}
#: The pull of that blend on the learned one, in pairs of ratings; and how many pairs are learned from.
PULL, PAIRS = 50, 100_000
#: People rate what they chose to see, which hides what they would dislike. So that blend keeps this share of
#: the weights, times the share of the collection that a rater left unrated.
KEPT = 0.5
#: The most of a preference's variance that other works can explain.
SHARED = 0.9
#: Factors of the rating correlation, and the most ratings that they are found from.
RANK, MOST_RATINGS = 40, 2_000_000
#: How far works are expected to differ in following a person's general level, as a variance.
FOLLOWING = 0.1
#: Ratings are taken for likes until this share of them differ, so a few live ones do not erase every spread.
DISSENT = 0.1


def learn(museum: Museum) -> tuple[np.ndarray, np.ndarray, Likeness]:
    """Each work's mean preference and its standard deviation, and how preferences correlate."""
    size, rated = len(museum.works), preferences(museum)
    count, total = np.bincount(rated.indices, minlength=size), np.bincount(rated.indices, rated.data, size)
    glances = GLANCE * (museum.popularity - count)
    # People see what they expect to like, so their ratings say less where most visitors passed a work by.
    visitors = max(np.count_nonzero(np.diff(museum.ratings.indptr)), 1)
    doubt = DOUBT + (count + glances).sum() / max(size, 1) * (1 - museum.popularity / visitors)
    mean = (total + glances + doubt * PRIOR) / (count + glances + doubt)

    varied = rated.nnz > 0 and np.mean(rated.data != np.median(rated.data)) > DISSENT
    if not varied:  # where visitors can only like, the contrast is with what they saw and did not like
        rated = with_values(museum.ratings, museum.ratings.data - NEUTRAL)
    surprises, spread = _standardised(rated)
    return mean, spread if varied else np.ones(size), _likeness(features(museum), surprises, varied=varied)


def preferences(museum: Museum) -> csr_array:
    """Visitors by works: an entry from -2 to 2, zeros included, for each rating that was given."""
    ratings = replace(museum, views=museum.views[np.isfinite(museum.views.rating)]).ratings
    return with_values(ratings, ratings.data - NEUTRAL)


def features(museum: Museum) -> dict[str, csr_array]:
    """Works by features, in rows of length one at most, for each part of the catalogue that relates works."""
    size = len(museum.works)
    themes = museum.has_theme.astype(bool).astype(float)
    parts = {
        "text": term_vectors(museum)[0],
        "themes": csr_array(themes * quotient(1, themes.sum(axis=1) ** 0.5)[:, None]),
        "exhibit": museum.about.astype(float),
    }
    for name in categorical(museum):
        values = codes(museum.works.rows, name)
        known = np.flatnonzero(values >= 0)
        shape = size, values.max() + 1
        parts[f"property:{name}"] = csr_array((np.ones(len(known)), (known, values[known])), shape=shape)
    for name, part in parts.items():
        holders = np.bincount(part.indices, minlength=part.shape[1])
        parts[name] = part[:, (holders > 1) & (holders < size)]
    return {name: part for name, part in parts.items() if part.nnz}


def _standardised(rated: csr_array) -> tuple[csr_array, np.ndarray]:
    """Ratings in standard deviations from their work's mean, and those deviations."""
    size, works = rated.shape[1], rated.indices
    count, overall = np.bincount(works, minlength=size), rated.data.sum() / max(rated.nnz, 1)
    residuals = rated.data - overall
    residuals -= (np.bincount(works, residuals, size) / (count + DOUBT))[works]
    usual = (residuals @ residuals + SPREAD_DOUBT) / (rated.nnz + SPREAD_DOUBT)
    spread = np.sqrt((np.bincount(works, residuals**2, size) + SPREAD_DOUBT * usual) / (count + SPREAD_DOUBT))
    telling = np.flatnonzero(np.diff(rated.indptr) > 1) if residuals.any() else np.zeros(0, int)
    return with_values(rated, residuals / spread[works])[telling[:: 1 + rated.nnz // MOST_RATINGS]], spread


def _likeness(parts: dict[str, csr_array], surprises: csr_array, *, varied: bool) -> Likeness:
    """Regress the product of two ratings by one person on how alike the works are in each part.

    The rating correlation is taken from the other half of the people, so it earns only what it predicts.
    """
    properties = sum(name.startswith("property:") for name in parts)
    shares = np.array([PROPORTIONS.get(name) or PROPORTIONS["properties"] / properties for name in parts])
    weights = start = np.r_[GENERAL, 0, FEATURES * shares / shares.sum()]
    general, factors = np.ones((surprises.shape[1], 1)), np.zeros((surprises.shape[1], 0))
    if surprises.shape[0] > 1:
        from scipy.optimize import nnls

        gram, moments = PULL * np.eye(len(weights)), PULL * weights
        for taught, tested in ((surprises[::2], surprises[1::2]), (surprises[1::2], surprises[::2])):
            first, second = _pairs(tested)
            pairs = tested.indices[first], tested.indices[second]
            design = np.array(
                [products(vectors, *pairs) for vectors in (*_patterns(taught), *parts.values())]
            )
            gram += design @ design.T
            moments += design @ (tested.data[first] * tested.data[second])
        root = np.linalg.cholesky(gram)
        kept = KEPT * (1 - surprises.nnz / np.prod(surprises.shape))
        weights = kept * start + (1 - kept) * nnls(root.T, np.linalg.solve(root, moments))[0]
        if not varied:  # how freely someone likes says nothing of how they would use the whole scale
            weights[0] = GENERAL
        general, factors = _patterns(surprises)
    named = dict(zip(["general", "ratings", *parts], weights.tolist(), strict=True))
    return blended(general[:, 0], factors, parts, named, SHARED)


def _pairs(rated: csr_array) -> tuple[np.ndarray, np.ndarray]:
    """Where random pairs of one person's ratings are stored."""
    random = np.random.default_rng(0)
    first = random.integers(rated.nnz, size=min(2 * rated.nnz, PAIRS // 2))
    people = rows_of(rated)[first]
    starts, sizes = rated.indptr[people], np.diff(rated.indptr)[people]
    return first, starts + (first - starts + random.integers(1, sizes)) % sizes


def _patterns(surprises: csr_array) -> tuple[np.ndarray, np.ndarray]:
    """How far each work follows a person's general level, and factors of the correlation that is left."""
    from sklearn.utils.extmath import randomized_svd

    people, works, size = rows_of(surprises), surprises.indices, surprises.shape[1]
    total, rated = surprises.sum(axis=1)[people], np.diff(surprises.indptr)[people]
    count, others = np.bincount(works, minlength=size), (total - surprises.data) / (rated - 1)
    agreement = surprises.data * others
    usual = max(agreement.mean(), 1e-3)
    doubt = 1 + agreement.var() / (FOLLOWING * usual**2)
    general = (np.bincount(works, agreement, size) / usual + doubt) / (count + doubt)

    values = (surprises.data - total / rated * general[works]) / np.sqrt(count + SPREAD_DOUBT)[works]
    centred = with_values(surprises, values.astype(np.float32))
    _, strengths, vectors = randomized_svd(centred, min(RANK + 1, *centred.shape), n_iter=2, random_state=0)
    return general[:, None], vectors[:-1].T * np.sqrt(strengths[:-1] ** 2 - strengths[-1] ** 2)
