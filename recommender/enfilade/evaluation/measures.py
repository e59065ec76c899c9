"""What is said of a method's ranks, and how far chance could explain it."""

from collections.abc import Iterator, Sequence

import numpy as np

from enfilade.evaluation.cases import Cases
from enfilade.evaluation.ranks import TOP, Ranks

#: A guide's screen holds this many suggestions.
SCREEN = 5
RESAMPLES, FLIPS = 2000, 9999


def accuracy(ranks: Ranks) -> dict[str, np.ndarray]:
    """Each measure for each query, which has one right answer."""
    rank, others = ranks.rank, ranks.candidates - 1
    return {
        "mrr": 1 / rank,
        **{f"recall_at_{top}": rank <= top for top in range(1, SCREEN + 1)},
        "rft": ranks.failed,
        f"ndcg_at_{TOP}": (rank <= TOP) / np.log2(1 + rank),
        f"precision_at_{SCREEN}": (rank <= SCREEN) / SCREEN,
        f"f_at_{SCREEN}": (rank <= SCREEN) * 2 / (SCREEN + 1),
        "auc": np.divide(ranks.candidates - rank, others, out=np.full(len(rank), 0.5), where=others > 0),
    }


def beyond_accuracy(cases: Cases, ranks: Ranks) -> dict[str, float | None]:
    """What the lists are like. Metres are walked from the view before the hidden one, where both are timed."""
    museum, listed = cases.museum, ranks.listed[ranks.listed >= 0]
    ordered = np.sort(museum.popularity)
    below, level = (np.searchsorted(ordered, museum.popularity, side) for side in ("left", "right"))
    before, after = cases.visits[ranks.hidden - 1], cases.visits[ranks.hidden]
    start, end = museum.position_of[before.work], museum.position_of[ranks.listed[:, 0]]
    known = (before.visitor == after.visitor) & (before.time <= after.time) & (start >= 0) & (end >= 0)
    metres = museum.metres[start[known], end[known]] if known.any() else np.zeros(0)
    apart = metres[np.isfinite(metres)]
    return {
        "coverage": len(np.unique(listed)) / len(museum.works),
        "popularity_bias": float(np.mean((below + level)[listed]) / 2 / len(museum.works)),
        "metres": float(apart.mean()) if len(apart) and np.isfinite(metres).mean() >= 0.5 else None,
    }


def intervals(values: np.ndarray, parties: np.ndarray, seed: int = 0) -> np.ndarray:
    """The 95% interval of each row's mean, by resampling parties. A column is a query."""
    sums, generator = (
        _by_party(np.vstack([values, np.ones(len(parties))]), parties),
        np.random.default_rng(seed),
    )
    count = len(sums)
    drawn = np.array(
        [np.bincount(generator.integers(count, size=count), minlength=count) @ sums for _ in range(RESAMPLES)]
    )
    return np.quantile(drawn[:, :-1] / drawn[:, -1:], [0.025, 0.975], axis=0).T


def paired_tests(differences: np.ndarray, parties: np.ndarray, seed: int = 0) -> np.ndarray:
    """Each row's two-sided p-value for a mean of zero, by flipping the signs of whole parties."""
    sums = _by_party(differences, parties)
    seen = np.abs(sums.sum(axis=0)) * (1 - 1e-9)
    extreme = sum((np.abs(signs @ sums) >= seen).sum(axis=0) for signs in _signs(len(sums), seed))
    return (extreme + 1) / np.full(len(seen), FLIPS + 1)


def holm(chances: Sequence[float] | np.ndarray) -> np.ndarray:
    """P-values corrected for their number.

    >>> holm([0.01, 0.04, 0.03]).tolist()
    [0.03, 0.06, 0.06]
    """
    order, corrected = np.argsort(chances), np.empty(len(chances))
    corrected[order] = np.maximum.accumulate(np.sort(chances) * np.arange(len(order), 0, -1))
    return np.minimum(corrected, 1)


def _by_party(values: np.ndarray, parties: np.ndarray) -> np.ndarray:
    numbers = np.unique(parties, return_inverse=True)[1]
    return np.column_stack([np.bincount(numbers, row) for row in values])


def _signs(parties: int, seed: int) -> Iterator[np.ndarray]:
    generator = np.random.default_rng(seed)
    for done in range(0, FLIPS, 200):
        yield generator.integers(2, size=(min(200, FLIPS - done), parties), dtype=np.int8) * 2.0 - 1
