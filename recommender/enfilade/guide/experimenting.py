"""Controlled experiments, for staff: creating them, saying which arm won, and adopting it."""

from __future__ import annotations

import json
import math
import secrets
import time
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, get_args

import msgspec

from enfilade.experiments.design import DAY, OUTCOMES, Arm, Design, stored
from enfilade.guide.exposing import Exposing, choice_of
from enfilade.guide.models import fitted
from enfilade.query import Mode, Query
from enfilade_cypher.errors import EnfiladeError, UnknownId
from enfilade_cypher.values import native

if TYPE_CHECKING:
    from enfilade.experiments.arms import Arms, Factors
    from enfilade.experiments.outcomes import Parties
    from enfilade.experiments.report import Report
    from enfilade.experiments.sizing import Size


class Experimenting(Exposing):
    def create_experiment(
        self,
        name: str,
        arms: Arms = (),
        *,
        factors: Factors | None = None,
        primary: str = "works",
        parties: int = 1000,
        baseline_days: float = 0,
    ) -> dict[str, Any]:
        """Start a test of some arms, the first being the control, or of every combination of some factors.

        >>> guide.create_experiment("spring", {"plain": "none", "personal": "default"})  # doctest: +SKIP
        """
        from enfilade.experiments.arms import check_name, read_arms

        check_name(name)
        _check_outcome(primary)
        if not (40 <= parties <= 10**9 and 0 <= baseline_days <= 365):
            raise EnfiladeError("Plan for 40 parties or more, and for a baseline of 0 to 365 days.")
        found = read_arms(self._catch_up().museum, arms, factors or {})
        for arm in found:
            self._try(arm)
        begins = time.time() + baseline_days * DAY
        design = Design(name, found, primary, int(parties), secrets.token_hex(16), begins, baseline_days)
        (row,) = self.database.write(
            "experiments/create", name=name, design=msgspec.json.encode(design).decode()
        )
        if name in row["obstacles"]:
            raise EnfiladeError(f"There is already an experiment called {name!r}. Choose another name.")
        if row["obstacles"]:
            raise EnfiladeError(
                f"The experiment {row['obstacles'][0]!r} is running. Stop it first: one runs at a time."
            )
        self._catch_up()
        return _summary(self._experiment(name))

    def experiments(self) -> list[dict[str, Any]]:
        return [_summary(row) for row in self._experiments()]

    def stop_experiment(self, name: str) -> dict[str, Any]:
        """Give everyone the ordinary guide again. What was noted stays, for the report."""
        self._experiment(name)
        self.database.write("experiments/stop", name=name, adopted=None)
        self._catch_up()
        return _summary(self._experiment(name))

    def experiment_report(self, name: str) -> Report:
        from enfilade.experiments.outcomes import earlier
        from enfilade.experiments.report import report

        row = self._experiment(name)
        design = row["design"]
        since = design.begins - (design.baseline or 28) * DAY
        (arrivals,) = self.database.read("experiments/arrivals", since=since, until=design.begins)
        parties = self._parties(row)
        before = earlier(self.museum, design, arrivals["ids"])
        return report(design, parties, before, None if row["stopped"] else time.time())

    def experiment_size(
        self,
        effect: float,
        *,
        outcome: str = "works",
        arms: int | Sequence[int] = 2,
        power: float = 0.8,
        spread: float | None = None,
    ) -> Size:
        """What it takes to find a difference of `effect`. For factors, `arms` is the number of levels of each."""
        from enfilade.experiments.outcomes import everyone
        from enfilade.experiments.sequences import FEWEST
        from enfilade.experiments.sizing import size

        _check_outcome(outcome)
        # The latest experiment of any size shows best how the live guide's visitors vary.
        latest = [row for row in self._experiments() if row["parties"] >= 5 * FEWEST][-1:]
        past = self._parties(latest[0]) if latest else everyone(self._catch_up().museum)
        levels = [arms] if isinstance(arms, int) else arms
        return size(past if outcome in past.values else None, outcome, effect, levels, power, spread)

    def adopt_experiment(self, name: str, arm: str | None = None) -> dict[str, Any]:
        """Stop an experiment, and make its winner, or the arm named, the default. `note` says what changed."""
        arms = {one.name: one for one in self._experiment(name)["design"].arms}
        if arm is None:
            report = self.experiment_report(name)
            if report.winner is None:
                raise EnfiladeError(f"{report.verdict} To adopt an arm all the same, name it with --arm.")
            arm = report.winner
        if arm not in arms:
            raise UnknownId("arm", arm, arms)
        chosen, tuned = arms[arm], self._catch_up().museum.tuned
        tunings = [
            {
                "method": method,
                "mode": mode,
                "settings": json.dumps(tuned.get((method, mode), {}) | chosen.settings),
            }
            for method in [chosen.method] * bool(chosen.settings)
            for mode in get_args(Mode)
        ]
        with self.database.transaction() as transaction:
            transaction.run("experiments/stop", name=name, adopted=arm)
            transaction.run("schema/configure", changes={"default_method": chosen.method})
            transaction.run("tuning/store", tunings=tunings)
        self.refresh()
        return {"name": name, "adopted": arm, "default_method": chosen.method, "note": chosen.adoption}

    def _try(self, arm: Arm) -> None:
        """Find out now, and not from a visitor, whether the arm works. Servers then find the models cached."""
        edition = self.edition
        for mode in get_args(Mode):
            try:
                fitted(edition.folder, edition.snapshot, choice_of(arm, mode)).scorer.scores(
                    [Query([0], [5])]
                )
            except (TypeError, ValueError, ArithmeticError, LookupError) as error:
                raise EnfiladeError(f"The settings of the arm {arm.name!r} do not work: {error}.") from None

    def _experiments(self) -> list[dict[str, Any]]:
        rows = self.database.read("experiments/list")
        return [{key: native(row[key]) for key in row} | {"design": stored(row["design"])} for row in rows]

    def _experiment(self, name: str) -> dict[str, Any]:
        rows = {row["name"]: row for row in self._experiments()}
        if name not in rows:
            raise UnknownId("experiment", name, rows)
        return rows[name]

    def _parties(self, row: dict[str, Any]) -> Parties:
        from enfilade.experiments.outcomes import exposed

        (found,) = self.database.read("experiments/exposures", name=row["name"])
        until = row["stopped"].timestamp() if row["stopped"] else math.inf
        return exposed(self._catch_up().museum, row["design"], found, until)


def _check_outcome(outcome: str) -> None:
    if outcome not in OUTCOMES:
        raise UnknownId("outcome", outcome, OUTCOMES)


def _summary(row: dict[str, Any]) -> dict[str, Any]:
    started, stopped = (row[key] and row[key].isoformat(timespec="seconds") for key in ("created", "stopped"))
    return {
        "name": row["name"],
        "status": "stopped" if stopped else "running",
        "started": started,
        "stopped": stopped,
        "primary": row["design"].primary,
        "arms": [arm.name for arm in row["design"].arms],
        "parties": row["parties"],
        "adopted": row["adopted"],
    }
