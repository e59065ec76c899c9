"""Write docs/results.md: every method on the public data sets.

ENFILADE_DATASETS=FOLDER python -m benchmarks.results [--keep FOLDER]
"""

import pickle
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import click
import numpy as np

from benchmarks import results_page
from benchmarks.harness import empty_guide, release
from enfilade.evaluation import adaptive, interview, route
from enfilade.evaluation.cases import Cases, like_cases, next_cases
from enfilade.evaluation.comparison import run, summarise
from enfilade.evaluation.measures import intervals
from enfilade.evaluation.plans import five_folds
from enfilade.evaluation.ranks import Fit, cross_validate
from enfilade.evaluation.search import Search
from enfilade.evaluation.study import Row
from enfilade.methods import METHODS, learned_walk, method, unified_graph
from enfilade.museum import Museum
from enfilade.query import Mode
from enfilade_loader.datasets import convert

CITIES = {"Edinburgh": "Edin", "Toronto": "Toro", "Melbourne": "Melb"}
SOURCES = {"BIRD": ("bird", None), "MovieLens": ("movielens", None), "Jester": ("jester", None)} | {
    name: ("flickr", city) for name, city in CITIES.items()
}
#: Each data set and task, with the size of its sample.
TASKS = (
    {"BIRD next": None, "BIRD likes": None}
    | {f"{city} next": None for city in CITIES}
    | {"MovieLens likes": 2000}
)
ABLATIONS = ("BIRD next", "BIRD likes", "Edinburgh next")
#: The numbers of visits to learn from, and the methods that learn from them.
CURVES = {"BIRD next": (0, 1, 2, 5, 10, 20, 40), "Edinburgh next": (0, 10, 30, 100, 300, 1000)}
LEARNERS = ("learned-walk", "sequential-rules", "nearest", "popularity")


@dataclass
class Measurements:
    datasets: Path
    folder: Path

    def kept(self, name: str, make: Callable[[], Any]) -> Any:
        path = self.folder / f"{name.replace(' ', '_')}.pickle"
        if not path.exists():
            click.echo(name, err=True)
            path.write_bytes(pickle.dumps(make()))
        return pickle.loads(path.read_bytes())

    def museum(self, name: str) -> Museum:
        def load() -> Museum:
            kind, city = SOURCES[name]
            with empty_guide() as guide:
                guide.load(convert(kind, self.datasets / kind, city, report=lambda _: None))
                museum = guide.museum_for("likes")
            release()
            return museum

        return self.kept(f"museum {name}", load)

    def cases(self, task: str) -> Cases:
        name, kind = task.split()
        return (next_cases if kind == "next" else like_cases)(self.museum(name))

    def comparison(self, task: str, names: list[str]) -> list[Row]:
        cases = self.cases(task)
        plans = {cases.mode: five_folds(cases, TASKS[task], 0)}
        runs = {name: self.kept(f"{name} {task}", partial(run, plans, [name], Search())) for name in names}
        return summarise(cases, {name: runs[name][cases.mode][name] for name in names}, names, 0)

    def reciprocal_ranks(self, name: str, task: str, fit: Fit) -> np.ndarray:
        return self.kept(f"{name} {task}", lambda: 1 / cross_validate(self.cases(task), fit).rank)

    def whole_visit(self, task: str) -> float:
        """The paper's unified graph as published, where every earlier stop weighs the same."""
        return self.reciprocal_ranks("whole visit", task, partial(unified_graph.fit, recency=1.0)).mean()

    def ablation(self, task: str) -> dict[str, tuple[float, float, float]]:
        """The change in MRR without each group of signals, and its interval."""
        whole = self.reciprocal_ranks("learned-walk whole", task, learned_walk.fit)
        changes = {
            group: self.reciprocal_ranks(
                f"learned-walk without {group}", task, partial(learned_walk.fit, without=[group])
            )
            - whole
            for group in learned_walk.GROUPS
        }
        bounds = intervals(np.array(list(changes.values())), self.cases(task).parties)
        return {group: (changes[group].mean(), *ends) for group, ends in zip(changes, bounds, strict=True)}

    def curve(self, task: str) -> dict[str, dict[int, float]]:
        return {
            name: {
                visits: self.reciprocal_ranks(
                    f"{name} from {visits}", task, partial(fit_on_few, name, visits)
                ).mean()
                for visits in CURVES[task]
            }
            for name in LEARNERS
        }

    def study(self, module: Any, name: str) -> tuple[list[Row], list[str]]:
        def make() -> tuple[list[Row], list[str]]:
            study = module.run(self.museum(name), seed=0, sample=None)
            return [{key: row.get(key) for key in study.brief or row} for row in study.results], list(
                study.notes
            )

        return self.kept(f"{module.__name__.rpartition('.')[2]} {name}", make)


def fit_on_few(name: str, visits: int, museum: Museum, mode: Mode) -> Any:
    """Fit on a seeded choice of the visits, which holds every smaller choice."""
    chosen = np.random.default_rng(0).permutation(np.unique(museum.views.visitor))[:visits]
    return method(name).fit(museum.with_views(np.isin(museum.views.visitor, chosen)), mode)


@click.command()
@click.option(
    "--datasets", envvar="ENFILADE_DATASETS", required=True, type=click.Path(exists=True, path_type=Path)
)
@click.option(
    "--keep", type=click.Path(path_type=Path), help="Keep each result here; delete one to make it again."
)
def main(datasets: Path, keep: Path | None) -> None:
    """Measure every method on the public data sets, and write docs/results.md."""
    with tempfile.TemporaryDirectory() as scratch:
        measured = Measurements(datasets, keep or Path(scratch))
        measured.folder.mkdir(parents=True, exist_ok=True)
        results_page.write(
            Path(__file__).parents[1] / "docs",
            comparisons={task: measured.comparison(task, list(METHODS)) for task in TASKS},
            whole_visit={task: measured.whole_visit(task) for task in TASKS if task.endswith("next")},
            ablations={task: measured.ablation(task) for task in ABLATIONS},
            curves={task: measured.curve(task) for task in CURVES},
            interviews=measured.study(interview, "Jester"),
            adapting=measured.study(adaptive, "Jester"),
            routes={city: measured.study(route, city) for city in CITIES},
        )


if __name__ == "__main__":
    main()
