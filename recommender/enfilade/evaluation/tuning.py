"""`tune`: settings chosen on four folds of the visits, and checked on the fifth."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import get_args

from enfilade.cluster import spread
from enfilade.evaluation.comparison import cases_of, known_methods
from enfilade.evaluation.exams import Settings
from enfilade.evaluation.plans import SAMPLE, Stage, hold_out
from enfilade.evaluation.search import Search, highest
from enfilade.evaluation.study import Row
from enfilade.museum import Museum
from enfilade.query import Mode
from enfilade_cypher.progress import track

Shared = tuple[Mapping[Mode, Stage], Search]


def tune(
    museum: Museum,
    search: Search,
    *,
    methods: Sequence[str] | None = None,
    mode: Mode | None = None,
    seed: int = 0,
    cluster: str | None = None,
) -> tuple[list[Row], list[str]]:
    """A row for each method and mode with settings, and notes. Settings that fail the check are not `kept`."""
    names = known_methods(methods)
    cases, notes = cases_of(museum, "paper", [mode] if mode else get_args(Mode))
    stages = {mode: hold_out(c, 0, c.fold(0).sample(SAMPLE // 2, seed), seed) for mode, c in cases.items()}
    jobs = [
        (mode, name, share)
        for mode, stage in stages.items()
        for name in names
        if search.has_settings(stage.test, name)
        for share in search.shares(stage.test, name)
    ]
    tried = defaultdict(list)
    done = track(spread(_search, (stages, search), jobs, cluster), "Tuning", len(jobs))
    for found, (mode, name, _) in zip(done, jobs, strict=True):
        tried[mode, name].append(found)
    chosen = [(mode, name, highest(found)[1]) for (mode, name), found in tried.items()]
    idle = [name for name in methods or () if all(name != job[1] for job in jobs)]
    rows = list(track(spread(_check, stages, chosen, cluster), "Checking", len(chosen)))
    return rows, notes + [f"{name} has no settings to tune." for name in idle]


def _search(shared: Shared, job: tuple[Mode, str, slice]) -> tuple[float, Settings]:
    (stages, search), (mode, name, share) = shared, job
    return highest(search.tried(stages[mode].tuning, name, share))


def _check(stages: Mapping[Mode, Stage], job: tuple[Mode, str, Settings]) -> Row:
    mode, name, settings = job
    before = stages[mode].test.sit(name, {}).mrr
    after = stages[mode].test.sit(name, settings).mrr if settings else before
    return {
        "method": name,
        "mode": mode,
        "untuned_mrr": before,
        "mrr": after,
        "kept": after > before,
        "settings": settings,
    }
