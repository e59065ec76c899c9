"""From scores to a list: exclusion, ties and the top few, once for every method."""

from math import inf

import numpy as np

from enfilade.museum import Museum
from enfilade.query import Query

#: Scores this close, relative to their size, differ only by rounding and are a tie.
SAME = {4: 4e-6, 8: 1e-12}


def barred(museum: Museum, query: Query) -> np.ndarray | list[int]:
    """The works that this query's answer must not hold."""
    withheld = museum.availability().withheld
    if query.mode == "exhibit":
        return np.concatenate(
            [np.flatnonzero(museum.exhibit_of != query.exhibit), withheld, np.array(query.works, int)]
        )
    return np.concatenate([withheld, np.array(query.works, int)]) if len(withheld) else query.works


def best(scores: np.ndarray, excluded: np.ndarray | list[int], top: int) -> tuple[list[int], list[float]]:
    """The indices and scores of the `top` highest, ties in order of index. Overwrites the excluded scores.

    >>> best(np.array([0.2, 0.9, 0.2, -np.inf]), [1], 3)
    ([0, 2, 3], [0.2, 0.2, -inf])
    """
    scores.put(excluded, -inf)
    if top == 0 or not len(scores):
        return [], []
    same = SAME[scores.itemsize]
    parted, place = scores.copy(), max(len(scores) - top, 0)
    parted.partition(place)
    cut = parted.item(place)
    margin = abs(cut) * same if cut > -inf else 0.0
    chosen = (scores >= cut - margin).nonzero()[0]
    if len(chosen) > top or cut == -inf:
        chosen = np.setdiff1d(chosen, excluded, assume_unique=True) if cut == -inf else chosen
        above = scores[chosen] > cut + margin
        chosen = np.concatenate([chosen[above], chosen[~above]])[:top]
    chosen = chosen[scores[chosen].argsort()[::-1]]
    indices, ordered = chosen.tolist(), scores[chosen].tolist()
    higher, tied = inf, False
    for number, value in enumerate(ordered):
        if higher == value or higher - value <= abs(value) * same < inf:
            ordered[number], tied = higher, True
        else:
            higher = value
    if tied:
        indices = [index for _, index in sorted(zip([-value for value in ordered], indices, strict=True))]
    return indices, ordered
