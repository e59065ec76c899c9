"""What a task of `evaluate` gives, and the list of tasks."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from enfilade.pages import Section, page

Row = dict[str, Any]

#: The tasks that compare the ranking methods.
RANKING = ("paper", "likes", "next")
#: Each other task is the module of its name in this package, with `run(museum, seed=, sample=) -> Study`.
OTHERS = ("interview", "adaptive", "route")


@dataclass(frozen=True)
class Study:
    verdict: str  # a sentence that a museum can act on
    results: list[Row]
    sections: Callable[[], Sequence[Section]]  # the report, drawn only when it is asked for
    notes: Sequence[str] = ()  # how the figures were made
    brief: Sequence[str] = ()  # the columns that fit a terminal; all, if none is named

    def page(self, museum: str | None, task: str) -> str:
        how = [Section("How this was measured", " ".join(self.notes))] if self.notes else []
        return page(
            f"{museum or 'Your museum'}: evaluation of the task '{task}'",
            self.verdict,
            [*self.sections(), *how],
        )
