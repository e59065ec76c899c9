"""Every visitor here is simulated. That tests the statistics, and says nothing about any real museum."""

import hashlib
from itertools import combinations

import numpy as np
import pytest
from scipy import stats

from enfilade.experiments.design import OUTCOMES, Arm, Design
from enfilade.experiments.display import page
from enfilade.experiments.outcomes import Parties
from enfilade.experiments.report import report
from enfilade.experiments.sequences import balance, boundary, estimates
from enfilade.experiments.sizing import size
from enfilade.experiments.verdict import differences, judge
from enfilade_cypher.errors import EnfiladeError

DRAWS = {
    "works": lambda random, count: random.negative_binomial(1.5, 0.12, count).astype(float),
    "minutes": lambda random, count: random.lognormal(3, 1, count),
    "closing": lambda random, count: np.where(
        random.random(count) < 0.4, random.choice(5, count, p=[0.02, 0.03, 0.1, 0.25, 0.6]) + 1.0, np.nan
    ),
}


def design(arms=2, primary="works", planned=1000, salt="salt"):
    arms = [Arm("abcd"[number], "ease") for number in range(arms)] if isinstance(arms, int) else arms
    return Design("test", arms, primary, planned, salt, 0.0)


def parties(arm, values):
    columns = dict.fromkeys([*OUTCOMES, "shown", "opened"], np.asarray(values, float))
    return Parties(np.asarray(arm), np.arange(len(arm), dtype=float), np.ones(len(arm)), columns)


def simulated(random, count, effects=(0, 0), outcome="works"):
    arm = random.integers(len(effects), size=count)
    return parties(arm, DRAWS[outcome](random, count) + np.array(effects)[arm])


@pytest.mark.parametrize(("outcome", "arms"), [("works", 2), ("minutes", 2), ("closing", 2), ("works", 4)])
def test_equal_arms_looked_at_daily_raise_at_most_five_percent_false_alarms(outcome, arms):
    random, plan, alarms = np.random.default_rng(0), design(arms, outcome), 0
    for _ in range(300):  # 60 days of 50 parties, which is three times the plan
        everyone = simulated(random, 3000, [0] * arms, outcome)
        days = (
            Parties(everyone.arm[:n], [], [], {outcome: everyone.values[outcome][:n]})
            for n in range(50, 3001, 50)
        )
        alarms += any(gap.sign for day in days for gap in differences(plan, day, outcome).values())
    print(f"{outcome}, {arms} arms: {alarms / 300:.1%} false alarms")
    assert alarms / 300 <= 0.05


def test_a_fixed_interval_looked_at_daily_would_not_do():
    one, other = DRAWS["works"](np.random.default_rng(0), (2, 300, 1500))
    looks = [stats.ttest_ind(one[:, :n], other[:, :n], axis=1).pvalue < 0.05 for n in range(25, 1501, 25)]
    print(f"t-test: {np.any(looks, axis=0).mean():.1%} false alarms")
    assert np.any(looks, axis=0).mean() > 0.2


@pytest.mark.parametrize(
    ("outcome", "effects"), [("works", (0, 2)), ("closing", (0, 0.3)), ("works", (0, 0, 0, 3))]
)
def test_a_planted_effect_is_found_at_the_predicted_size_and_seldom_at_a_quarter_of_it(outcome, effects):
    random = np.random.default_rng(1)
    past = simulated(random, 20_000, outcome=outcome)
    needed = size(past, outcome, effects[-1], [len(effects)], 0.8, None).parties
    plan = design(len(effects), outcome, needed)

    def power(count):
        winners = [judge(plan, simulated(random, count, effects, outcome)).winner for _ in range(1000)]
        return winners.count(plan.arms[-1].name) / 1000

    print(f"{outcome} {effects}: {needed} parties, found in {(found := power(needed)):.1%}")
    assert 0.76 <= found <= 0.86
    assert power(needed // 4) < 0.25


def test_the_boundary_is_where_the_mixture_of_likelihood_ratios_reaches_one_over_alpha():
    grown = 0.5 * (-2 * np.log(0.05) + np.log1p(-2 * np.log(0.05)))
    errors, drift = boundary(0.5, 0.05), np.linspace(-30, 30, 60_001)
    mixed = np.exp(drift * errors - drift**2 / 2) * stats.norm.pdf(drift, scale=grown**0.5)
    assert mixed.sum() * 0.001 == pytest.approx(20)


def test_an_interval_is_welchs_at_the_boundarys_level():
    random = np.random.default_rng(2)
    one, other = random.normal(0, 1, 30), random.normal(1, 3, 45)
    level = 1 - 2 * stats.norm.sf(boundary(0.3, 0.05))
    expected = stats.ttest_ind(other, one, equal_var=False).confidence_interval(level)
    (found,) = estimates([one, np.append(other, np.nan)], np.array([[-1, 1]]), 0.3)
    assert found == pytest.approx((other.mean() - one.mean(), *expected))


def test_assignment_is_the_salted_digest_and_is_even_and_independent_between_experiments():
    assert design(3).assign("x") == int(hashlib.sha256(b"salt:x").hexdigest(), 16) % 3
    arms = [
        np.array([plan.assign(f"party {n}") for n in range(2000)])
        for plan in (design(salt=s) for s in "012345")
    ]
    assert min(balance(np.bincount(2 * one + other)) for one, other in combinations(arms, 2)) > 0.001


def test_uneven_arms_get_no_verdict_however_large_the_effect():
    arm = np.repeat([0, 1], [500, 380])
    assert balance(np.bincount(arm)) == pytest.approx(stats.chisquare([500, 380]).pvalue)
    verdict = judge(design(), parties(arm, arm * 100 + np.arange(880) % 7))
    assert (verdict.result, verdict.winner) == ("withheld", None)
    assert "a 500, b 380" in verdict.text


def test_an_arm_cannot_win_by_silencing_its_unhappy_visitors():
    arm, answers = np.arange(1000) % 2, np.arange(1000) % 5 + 1.0
    answers[(arm == 1) & (answers < 4)] = np.nan
    assert judge(design(primary="closing"), parties(arm, answers)).result == "withheld"


def test_a_lead_that_rests_on_unfinished_visits_waits_for_them():
    everyone = simulated(np.random.default_rng(3), 400, (0, 10))
    assert "still be under way" in judge(design(), everyone, now=500).text
    assert judge(design(), everyone, now=500 + 3 * 3600).winner == "b"


def test_the_control_wins_only_when_every_other_arm_is_worse():
    random = np.random.default_rng(4)
    assert judge(design(3), simulated(random, 900, (0, -8, -8))).winner == "a"
    assert judge(design(3), simulated(random, 900, (0, -8, 0)))[::2] == ("difference", None)


def test_a_few_or_identical_visitors_decide_nothing():
    assert "Too few" in judge(design(), parties([0, 1] * 19, [0, 50] * 19)).text
    assert judge(design(), parties([0, 1] * 50 + [0], [0.1] * 101)).result == "undecided"


def test_each_factor_gets_its_own_effect():
    arms = [Arm(x + y, "ease", levels={"x": x, "y": y}) for x in "01" for y in "01"]
    found = differences(design(arms), simulated(np.random.default_rng(5), 8000, (0, 0, 3, 3)), "works")
    assert len(found) == 5
    assert found["x=1", "x=0"].low < 3 < found["x=1", "x=0"].high < 4.5
    assert (found["x=1", "x=0"].sign, found["y=1", "y=0"].sign) == (1, 0)


def test_before_and_after_takes_away_what_changed_for_everyone():
    arm, noise = np.arange(400) % 2, np.arange(400) // 2 % 2
    found = report(design(), parties(arm, 15 + 3 * arm + noise), parties(arm, 10 + arm + noise), None)
    control, treated = found.before_and_after[:2]
    assert (control.before, control.after, treated.before, treated.after) == (10.5, 15.5, 11.5, 18.5)
    assert 1.7 < treated.low < treated.value == 2 < treated.high < 2.3
    assert "<svg" in page(found)


@pytest.mark.parametrize(
    ("effect", "power", "spread"), [(0, 0.8, 1), (np.nan, 0.8, 1), (1, 1, 1), (1, 0.8, None)]
)
def test_a_size_that_cannot_be_worked_out_is_refused(effect, power, spread):
    with pytest.raises(EnfiladeError):
        size(None, "closing", effect, [2], power, spread)
