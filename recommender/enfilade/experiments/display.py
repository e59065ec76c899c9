"""A report as tables, for the terminal and for the page, and the page's plots."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
from msgspec.structs import asdict

from enfilade import pages
from enfilade.experiments.design import OUTCOMES
from enfilade.experiments.sequences import ALPHA, MISMATCH, Estimate
from enfilade.experiments.verdict import signed, worded
from enfilade.pages import Section

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from enfilade.experiments.report import Figure, Report


def sections(report: Report) -> list[Section]:
    primary, control = OUTCOMES[report.primary], report.arms[0].arm
    means = {(figure.outcome, figure.arm): figure for figure in report.means}
    gaps = {(figure.outcome, figure.arm): figure for figure in report.differences}
    outcomes = [
        {
            "outcome": OUTCOMES[outcome] if arm == control else "",
            "arm": arm,
            "parties": means[outcome, arm].parties,
            "mean": worded(means[outcome, arm].estimate),
            "against the control": "" if arm == control else signed(gaps[outcome, arm].estimate),
        }
        for outcome in dict.fromkeys([report.primary, *OUTCOMES])
        for arm in (group.arm for group in report.arms)
    ]
    factors = [
        {
            "outcome": OUTCOMES[one.outcome],
            "level": one.arm,
            "against": one.against,
            "effect": signed(one.estimate),
        }
        for one in report.differences
        if (one.outcome, one.arm) not in means
    ]
    found = [
        Section(
            "Outcomes",
            f"Figures are per visitor, with each party counted once. The {1 - ALPHA:.0%} intervals hold however "
            f"often you look, and allow for the number of comparisons. Only {primary} decides the test.",
            outcomes,
        ),
        Section(
            "Factors", "Each level against its factor's first, averaged over the other factors.", factors
        ),
        _before_and_after(report),
        Section(
            "Arms",
            f"The arms' sizes {'pass' if report.balanced else 'FAIL'} the check: p = {report.balance:.2g}, and "
            f"under {MISMATCH} fails. Shown and opened are works per visitor; neither counts as a view.",
            [asdict(group) for group in report.arms],
        ),
    ]
    return [section for section in found if factors or section.title != "Factors"]


def _before_and_after(report: Report) -> Section:
    before = (
        f"in the {report.baseline_days:g} days of the baseline, when nobody got personalisation"
        if report.baseline_days
        else "in the four weeks before the experiment, with the guide as it was"
    )
    rows = [
        {
            "outcome": OUTCOMES[change.outcome],
            "arm": change.arm,
            "parties before": change.parties_before,
            "before": worded(Estimate(change.before)),
            "after": worded(Estimate(change.after)),
            "change, less the control's": signed(Estimate(change.value, change.low, change.high)),
        }
        for change in report.before_and_after
    ]
    text = (
        f"Before is those who came {before}, in the groups that they would have been assigned to."
        if rows
        else f"Nobody came to the live guide {before}, so there is nothing to compare."
    )
    return Section("Before and after", text, rows)


def page(report: Report) -> str:
    """The report as one HTML file."""
    parts = sections(report)
    if drawn := [figure for figure in report.history if figure.low is not None]:
        outcome = OUTCOMES[report.primary]
        plot = pages.plot(
            lambda axes: _draw(axes, drawn),
            9,
            3.6,
            xlabel="parties measured",
            ylabel=f"difference in {outcome}",
        )
        text = (
            "Each band is the interval of a difference. One that leaves the line at zero has shown an effect."
        )
        parts.insert(0, Section("As the visitors came", text, plots=[plot]))
    return pages.page(f"Experiment: {report.name} ({report.status})", report.verdict, parts)


def _draw(axes: Axes, figures: list[Figure]) -> None:
    axes.axhline(0, color="#222222", linewidth=1)
    for arm, against in dict.fromkeys((figure.arm, figure.against) for figure in figures):
        parties, value, low, high = np.array([(f.parties, *f.estimate) for f in figures if f.arm == arm]).T
        label = f"“{arm}”\nless “{against}”"
        (line,) = axes.plot(parties, value, marker="o", markersize=2, label=label)
        axes.fill_between(parties, low, high, color=line.get_color(), alpha=0.13, linewidth=0)
