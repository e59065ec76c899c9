"""`evaluate` for the ranking methods: every method is tuned and judged on the same cases."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import product

import numpy as np

from enfilade.cluster import spread
from enfilade.evaluation import report
from enfilade.evaluation.cases import Cases, like_cases, next_cases, paper_cases
from enfilade.evaluation.exams import Settings
from enfilade.evaluation.measures import SCREEN, accuracy, beyond_accuracy, holm, intervals, paired_tests
from enfilade.evaluation.plans import Stage, five_folds, leave_one_out, require
from enfilade.evaluation.ranks import TOP, Ranks
from enfilade.evaluation.search import Search
from enfilade.evaluation.study import Row, Study
from enfilade.methods import GRAPHS, METHODS, method
from enfilade.museum import Museum
from enfilade.query import Mode
from enfilade_cypher.errors import EnfiladeError
from enfilade_cypher.progress import track

#: Each task's modes.
MODES: dict[str, tuple[Mode, ...]] = {
    "paper": ("general", "exhibit"),
    "likes": ("general",),
    "next": ("next",),
}
#: The measures that get an interval.
BOUNDED = ("mrr", f"recall_at_{SCREEN}")

Plans = Mapping[Mode, Sequence[Stage]]


@dataclass(frozen=True)
class Outcome:
    ranks: Ranks
    settings: list[Settings]  # one for each stage
    untuned: Ranks | None  # for a graph

    @classmethod
    def pooled(cls, parts: Sequence["Outcome"]) -> "Outcome":
        untuned = [part.untuned for part in parts if part.untuned]
        return cls(
            Ranks.pooled([part.ranks for part in parts]),
            [settings for part in parts for settings in part.settings],
            Ranks.pooled(untuned) if untuned else None,
        )


def cases_of(museum: Museum, task: str, modes: Sequence[Mode]) -> tuple[dict[Mode, Cases], list[str]]:
    """The task's cases in each mode that has enough of them, and a note on each that has not."""
    museum, found, lacking = replace(museum, tuned={}), {}, {}
    for mode in modes:
        if task == "likes":
            cases, what = like_cases(museum), "two or more likes (views rated 4 or more)"
        elif mode == "next":
            cases, what = next_cases(museum), "timed views of two or more presentations"
        else:
            cases, what = paper_cases(museum, mode), "views of two or more presentations"
            what += ", one at an exhibit that has several" * (mode == "exhibit")
        try:
            require(cases, what)
            found[mode] = cases
        except EnfiladeError as error:
            lacking[mode] = error
    if not found:
        raise lacking[modes[0]]
    return found, [f"The mode '{mode}' is left out. {error}" for mode, error in lacking.items()]


def known_methods(names: Sequence[str] | None) -> list[str]:
    for name in names or ():
        method(name)
    return list(dict.fromkeys(names or METHODS))


def compare(
    museum: Museum,
    task: str,
    *,
    methods: Sequence[str] | None = None,
    mode: Mode | None = None,
    search: Search | None = Search(),  # noqa: B008
    sample: int | None = None,
    seed: int = 0,
    cluster: str | None = None,
) -> Study:
    """Run a task. With no `search`, every method keeps its untuned settings."""
    if mode not in (None, *MODES[task]):
        raise EnfiladeError(f"The task '{task}' has no mode '{mode}'. It has: {', '.join(MODES[task])}.")
    asked = known_methods(methods)
    cases, notes = cases_of(museum, task, [mode] if mode else MODES[task])
    divide = leave_one_out if task == "paper" else five_folds
    plans = {mode: divide(whole, sample, seed) for mode, whole in cases.items()}
    outcomes = run(plans, list(dict.fromkeys([*asked, "popularity"])), search, cluster)

    results, verdicts = [], []
    for mode, whole in cases.items():
        rows = summarise(whole, outcomes[mode], asked, seed)
        verdicts.append(report.verdict(rows, asked))
        results += [row for row in rows if row["method"] in asked]
    notes = report.protocol(task, cases, plans, search, seed) + notes
    brief = [
        "method",
        "mode",
        "mrr",
        "mrr_low",
        "mrr_high",
        "recall_at_1",
        BOUNDED[1],
        "rft",
        "coverage",
        "p_value",
    ]
    whole = next(iter(cases.values()))
    return Study(" ".join(verdicts), results, partial(report.sections, whole, results), notes, brief)


def run(
    plans: Plans, names: Sequence[str], search: Search | None, cluster: str | None = None
) -> dict[Mode, dict[str, Outcome]]:
    jobs = [(mode, *job) for mode in plans for job in product(names, range(len(plans[mode])))]
    parts: dict[Mode, dict[str, list[Outcome]]] = {mode: {name: [] for name in names} for mode in plans}
    done = track(spread(_stage, (plans, search), jobs, cluster), "Evaluating", len(jobs))
    for outcome, (mode, name, _) in zip(done, jobs, strict=True):
        parts[mode][name].append(outcome)
    return {mode: {name: Outcome.pooled(parts[mode][name]) for name in names} for mode in plans}


def summarise(
    cases: Cases, outcomes: Mapping[str, Outcome], contenders: Sequence[str], seed: int
) -> list[Row]:
    """A row for each method, the best first. `p_value` is against the best of the contenders."""
    names = sorted(outcomes, key=lambda name: (-outcomes[name].ranks.mrr, name != "popularity"))
    best = next(name for name in names if name in contenders)
    parties = replace(cases, hidden=outcomes[best].ranks.hidden).parties
    values = {name: accuracy(outcomes[name].ranks) for name in names}
    bounds = iter(
        intervals(np.array([values[n][key] for n in names for key in BOUNDED]), parties, seed).tolist()
    )
    others = [name for name in names if name != best]
    gaps = np.array([values[best]["mrr"] - values[name]["mrr"] for name in others])
    chances = (
        dict(zip(others, holm(paired_tests(gaps, parties, seed)).tolist(), strict=True)) if others else {}
    )

    rows = []
    for name in names:
        outcome, row = outcomes[name], dict[str, object](method=name, mode=cases.mode)
        for key, each in values[name].items():
            row[key] = float(each.mean())
            if key in BOUNDED:
                row[f"{key}_low"], row[f"{key}_high"] = next(bounds)
        row |= beyond_accuracy(cases, outcome.ranks)
        row |= {"p_value": chances.get(name), "queries": len(parties), "parties": int(parties.max()) + 1}
        if outcome.untuned:
            recalls = [outcome.untuned.recall(top) for top in range(1, SCREEN + 1)]
            row |= {"untuned_mrr": outcome.untuned.mrr, "untuned_recalls": recalls}
        rows.append(row | {"settings": outcome.settings})
    return rows


def _stage(shared: tuple[Plans, Search | None], job: tuple[Mode, str, int]) -> Outcome:
    (plans, search), (mode, name, number) = shared, job
    stage = plans[mode][number]
    settings = search.best(stage.tuning, name) if search else {}
    ranks, untuned = stage.test.sit(name, settings, TOP), None
    if search and name in GRAPHS:
        untuned = stage.test.sit(name, {}, TOP) if settings else ranks
    return Outcome(ranks, [settings], untuned)
