"""What each party did. Companions are not independent, so a party is one observation: the mean of its members."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from enfilade.experiments.design import Design
from enfilade.methods.shared import quotient
from enfilade.museum import Museum

#: Seconds between two views past which the visitor was away.
BREAK = 1800


@dataclass(frozen=True)
class Parties:
    """Columns, with one entry for each party."""

    arm: np.ndarray
    time: np.ndarray  # when it first met its arm
    members: np.ndarray
    values: dict[str, np.ndarray]  # by outcome; NaN where the party has none

    def __len__(self) -> int:
        return len(self.arm)

    def __getitem__(self, keep: np.ndarray) -> "Parties":
        values = {name: column[keep] for name, column in self.values.items()}
        return Parties(self.arm[keep], self.time[keep], self.members[keep], values)

    def by_arm(self, outcome: str, arms: int) -> list[np.ndarray]:
        return [self.values[outcome][self.arm == arm] for arm in range(arms)]


def exposed(museum: Museum, design: Design, found: Mapping[str, Any], until: float) -> Parties:
    """The parties of an experiment, from the columns of `experiments/exposures`."""
    numbers = {arm.name: number for number, arm in enumerate(design.arms)}
    counts = {name: np.array(found[name], float) for name in ("shown", "opened", "closing", "followed")}
    counts["followed"] = quotient(counts["followed"], counts["shown"], np.nan)
    arms = np.array([numbers.get(name, -1) for name in found["arms"]], int)
    values = counts | _viewing(museum, found["ids"], design.begins, until)
    return _parties(museum, found["ids"], arms, np.array(found["times"], float), values)


def earlier(museum: Museum, design: Design, ids: Sequence[str]) -> Parties:
    """Visitors from before the arms began, in the groups that the same assignment puts them in."""
    parties = dict(zip(museum.visitors, museum.parties, strict=True))
    arms = np.array([design.assign(parties.get(id, id)) for id in ids], int)
    return _parties(museum, ids, arms, np.zeros(len(ids)), _viewing(museum, ids, -math.inf, design.begins))


def everyone(museum: Museum) -> Parties:
    """All the visitors that the museum knows, as one group."""
    ids, zeros = museum.visitors, np.zeros(len(museum.visitors), int)
    values = _viewing(museum, ids, -math.inf, math.inf)
    if np.isnan(museum.views.time).all() and np.isnan(museum.views.seconds).all():
        del values["minutes"]
    return _parties(museum, ids, zeros, zeros, values)


def _numbers(museum: Museum, ids: Sequence[str]) -> np.ndarray:
    """Each visitor's index, -1 for one who has just been erased."""
    index = {id: number for number, id in enumerate(museum.visitors)}
    return np.array([index.get(id, -1) for id in ids], int)


def _viewing(museum: Museum, ids: Sequence[str], since: float, until: float) -> dict[str, np.ndarray]:
    """Per visitor: different works viewed, the mean of their last ratings, and the minutes spent."""
    numbers, count = _numbers(museum, ids), len(museum.visitors) + 1
    time = museum.views.time
    views = museum.views[np.isin(museum.views.visitor, numbers) & ~((time < since) | (time >= until))]
    seen = replace(museum, views=views).ratings
    rated = replace(museum, views=views[~np.isnan(views.rating)]).ratings
    gaps = np.diff(views.time, prepend=np.nan)
    gaps = np.where((np.diff(views.visitor, prepend=-1) == 0) & (gaps <= BREAK), gaps, 0)
    lengths = np.nan_to_num(views.seconds).clip(0, BREAK)
    seconds = np.maximum(*(np.bincount(views.visitor, spans, count) for spans in (gaps, lengths)))
    return {
        "works": np.append(np.diff(seen.indptr), 0.0)[numbers],
        "rating": np.append(quotient(rated.sum(axis=1), np.diff(rated.indptr), np.nan), np.nan)[numbers],
        "minutes": seconds[numbers] / 60,
    }


def _parties(
    museum: Museum, ids: Sequence[str], arms: np.ndarray, times: np.ndarray, values: dict[str, np.ndarray]
) -> Parties:
    numbers = _numbers(museum, ids)
    kept = np.flatnonzero((numbers >= 0) & (arms >= 0))
    kept = kept[np.argsort(times[kept], kind="stable")]
    codes: dict[str, int] = {}
    party = np.array([codes.setdefault(museum.parties[n], len(codes)) for n in numbers[kept].tolist()], int)
    first = kept[np.unique(party, return_index=True)[1]]
    means = {
        name: quotient(
            np.bincount(party, np.nan_to_num(column[kept])),
            np.bincount(party, ~np.isnan(column[kept])),
            np.nan,
        )
        for name, column in values.items()
    }
    return Parties(arms[first], times[first], np.bincount(party), means)
