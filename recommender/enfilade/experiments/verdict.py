"""The comparisons that a design makes, and what they allow one to say."""

from typing import Literal, NamedTuple

import numpy as np

from enfilade.experiments.design import OUTCOMES, Design
from enfilade.experiments.outcomes import Parties
from enfilade.experiments.sequences import FEWEST, MISMATCH, Estimate, balance, estimates

#: A party that met its arm fewer hours ago may still be in the museum.
VISIT_HOURS = 3


class Verdict(NamedTuple):
    result: Literal["winner", "difference", "undecided", "withheld"]
    text: str
    winner: str | None = None


def contrasts(design: Design) -> dict[tuple[str, str], np.ndarray]:
    """Weights on the arms' means: each arm against the control, then each factor's levels against its first."""
    arms, each = design.arms, np.eye(len(design.arms))
    found = {(arm.name, arms[0].name): each[number] - each[0] for number, arm in enumerate(arms) if number}
    for factor, first in arms[0].levels.items():
        levels = np.array([arm.levels[factor] for arm in arms])
        for level in dict.fromkeys(levels[levels != first].tolist()):
            weights = (levels == level).astype(float) - (levels == first)
            found[f"{factor}={level}", f"{factor}={first}"] = weights / (levels == first).sum()
    return found


def differences(design: Design, parties: Parties, outcome: str) -> dict[tuple[str, str], Estimate]:
    weights, groups = contrasts(design), parties.by_arm(outcome, len(design.arms))
    found = estimates(groups, np.array(list(weights.values())), len(parties) / design.planned)
    return dict(zip(weights, found, strict=True))


def sizes(design: Design, parties: Parties) -> np.ndarray:
    return np.bincount(parties.arm, minlength=len(design.arms))


def judge(design: Design, parties: Parties, now: float | None = None) -> Verdict:
    """Give `now` while the experiment runs: a difference must then hold among the finished visits too."""
    verdict = _mismatch(design, parties) or _verdict(design, parties, stopped=now is None)
    if now is not None and verdict.result in ("winner", "difference"):
        finished = _verdict(design, parties[parties.time < now - VISIT_HOURS * 3600], stopped=False)
        if (finished.result, finished.winner) != (verdict.result, verdict.winner):
            return Verdict(
                "undecided",
                "No verdict yet: the arms differ, but only when visits that may still be under way are counted. "
                f"Look again in {VISIT_HOURS} hours, or stop the experiment to count them as they are.",
            )
    return verdict


def _mismatch(design: Design, parties: Parties) -> Verdict | None:
    measured = parties[~np.isnan(parties.values[design.primary])]
    checks = (
        (parties, "", "Look for an arm whose visitors were lost or erased, then run the test again."),
        (
            measured,
            f" with a {OUTCOMES[design.primary]}",
            "Those who gave one may not be alike in every arm.",
        ),
    )
    for counted, which, advice in checks:
        counts = sizes(design, counted)
        if balance(counts) < MISMATCH:
            listed = ", ".join(
                f"{arm.name} {count:,}" for arm, count in zip(design.arms, counts, strict=True)
            )
            return Verdict(
                "withheld",
                f"No verdict: the arms' parties{which} are too uneven to be chance ({listed}). {advice}",
            )
    return None


def _verdict(design: Design, parties: Parties, *, stopped: bool) -> Verdict:
    outcome, control = OUTCOMES[design.primary], design.arms[0].name
    found = differences(design, parties, design.primary)
    if all(estimate.low is None for estimate in found.values()):
        return Verdict(
            "undecided",
            f"Too few visitors to say: each arm needs {FEWEST} parties to measure its {outcome}, "
            f"and the experiment has {len(parties):,} in all.",
        )
    said = " ".join(
        f"“{one}” is {'better' if estimate.sign > 0 else 'worse'} than “{other}”: {signed(estimate)}."
        for (one, other), estimate in found.items()
        if estimate.sign
    )
    rivals = {arm.name: found[arm.name, control] for arm in design.arms[1:]}
    if ahead := {name: estimate.value or 0 for name, estimate in rivals.items() if estimate.sign > 0}:
        winner = max(ahead, key=ahead.__getitem__)
        caveat = " The arms are tested against the control, not against each other." * (len(rivals) > 1)
        return Verdict("winner", f"“{winner}” wins on {outcome}. {said}{caveat}", winner)
    if all(estimate.sign < 0 for estimate in rivals.values()):
        return Verdict("winner", f"The control, “{control}”, wins on {outcome}. {said}", control)
    if said:
        return Verdict("difference", f"No single arm wins on {outcome}. {said}")
    reach = max(max(-(estimate.low or 0), estimate.high or 0) for estimate in found.values())
    bound = f" Any that there is should be under {reach:.3g}." * all(
        e.low is not None for e in found.values()
    )
    advice = " Keep it running." * (not stopped and len(parties) < design.planned)
    return Verdict(
        "undecided",
        f"No difference in {outcome} has been shown, with {len(parties):,} parties "
        f"of the {design.planned:,} planned.{bound}{advice}",
    )


def signed(estimate: Estimate) -> str:
    """
    >>> signed(Estimate(1.234, -0.5, 2.968))
    '+1.23 (-0.50 to +2.97)'
    """
    return worded(estimate, "+")


def worded(estimate: Estimate, sign: str = "") -> str:
    if estimate.value is None:
        return "-"
    places = 2 if estimate.high is None or estimate.high - estimate.value >= 0.05 else 3
    value, low, high = (f"{part or 0:{sign}.{places}f}" for part in estimate)
    return value if estimate.low is None else f"{value} ({low} to {high})"
