"""A comparison in words, tables and plots: the counterparts of the paper's tables 2 and 3 and figures 3, 5, 6."""

from collections.abc import Mapping, Sequence

import numpy as np

from enfilade.evaluation.cases import Cases
from enfilade.evaluation.exams import HIDDEN_AT_ONCE
from enfilade.evaluation.measures import SCREEN
from enfilade.evaluation.plans import Stage
from enfilade.evaluation.search import Search
from enfilade.evaluation.study import Row
from enfilade.methods import METHODS
from enfilade.pages import Section, bars, lines, plot
from enfilade.query import Mode

#: A corrected p-value under this is a real difference.
ALPHA = 0.05

_TITLES = {"general": "Anywhere in the museum", "exhibit": "At one exhibit", "next": "What to see next"}
_RANKS = range(1, SCREEN + 1)


def verdict(rows: Sequence[Row], contenders: Sequence[str]) -> str:
    """Which method to use, and whether it beats popularity. The rows are one mode's, the best first."""
    best = next(row for row in rows if row["method"] in contenders)
    usual = next(row for row in rows if row["method"] == "popularity")
    name, mode = best["method"], best["mode"]
    purpose = {
        "general": "To suggest what a visitor will like",
        "exhibit": "At an exhibit",
        "next": "To suggest the next stop",
    }[mode]
    if best is usual:
        rivals = "no method that was tried beats it" if len(rows) > 1 else "it was the only method tried"
        return f"{purpose}, use popularity: {rivals} on these visits (MRR {best['mrr']:.3f})."
    figures = f"MRR {best['mrr']:.3f} against {usual['mrr']:.3f}"
    if best["mrr"] <= usual["mrr"]:
        return (
            f"{purpose}, use popularity: {name}, the best of those asked for, does not beat it ({figures})."
        )
    if usual["p_value"] >= ALPHA:
        return (
            f"{purpose}, popularity will do for now: {name} is ahead ({figures}), but by no more than chance "
            "could explain. More visits may settle it."
        )
    top, place = (1, "first") if mode == "exhibit" else (SCREEN, "in its first five")
    return (
        f"{purpose}, use {name}, which really beats popularity: it has the visitor's own choice {place} "
        f"{best[f'recall_at_{top}']:.0%} of the time against {usual[f'recall_at_{top}']:.0%} ({figures})."
    )


def protocol(
    task: str,
    cases: Mapping[Mode, Cases],
    plans: Mapping[Mode, Sequence[Stage]],
    search: Search | None,
    seed: int,
) -> list[str]:
    """How the figures were made."""
    notes = [
        {
            "paper": "Each view rated 3 or more is hidden, with any companion's view of the same work, and predicted "
            "from the visitor's others. A tenth of the parties is set aside for tuning. The graphs and popularity "
            f"lose nothing else; other learners are refitted without {HIDDEN_AT_ONCE:.0%} of the views at a time.",
            "likes": "Each like is predicted from the visitor's other likes, in five folds by party.",
            "next": "Each first viewing is predicted from those before it, in five folds by party.",
        }[task]
    ]
    for mode, stages in plans.items():
        asked = sum(len(stage.test.cases) for stage in stages)
        whole = len(cases[mode]) if task != "paper" else int((cases[mode].parties % 10 > 0).sum())
        source = " from the first fold" if task != "paper" and len(stages) == 1 else ""
        sampled = f", a sample of the {whole:,}{source} (seed {seed})" if asked < whole else ""
        notes.append(f"Mode '{mode}': {asked:,} queries{sampled}.")
    if search is None:
        return [*notes, "No method is tuned."]
    how = "by gradient" if search.kind == "gradient" else f"from a grid of step {search.step:g}"
    return [*notes, f"Settings are chosen on other parties than those tested, the graphs' {how}."]


def sections(cases: Cases, results: Sequence[Row]) -> list[Section]:
    found = []
    for mode in dict.fromkeys(row["mode"] for row in results):
        rows = [row for row in results if row["mode"] == mode]
        found += [_accuracy(rows), _lists(rows)]
        if tuned := [row for row in rows if "untuned_mrr" in row and any(row["settings"])]:
            found.append(_tuning(tuned))
    return [*found, _data(cases)]


def _name(row: Row) -> str:
    label = METHODS[row["method"]]
    return f"{row['method']} ({label})" if label else row["method"]


def _recalls(row: Row) -> dict[int, float]:
    return {top: row[f"recall_at_{top}"] for top in _RANKS}


def _accuracy(rows: Sequence[Row]) -> Section:
    table = [
        {
            "Method": _name(row),
            "MRR": row["mrr"],
            "95% interval": f"{row['mrr_low']:.3f} to {row['mrr_high']:.3f}",
        }
        | {f"Recall at {top}": recall for top, recall in _recalls(row).items()}
        | {"Failed tests": row["rft"], "Against the best": _against(row["p_value"])}
        for row in rows
    ]
    bounds = [(row["mrr_low"], row["mrr_high"]) for row in rows]
    return Section(
        _TITLES[rows[0]["mode"]],
        f"{rows[0]['queries']:,} queries from {rows[0]['parties']:,} parties. MRR is the mean of 1 / the rank of "
        "the hidden view, and recall how often it is that high or higher. A test fails when the method gives it no "
        "score. Each p-value is from a paired test by party, corrected for the number of methods.",
        table,
        [
            bars(
                [row["method"] for row in rows], [row["mrr"] for row in rows], bounds, width=4.2, xlabel="MRR"
            ),
            lines(
                {row["method"]: _recalls(row) for row in rows},
                width=5.6,
                height=4.6,
                xlabel="Rank",
                ylabel="Recall",
            ),
        ],
    )


def _against(chance: float | None) -> str:
    if chance is None:
        return "best"
    return f"{'worse' if chance < ALPHA else 'within chance'}, p {'< 0.001' if chance < 0.001 else f'= {chance:.3f}'}"


def _lists(rows: Sequence[Row]) -> Section:
    names = {
        "ndcg_at_10": "nDCG at 10",
        "precision_at_5": "Precision at 5",
        "f_at_5": "F at 5",
        "auc": "Area under ROC",
        "coverage": "Coverage",
        "popularity_bias": "Popularity bias",
        "metres": "Metres",
    }
    return Section(
        f"{_TITLES[rows[0]['mode']]}: other measures",
        "Coverage is the share of the catalogue that reaches some top ten. Popularity bias is where those works "
        "stand by number of visitors, from 0 to 1; 0.5 is none. Metres are the walk to the first suggestion.",
        [
            {"Method": _name(row)} | {names[key]: row[key] for key in names if row[key] is not None}
            for row in rows
        ],
    )


def _tuning(rows: Sequence[Row]) -> Section:
    table = [
        {
            "Method": _name(row),
            "Untuned MRR": row["untuned_mrr"],
            "Tuned MRR": row["mrr"],
            "Change": f"{row['mrr'] / row['untuned_mrr'] - 1:+.1%}",
            "Settings": [f"{name} {value:g}" for name, value in next(filter(None, row["settings"])).items()],
        }
        for row in rows
    ]
    plots = [
        lines(
            {"tuned": _recalls(row), "untuned": dict(zip(_RANKS, row["untuned_recalls"], strict=True))},
            width=3.3 if len(rows) == 3 else 4.6,
            height=2.4,
            title=row["method"],
            xlabel="Rank",
            ylabel="Recall",
        )
        for row in rows
    ]
    text = "Untuned, each type of edge weighs 1 and beta is 0.5."
    text += " The settings shown are one fold's." * (len(rows[0]["settings"]) > 1)
    return Section(f"{_TITLES[rows[0]['mode']]}: what tuning does for the graphs", text, table, plots)


def _data(cases: Cases) -> Section:
    museum, visits = cases.museum, cases.visits
    lengths = np.unique(visits.visitor, return_counts=True)[1]
    offered = np.unique(museum.exhibit_of[museum.exhibit_of >= 0], return_counts=True)[1]
    rated = visits.rating[np.isfinite(visits.rating)].round()
    counts = [
        (offered, "Presentations at an exhibit", "Exhibits"),
        (lengths, "Presentations viewed in a visit", "Visits"),
        (rated, "Rating", "Views"),
    ]
    return Section(
        "The data",
        f"{len(museum.works):,} presentations, and {len(visits):,} views by {len(lengths):,} visitors that this task "
        f"can use, {len(rated):,} of them rated.",
        plots=[_histogram(values, across, up) for values, across, up in counts if len(values)],
    )


def _histogram(values: np.ndarray, across: str, up: str) -> str:
    highest = max(int(values.max()), 5)
    edges = np.arange(0.5, highest + 1 + highest // 40, 1 + highest // 40)
    return plot(
        lambda axes: axes.hist(values, edges.tolist(), rwidth=0.85), 3.3, 2.4, xlabel=across, ylabel=up
    )
