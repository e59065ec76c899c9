"""The director's report."""

from enfilade.curation.corrections import when
from enfilade.curation.traffic import FEWEST
from enfilade.guide.experimenting import Experimenting
from enfilade.museum import Row, period
from enfilade_cypher.errors import EnfiladeError


class Reporting(Experimenting):
    def report(self, *, start: str | None = None, until: str | None = None) -> str:
        """One self-contained HTML page, for the days from `start` to `until`, both included."""
        from enfilade.curation.attendance import Attendance
        from enfilade.curation.report import report
        from enfilade.curation.spread import spread
        from enfilade.tours.plan import floors

        first, end = period({"from": when(start), "until": when(until)})
        if end <= first:
            raise EnfiladeError("The period ends before it begins.")
        museum = self._catch_up().museum
        came = Attendance(museum, first, end)
        (users,) = self.database.read("report/guide_users", start=first, end=end)
        pictures = self._pictures(museum, floors(museum), None)
        verdicts = [self._verdict(row) for row in self.experiments() if _overlaps(row, first, end)]
        return report(came, users["visitors"], verdicts, spread(came, self.recommend_many), pictures)

    def _verdict(self, experiment: Row) -> Row:
        found = self.experiment_report(experiment["name"])
        enough = all(arm.visitors >= FEWEST for arm in found.arms)
        return {
            "Experiment": experiment["name"],
            "Started": experiment["started"][:10],
            "Stopped": (experiment["stopped"] or "running")[:10],
            "Verdict": found.verdict
            if enough
            else "Too early to tell: a group has fewer than five visitors.",
        }


def _overlaps(experiment: Row, start: float, end: float) -> bool:
    began, stopped = period({"from": experiment["started"], "until": experiment["stopped"]})
    return began < end and start < stopped
