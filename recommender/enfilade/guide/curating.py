"""Curators' corrections and saved queries."""

from collections.abc import Mapping, Sequence
from typing import Any

from msgspec.structs import replace

from enfilade.curation.corrections import Correction, add, listed, undo
from enfilade.guide.core import Core
from enfilade.museum import Row
from enfilade.query import checked
from enfilade_cypher import library
from enfilade_cypher.errors import EnfiladeError


class Curating(Core):
    def correct(self, kind: str, targets: Sequence[str], **keys: Any) -> Row:
        """Make a correction, and give it as `corrections` lists it. The keys are those of `Correction`.

        >>> guide.correct("close", ["room-3a"], until="2031-03-28", note="Repainting")  # doctest: +SKIP
        """
        return self.add_correction(checked({"kind": kind, "targets": targets, **keys}, Correction))

    def add_correction(self, correction: Correction) -> Row:
        self.database.require_museum()
        outcome = add(self.database, correction)
        if outcome["unknown"] is not None:
            self.refresh()
            nodes = self.museum.positions if correction.kind.startswith("close") else self.museum.works
            ids = [nodes.ids[nodes.find(target)] for target in correction.targets]
            outcome = add(self.database, replace(correction, targets=ids))
        if outcome["refused"]:
            raise EnfiladeError(outcome["refused"])
        return self._changed(outcome["number"])

    def undo(self, number: int) -> Row:
        undo(self.database, number)
        return self._changed(number)

    def corrections(self) -> list[Row]:
        """Every correction, newest first, undone ones too."""
        return listed(self.database)

    def saved_query(self, name: str, parameters: Mapping[str, Any] | None = None) -> list[Row]:
        """The rows of one of the curators' saved queries.

        >>> guide.saved_query("neighbourhood", {"work": "p1"})  # doctest: +SKIP
        """
        self.database.require_museum()
        rows = library.run(self.database, name, parameters or {})
        for key, id in parameters.items() if parameters and not rows else ():
            if id and key in ("work", "other"):
                self.museum.works.find(str(id))
            elif id and key == "visitor":
                self.museum.find_visitor(str(id))
        return rows

    def _changed(self, number: int) -> Row:
        self.refresh()
        return next(row for row in self.corrections() if row["number"] == number)
