"""Examples to learn from: parties' own choices, measured with habits learned from the other parties alone."""

from collections.abc import Callable

import numpy as np

from enfilade.methods.learned_walk.batch import Batch, alike_in_length, opinions
from enfilade.methods.learned_walk.blend import Examples
from enfilade.methods.learned_walk.habits import Log
from enfilade.methods.learned_walk.signals import Signals
from enfilade.museum import Museum
from enfilade.query import Query

#: Folds are taken in turn until they have given this many choices.
FOLDS, CHOICES = 8, 10_000
#: The share of examples in which only the position of the last stop is known.
STANDING = 0.02


def examples(
    museum: Museum, log: Log, ordered: bool, signals_from: Callable[[Log], Signals]
) -> Examples | None:
    random = np.random.default_rng(0)
    numbers: dict[str, int] = {}
    party = np.array([numbers.setdefault(name, len(numbers)) for name in museum.parties], np.int32)
    present = np.bincount(party[log.visitor], minlength=len(numbers)) > 0
    fold = (np.cumsum(present) % FOLDS).astype(np.int8)[party][log.visitor]
    wanted = log.current & (ordered or random.random(len(fold), np.float32) < opinions(log.rating)[0])
    found, left = [], CHOICES
    for number in range(FOLDS):
        targets = random.permutation(np.flatnonzero(wanted & (fold == number)))[:CHOICES]
        if left <= 0 or not len(targets):
            continue
        left -= len(targets)
        signals = signals_from(log.only(fold != number))
        queries = _queries(log, targets, ordered)
        for query in queries:
            if (
                ordered
                and random.random() < STANDING
                and query.works
                and museum.position_of[query.works[-1]] >= 0
            ):
                query.at = int(museum.position_of[query.works.pop()])
                query.given.pop()
        for chosen in alike_in_length(queries, signals.catalogue.stops):
            found += _measured(signals, [queries[one] for one in chosen], log.work[targets[chosen]])
    return Examples(*map(np.concatenate, zip(*found, strict=True))) if found else None


def _queries(log: Log, targets: np.ndarray, ordered: bool) -> list[Query]:
    """What was known of each target's visitor: their stops before it, or else their other views."""
    starts, ends = (np.searchsorted(log.visitor, log.visitor[targets], side) for side in ("left", "right"))
    return [
        Query(
            *(
                column[start:target].tolist() + column[target + 1 : end].tolist()
                for column in (log.work, log.rating)
            )
        )
        for start, target, end in zip(starts, targets, targets if ordered else ends, strict=True)
    ]


def _measured(signals: Signals, queries: list[Query], choices: np.ndarray) -> list[Examples]:
    """The blend only ever orders a shortlist, so it learns from the choices that made theirs."""
    rough = signals.rough(Batch(signals.catalogue, queries, signals.ordered))
    works = signals.shortlist(rough)
    kept, chosen = (works == choices[:, None]).nonzero()
    if not len(kept):
        return []
    batch = Batch(signals.catalogue, [queries[number] for number in kept], signals.ordered)
    barred = np.where(rough[kept[:, None], works[kept]] > 0, np.float32(0), -np.inf)
    return [Examples(signals.measure(batch, works[kept])[0], barred, chosen)]
