"""How far a liking for one work goes with a liking for another: features and rating correlation, blended.

The correlation of two preferences is a sum of inner products, of sparse features and of a few dense factors,
so it is a valid covariance and no table of all works by all works is needed.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array, eye_array, hstack

from enfilade.methods.learned_walk.links import strongest
from enfilade.methods.shared import CELLS, rows_of

#: In a collection larger than this, a sample of this many works stands for the whole in the similarity.
LANDMARKS = 1000
#: A stop covers this many landmarks at most, and this many of the works that its text is linked to.
COVERED, LINKED = 40, 10
#: A similarity under this counts as none.
FAINT = 0.02


@dataclass(eq=False)
class Likeness:
    """Two different works correlate by the inner products of their `general`, `features` and `factors`."""

    weights: dict[str, float]  # the share of each part in the blend
    general: np.ndarray  # how far each work goes with rating everything high, times the root of its weight
    features: csr_array  # works by features, scaled likewise
    parts: np.ndarray  # for each feature, the place of its part among the weights
    factors: np.ndarray  # works by factors of the ratings, scaled likewise

    def __len__(self) -> int:
        return len(self.factors)

    @cached_property
    def _transposed(self) -> csr_array:
        return self.features.T.tocsr()

    @cached_property
    def _table(self) -> np.ndarray:
        return self._rows(np.arange(len(self)))

    def rows(self, works: np.ndarray) -> np.ndarray:
        """The correlation of some works with every work."""
        return self._table[works] if len(self) <= LANDMARKS else self._rows(works)

    def _rows(self, works: np.ndarray) -> np.ndarray:
        rows = (self.features[works] @ self._transposed).toarray()
        rows += self.factors[works] @ self.factors.T + np.outer(self.general[works], self.general)
        rows[np.arange(len(works)), works] = 1
        return rows

    def closest_parts(self, first: np.ndarray, second: np.ndarray) -> list[str]:
        """For each pair of works, the part of the blend in which they are most alike."""
        names, shared = list(self.weights), self.features[first] * self.features[second]
        amounts = np.zeros((len(first), len(names)))
        amounts[:, names.index("ratings")] = products(self.factors, first, second)
        np.add.at(amounts, (rows_of(shared), self.parts[shared.indices]), shared.data)
        return [names[part] for part in amounts.argmax(axis=1)]

    def similarity(self, links: csr_array, landmarks: np.ndarray) -> csr_array:
        """Row t is what a stop at t covers: the correlation that is left once `general` is taken out."""
        size, found = len(self), []
        features, factors = self.features[landmarks].T.tocsr(), self.factors[landmarks].T
        step, most = CELLS // max(len(landmarks), 1), min(COVERED, len(landmarks))
        for start in range(0, size, step):
            block = slice(start, start + step)
            table = (self.features[block] @ features).toarray() + self.factors[block] @ factors
            # Equally similar landmarks go in one fixed order, so that two alike stops cover the same ones.
            order = np.linspace(0, 1e-4, len(landmarks), dtype=np.float32) - table
            nearest = order.argpartition(most - 1, axis=1)[:, :most]
            found.append((np.take_along_axis(table, nearest, 1).ravel(), landmarks[nearest].ravel()))
        if not found:
            return csr_array((0, 0))
        values, columns = map(np.concatenate, zip(*found, strict=True))
        sampled = csr_array((values, (np.arange(size).repeat(most), columns)), shape=(size, size))
        linked = strongest(links, LINKED, size).matrix(size)
        pairs = rows_of(linked), linked.indices
        linked.data = products(self.features, *pairs) + products(self.factors, *pairs)
        rest = np.sqrt(1 - self.general**2)
        blend = csr_array(sampled.maximum(linked), dtype=float)
        blend.data /= rest[rows_of(blend)] * rest[blend.indices]
        blend.data[blend.data < FAINT] = 0
        return csr_array(blend.maximum(eye_array(size)))


def products(vectors: csr_array | np.ndarray, first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """The inner product of each pair of rows."""
    pieces = zip(*(np.array_split(rows, 1 + len(rows) // 20_000) for rows in (first, second)), strict=True)
    return np.concatenate([(vectors[one] * vectors[other]).sum(axis=1) for one, other in pieces])


def blended(
    general: np.ndarray,
    factors: np.ndarray,
    parts: dict[str, csr_array],
    weights: dict[str, float],
    shared: float,
) -> Likeness:
    """Weigh the parts. No work has more than `shared` of its variance in common with others."""
    kept = {name: part * weights[name] ** 0.5 for name, part in parts.items() if weights[name] > 0}
    features = hstack([csr_array((len(factors), 0)), *kept.values()], format="csr")
    factors = factors * weights["ratings"] ** 0.5 if weights["ratings"] else factors[:, :0]
    general = np.clip(general * weights["general"] ** 0.5, -0.9 * shared**0.5, 0.9 * shared**0.5)
    variance = (features * features).sum(axis=1) + (factors**2).sum(axis=1)
    scale = np.minimum(1, (shared - general**2) / (variance + 1e-12))[:, None] ** 0.5
    return Likeness(
        weights,
        general.astype(np.float32),
        csr_array(features * scale, dtype=np.float32),
        np.array([list(weights).index(name) for name in kept], int).repeat(
            [part.shape[1] for part in kept.values()]
        ),
        (factors * scale).astype(np.float32),
    )
