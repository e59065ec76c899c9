"""The words and tables of docs/results.md. Every figure and every comparison in it comes from the measurements."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from enfilade.evaluation.report import ALPHA
from enfilade.evaluation.study import Row
from enfilade.methods import GRAPHS, METHODS
from enfilade.pages import cell, columns, lines

Comparisons = Mapping[str, Sequence[Row]]
Table = tuple[Sequence[Row], Sequence[str]]

PAGE = """\
# Results on real visits

`ENFILADE_DATASETS=FOLDER python -m benchmarks.results` writes this page. [Data sets](datasets.md) says where to get
the data and whose it is, and [Evaluation](evaluation.md) defines the tasks and measures.

**The Hecht Museum's visits, on which Minkov, Kahanov and Kuflik (2017) report, are not public**, so their table
cannot be reproduced. Their methods are measured here on other data. Only BIRD is a museum.

## Every method

Mean reciprocal rank, in five folds by party. Every method's settings are chosen inside the training folds. Bold is
the best, and any method that a corrected paired test cannot tell from it. MovieLens is a sample of the first fold
(seed 0), with likes of four stars or more.

{overview}

Intervals and the other measures are [at the end](#in-full). The two kNN methods predict ratings from differences
between ratings. These tasks give them few or none, so they often have no score to give. `sequential-rules` has none
where likes are untimed. Unscored works share their mean rank, which gives a lower MRR than a random order does.

## The default against its best rival

{default}

One design of `learned-walk` serves every data set, and its weights come from the training folds alone. Its kinds of
signal were chosen while working with these same data sets, so its lead on others may be smaller.

## Where the graph walk loses

Leaving `learned-walk` aside, the best of the paper's four graphs, tuned, is behind another method in {lost} of
{tasks} tasks.

{graphs}

The paper's graph has no edge for "viewed next", so it cannot learn the way that visitors move through a building.
As published it also gives every earlier stop the same weight. Its tuned figures for `next` come from restarting at
the last few stops and weighting places heavily.

## What each signal adds

The change in `learned-walk`'s MRR when it is refitted without one group of signals. Bold where the 95% interval of
the paired difference leaves out zero. Groups overlap, so a small loss can mean that another group stands in.

{ablation}

## How many visits a museum needs

MRR after learning from only some visits of the training folds, drawn once with a fixed seed. The rivals are untuned.
A BIRD visit has about 125 stops, and a route in Edinburgh about 3.

{curves}

## Interviews

On Jester, where every true preference is known. {interview_notes}

{interviews}

## Tours that adapt

Also on Jester. {adapting_notes}

{adapting}

## Routes

{route_notes} `coverage` is the default tour, and `usual-route` is `tour --method usual-route`.

{routes}

## In full

Intervals are 95%, by resampling parties. `p` is against the best method, corrected for the number of methods.

{full}
"""


def table(rows: Sequence[Row]) -> str:
    names = columns(rows)
    body = [names, ["---"] * len(names), *([cell(row.get(name)) for name in names] for row in rows)]
    return "\n".join(f"| {' | '.join(line)} |" for line in body)


def write(
    docs: Path,
    comparisons: Comparisons,
    whole_visit: Mapping[str, float],
    ablations: Mapping[str, Mapping[str, tuple[float, float, float]]],
    curves: Mapping[str, Mapping[str, Mapping[int, float]]],
    interviews: Table,
    adapting: Table,
    routes: Mapping[str, Table],
) -> None:
    graphs = [_graphs(task, rows, whole_visit.get(task)) for task, rows in comparisons.items()]
    text = PAGE.format(
        overview=_overview(comparisons),
        default=table([_default(task, rows) for task, rows in comparisons.items()]),
        lost=sum(row["Difference"].startswith("-") for row in graphs),
        tasks=len(graphs),
        graphs=table(graphs),
        ablation=_ablation(ablations),
        curves="\n\n".join(_curve(docs, task, series) for task, series in curves.items()),
        interviews=table(interviews[0]),
        interview_notes=" ".join(interviews[1]),
        adapting=table(adapting[0]),
        adapting_notes=" ".join(note for note in adapting[1] if note not in interviews[1]),
        routes=table([{"city": city} | row for city, (rows, _) in routes.items() for row in rows]),
        route_notes=" ".join(
            note for note in routes["Edinburgh"][1] if all(note in n for _, n in routes.values())
        ),
        full="\n\n".join(f"### {task}\n\n{_full(rows)}" for task, rows in comparisons.items()),
    )
    (docs / "results.md").write_text(text, "utf-8")


def _bold(text: str, strong: bool) -> str:
    return f"**{text}**" if strong else text


def _named(row: Row) -> str:
    return f"{row['mrr']:.3f} `{row['method']}`"


def _overview(comparisons: Comparisons) -> str:
    rows: dict[str, Row] = {
        name: {"Method": f"`{name}` {label or ''}".strip()} for name, label in METHODS.items()
    }
    for task, found in comparisons.items():
        for row in found:
            rows[row["method"]][task] = _bold(f"{row['mrr']:.3f}", (row["p_value"] or 1) >= ALPHA)
    counts = [
        {"Method": key.title()} | {task: found[0][key] for task, found in comparisons.items()}
        for key in ("queries", "parties")
    ]
    return table([*rows.values(), *counts])


def _default(task: str, rows: Sequence[Row]) -> Row:
    ours = next(row for row in rows if row["method"] == "learned-walk")
    rival = next(row for row in rows if row is not ours)
    return {
        "Task": task,
        "`learned-walk`": ours["mrr"],
        "Best rival": _named(rival),
        "Difference": f"{ours['mrr'] - rival['mrr']:+.3f}",
        "Beyond chance": (rival["p_value"] or ours["p_value"]) < ALPHA,
        "Recall at 5": f"{ours['recall_at_5']:.3f} against {rival['recall_at_5']:.3f}",
    }


def _graphs(task: str, rows: Sequence[Row], whole_visit: float | None) -> Row:
    graph = next(row for row in rows if row["method"] in GRAPHS)
    rival = next(row for row in rows if row["method"] not in (*GRAPHS, "learned-walk"))
    untuned = next(row["untuned_mrr"] for row in rows if row["method"] == "unified-graph")
    return {
        "Task": task,
        "Unified graph as published, untuned": whole_visit or untuned,
        "Best graph, tuned": _named(graph),
        "Best other": _named(rival),
        "Difference": f"{graph['mrr'] - rival['mrr']:+.3f}",
    }


def _ablation(ablations: Mapping[str, Mapping[str, tuple[float, float, float]]]) -> str:
    rows: dict[str, Row] = {}
    for task, groups in ablations.items():
        for group, (change, low, high) in groups.items():
            text = _bold(f"{change:+.3f}", low * high > 0) if high - low > 1e-9 else "not used"
            rows.setdefault(group, {"Without": group})[task] = text
    return table(list(rows.values()))


def _curve(docs: Path, task: str, series: Mapping[str, Mapping[int, float]]) -> str:
    picture = f"learning-{task.split()[0].lower()}.svg"
    (docs / picture).write_text(
        lines(series, title=task, xlabel="Visits", ylabel="MRR", xscale="symlog"), "utf-8"
    )
    rows = [
        {"Visits": f"`{name}`"} | {str(n): mrr for n, mrr in points.items()}
        for name, points in series.items()
    ]
    return f"![MRR by number of visits, {task}]({picture})\n\n{table(rows)}"


def _full(rows: Sequence[Row]) -> str:
    return table(
        [
            {
                "Method": f"`{row['method']}`",
                "MRR interval": f"{row['mrr_low']:.3f} to {row['mrr_high']:.3f}",
                "p": None if row["p_value"] is None else f"{row['p_value']:.3f}",
                "Recall at 1": row["recall_at_1"],
                "Recall at 5": row["recall_at_5"],
                "Failed": row["rft"],
                "Coverage": row["coverage"],
                "Popularity bias": row["popularity_bias"],
            }
            | ({} if row["metres"] is None else {"Metres": row["metres"]})
            for row in rows
        ]
    )
