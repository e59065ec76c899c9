"""Comparing methods on the museum's own visits, and keeping the settings that suit them."""

from __future__ import annotations

import json
from collections.abc import Sequence
from importlib import import_module
from typing import TYPE_CHECKING, Any

from enfilade.evaluation.study import OTHERS, RANKING, Row, Study
from enfilade.guide.core import Core
from enfilade.methods import method
from enfilade_cypher.errors import EnfiladeError, UnknownId

if TYPE_CHECKING:
    from enfilade.museum import Museum
    from enfilade.query import Mode


class Evaluating(Core):
    def evaluate(
        self,
        task: str = "paper",
        *,
        methods: Sequence[str] | None = None,
        mode: Mode | None = None,
        search: str | None = "gradient",
        step: float = 0.25,
        sample: int | None = None,
        seed: int = 0,
        cluster: str | None = None,
    ) -> Study:
        """Run a task on the graph as it is now, which stays untouched. With no `search`, nothing is tuned."""
        from enfilade.evaluation.comparison import compare
        from enfilade.evaluation.search import Search

        if task not in RANKING + OTHERS:
            raise UnknownId("task", task, RANKING + OTHERS)
        if sample is not None and sample < 1:
            raise EnfiladeError("A sample must hold at least one query.")
        if task in OTHERS and (methods or mode or cluster):
            raise EnfiladeError(f"Methods, a mode and a cluster are for the tasks {', '.join(RANKING)}.")
        museum = self.museum_for(task)
        if task in OTHERS:
            return import_module(f"enfilade.evaluation.{task}").run(museum, seed=seed, sample=sample)
        how = Search(search, step) if search else None
        return compare(
            museum, task, methods=methods, mode=mode, search=how, sample=sample, seed=seed, cluster=cluster
        )

    def museum_for(self, task: str) -> Museum:
        """The museum as it is now. For `likes`, a rating that was rounded up is taken as it was given."""
        from enfilade.evaluation.cases import unrounded

        museum = self._catch_up().museum
        return unrounded(museum, **self.database.read("tuning/rounded")[0]) if task == "likes" else museum

    def tune(
        self, *, search: str = "gradient", step: float = 0.25, **keys: Any
    ) -> tuple[list[Row], list[str]]:
        """Choose settings and store those that pass a check. Takes `methods`, `mode`, `seed` and `cluster`."""
        from enfilade.evaluation.search import Search
        from enfilade.evaluation.tuning import tune

        rows, notes = tune(self._catch_up().museum, Search(search, step), **keys)
        self._store(rows)
        return rows, notes

    def tunings(self, methods: Sequence[str] | None = None, mode: Mode | None = None) -> list[Row]:
        """The stored settings, or those of some methods or of one mode."""
        for name in methods or ():
            method(name)
        return [
            {"method": name, "mode": its_mode, "settings": settings}
            for (name, its_mode), settings in sorted(self._catch_up().museum.tuned.items())
            if (not methods or name in methods) and mode in (None, its_mode)
        ]

    def reset_tunings(self, methods: Sequence[str] | None = None, mode: Mode | None = None) -> list[Row]:
        """Go back to the untuned settings. Gives those that were dropped."""
        rows = self.tunings(methods, mode)
        self._store(rows)
        return rows

    def _store(self, rows: Sequence[Row]) -> None:
        tunings = [
            {
                "method": row["method"],
                "mode": row["mode"],
                "settings": json.dumps(row["settings"]) if row.get("kept") else None,
            }
            for row in rows
        ]
        self.database.write("tuning/store", tunings=tunings)
        self.refresh()
