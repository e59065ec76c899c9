"""Intervals that hold however often one looks, and the number of parties that they need.

A fixed interval is an estimate give or take 1.96 standard errors. Robbins's normal mixture widens that to

    sqrt((1 + 1 / r) * log((1 + r) / alpha ** 2))

standard errors, where r grows in step with the data. The chance that the truth is ever outside is then at most
alpha. Variances are estimated, so this holds as samples grow; Student's t and a least size guard the first looks.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import chdtrc, ndtr, ndtri, stdtrit

#: The chance of any false claim about one outcome, over all comparisons and all looks.
ALPHA = 0.05
#: Arms whose sizes are less likely than this were not filled by chance alone.
MISMATCH = 0.001
#: The parties that a group needs before it has an interval.
FEWEST = 20


class Estimate(NamedTuple):
    value: float | None
    low: float | None = None
    high: float | None = None

    @property
    def sign(self) -> int:
        """1 or -1 where the whole interval is on one side of zero, else 0."""
        if self.low is None or self.high is None:
            return 0
        return (self.low > 0) - (self.high < 0)


def boundary(progress: float, alpha: float) -> float:
    """Half an interval in standard errors. It is least where `progress`, the share of the planned size, is 1.

    >>> [round(boundary(progress, 0.05), 2) for progress in (0.1, 1, 10)]
    [3.86, 3.04, 3.24]
    """
    surprise = -2 * math.log(alpha)
    grown = progress * (surprise + math.log1p(surprise))
    return math.sqrt((1 + 1 / grown) * (math.log1p(grown) + surprise))


def estimates(groups: Sequence[np.ndarray], weights: np.ndarray, progress: float) -> list[Estimate]:
    """For each row of weights, that sum of the groups' means. The rows share ALPHA; NaN values are passed over."""
    groups = [group[~np.isnan(group)] for group in groups]
    sizes = np.array([len(group) for group in groups])
    means = np.array([group.mean() if len(group) else 0 for group in groups])
    variances = np.array([group.var(ddof=1) / len(group) if len(group) > 1 else 0 for group in groups])
    found = []
    for row in weights:
        value, fewest = float(row @ means), sizes[row != 0].min()
        if fewest < FEWEST:
            found.append(Estimate(value if fewest else None))
            continue
        parts = row**2 * (variances + 1e-18)  # so that rounding alone is never a difference
        freedom = parts.sum() ** 2 / (parts**2 / np.maximum(sizes - 1, 1)).sum()
        errors = -stdtrit(freedom, ndtr(-boundary(progress, ALPHA / len(weights))))
        half = float(errors * math.sqrt(parts.sum()))
        found.append(Estimate(value, value - half, value + half))
    return found


def balance(sizes: np.ndarray) -> float:
    """The chance of sizes at least this uneven, by the chi-squared test."""
    expected = sizes.mean()
    return float(chdtrc(len(sizes) - 1, ((sizes - expected) ** 2).sum() / expected)) if expected else 1.0


def needed(effect: float, spread: float, comparisons: int, power: float) -> int:
    """The parties in each arm at which an effect shows with at least this chance, even at a single look."""
    errors = boundary(1, ALPHA / comparisons) + ndtri(power)
    # The second term pays for Student's t.
    return max(FEWEST, math.ceil(2 * (errors * spread / effect) ** 2 + errors**2 / 4))
