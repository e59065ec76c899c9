"""An experiment's figures. The struct is the JSON; `display` turns it into tables and a page."""

import numpy as np
from msgspec import Struct

from enfilade.experiments.design import OUTCOMES, Design
from enfilade.experiments.outcomes import Parties
from enfilade.experiments.sequences import MISMATCH, Estimate, balance, estimates
from enfilade.experiments.verdict import differences, judge, sizes

#: Points on the plot of the differences over time.
LOOKS = 40


class Figure(Struct):
    """A mean, or a difference from `against`, with its interval once there are enough parties."""

    outcome: str
    arm: str
    against: str | None
    parties: int
    value: float | None
    low: float | None
    high: float | None

    @property
    def estimate(self) -> Estimate:
        return Estimate(self.value, self.low, self.high)


class Change(Struct):
    """One group in the two periods. `value` is its change less the control's."""

    outcome: str
    arm: str
    parties_before: int
    before: float | None
    after: float | None
    value: float | None = None
    low: float | None = None
    high: float | None = None


class Group(Struct):
    arm: str
    lists: str
    tours: str
    parties: int
    visitors: int
    shown: float | None  # works per visitor
    opened: float | None


class Report(Struct):
    name: str
    status: str
    primary: str
    planned: int
    baseline_days: float
    result: str
    winner: str | None
    verdict: str
    balance: float  # the chance of arms at least this uneven
    balanced: bool
    arms: list[Group]
    means: list[Figure]
    differences: list[Figure]
    before_and_after: list[Change]
    history: list[Figure]  # the primary outcome's differences, as the parties came


def report(design: Design, parties: Parties, before: Parties, now: float | None) -> Report:
    """`now` is None for an experiment that has stopped."""
    verdict, chance = judge(design, parties, now), balance(sizes(design, parties))
    arrived = np.argsort(parties.time, kind="stable")
    looks = np.unique(np.linspace(0, len(parties), LOOKS + 1).astype(int))[1:]
    return Report(
        design.name,
        "stopped" if now is None else "running",
        design.primary,
        design.planned,
        design.baseline,
        verdict.result,
        verdict.winner,
        verdict.text,
        chance,
        chance >= MISMATCH,
        [_group(design, parties[parties.arm == number], number) for number in range(len(design.arms))],
        [figure for outcome in OUTCOMES for figure in _means(design, parties, outcome)],
        [figure for outcome in OUTCOMES for figure in _differences(design, parties, outcome)],
        [
            change
            for outcome in OUTCOMES
            if len(before) and outcome in before.values
            for change in _changes(design, before, parties, outcome)
        ],
        [
            figure
            for look in looks
            for figure in _differences(design, parties[arrived[:look]], design.primary)
        ],
    )


def _count(values: np.ndarray) -> int:
    return int((~np.isnan(values)).sum())


def _mean(values: np.ndarray) -> float | None:
    return float(np.nanmean(values)) if _count(values) else None


def _group(design: Design, parties: Parties, number: int) -> Group:
    arm, shown, opened = design.arms[number], _mean(parties.values["shown"]), _mean(parties.values["opened"])
    return Group(arm.name, arm.lists, arm.tours, len(parties), int(parties.members.sum()), shown, opened)


def _means(design: Design, parties: Parties, outcome: str) -> list[Figure]:
    groups = parties.by_arm(outcome, len(design.arms))
    found = estimates(groups, np.eye(len(groups)), len(parties) / design.planned)
    return [
        Figure(outcome, arm.name, None, _count(group), *estimate)
        for arm, group, estimate in zip(design.arms, groups, found, strict=True)
    ]


def _differences(design: Design, parties: Parties, outcome: str) -> list[Figure]:
    count, found = _count(parties.values[outcome]), differences(design, parties, outcome)
    return [Figure(outcome, *pair, count, *estimate) for pair, estimate in found.items()]


def _changes(design: Design, before: Parties, after: Parties, outcome: str) -> list[Change]:
    count = len(design.arms)
    then, now = before.by_arm(outcome, count), after.by_arm(outcome, count)
    against_control = np.eye(count)[1:] - np.eye(count)[0]
    found = estimates(then + now, np.hstack([-against_control, against_control]), len(after) / design.planned)
    return [
        Change(outcome, arm.name, _count(old), _mean(old), _mean(new), *estimate)
        for arm, old, new, estimate in zip(design.arms, then, now, [Estimate(None), *found], strict=True)
    ]
