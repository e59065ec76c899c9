"""How many visitors a test needs, from how much the museum's own parties differ."""

import math
from collections.abc import Sequence

import numpy as np
from msgspec import Struct

from enfilade.experiments.arms import check_count
from enfilade.experiments.design import OUTCOMES
from enfilade.experiments.outcomes import Parties
from enfilade.experiments.sequences import FEWEST, needed
from enfilade_cypher.errors import EnfiladeError


class Size(Struct):
    outcome: str
    effect: float
    spread: float  # the standard deviation between parties
    measured: float  # the share of parties that give this outcome
    power: float
    arms: int
    parties: int  # in all the arms together
    visitors: int


def size(
    past: Parties | None,
    outcome: str,
    effect: float,
    levels: Sequence[int],
    power: float,
    spread: float | None,
) -> Size:
    """`levels` holds the number of arms, or the number of levels of each factor."""
    check_count(arms := math.prod(levels))
    if not (
        1e-6 <= effect <= 1e6
        and 0.5 <= power < 1
        and min(levels) > 0
        and (spread is None or 0 < spread <= 1e6)
    ):
        raise EnfiladeError(
            "The effect and the spread must be positive numbers, and the power from 0.5 to under 1."
        )
    values = past.values[outcome] if past else np.empty(0)
    known = values[~np.isnan(values)]
    if spread is None:
        if len(known) < FEWEST or not np.ptp(known):
            raise EnfiladeError(
                f"Past visits do not say how much the {OUTCOMES[outcome]} varies between parties. "
                "Give its standard deviation with --spread."
            )
        spread = float(known.std(ddof=1))
    measured = len(known) / len(values) if len(known) >= FEWEST else 1.0
    varied = [count for count in levels if count > 1]
    comparisons = arms - 1 + (sum(varied) - len(varied) if len(varied) > 1 else 0)
    parties = arms * math.ceil(needed(effect, spread, comparisons, power) / measured)
    visitors = math.ceil(parties * (past.members.mean() if past else 1))
    return Size(outcome, effect, spread, measured, power, arms, parties, visitors)
