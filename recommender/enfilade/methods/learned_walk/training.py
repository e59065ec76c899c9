"""Examples to learn from: parties' own choices, measured with habits learned from the other parties alone."""

from collections.abc import Callable

import numpy as np

from enfilade.methods.learned_walk.habits import Log, liking
from enfilade.methods.learned_walk.signals import Batch, Signals, alike_in_length, shortlist
from enfilade.museum import Museum
from enfilade.query import Query

FOLDS, EXAMPLES = 8, 8000
#: The share of works that each fold pretends were hung today, and of visitors known only by where they stand.
FORGOTTEN, STANDING = 0.02, 0.03


def examples(
    museum: Museum, log: Log, ordered: bool, signals_from: Callable[[Log], Signals]
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each example's signals, which of its candidates were unseen, and the one that was chosen."""
    random = np.random.default_rng(0)
    numbers: dict[str, int] = {}
    party = np.array([numbers.setdefault(name, len(numbers)) for name in museum.parties], np.int32)[
        log.visitor
    ]
    present = np.bincount(party, minlength=1) > 0
    fold = (np.cumsum(present) % FOLDS).astype(np.int8)[party]
    wanted = log.current & (ordered or random.random(len(fold), np.float32) < liking(log.rating))
    found, left = [], EXAMPLES
    for number in range(FOLDS):
        targets = np.flatnonzero(wanted & (fold == number))
        targets = random.permutation(targets)[: 3 * EXAMPLES // 2]
        if left <= 0 or not len(targets):
            continue
        remembered = random.random(len(museum.works)) >= FORGOTTEN
        signals = signals_from(log.only((fold != number) & remembered[log.work]))
        queries = _queries(museum, log, targets, ordered, random)
        for numbered in alike_in_length(queries, signals.catalogue.stops):
            batch = Batch(signals.catalogue, [queries[one] for one in numbered], ordered)
            rough = signals.rough(batch)
            works = shortlist(rough)
            hit = works == log.work[targets[numbered], None]
            kept = hit.any(axis=1)
            found.append(
                (
                    signals.measure(batch, works)[0][kept],
                    (rough[batch.rows, works] > 0)[kept],
                    hit[kept].argmax(axis=1),
                )
            )
        left -= len(targets)
    if not found:
        return np.empty(0), np.empty(0), np.empty(0)
    measured, allowed, chosen = map(np.concatenate, zip(*found, strict=True))
    return measured, allowed, chosen


def _queries(
    museum: Museum, log: Log, targets: np.ndarray, ordered: bool, random: np.random.Generator
) -> list[Query]:
    """What was known of each target's visitor: their stops before it, or else their other views."""
    starts, ends = (np.searchsorted(log.visitor, log.visitor[targets], side) for side in ("left", "right"))
    queries = []
    for start, target, end, chance in zip(starts, targets, ends, random.random(len(targets)), strict=True):
        known = np.arange(start, target if ordered else end)
        known = known[known != target]
        query = Query(log.work[known].tolist(), log.rating[known].tolist())
        if ordered and chance < STANDING and query.works and museum.position_of[query.works[-1]] >= 0:
            query = Query(query.works[:-1], query.given[:-1], at=int(museum.position_of[query.works[-1]]))
        queries.append(query)
    return queries
