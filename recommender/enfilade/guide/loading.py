"""Loading a museum, linking it, exporting it, and its settings."""

from __future__ import annotations

import os
from pathlib import Path
from typing import TYPE_CHECKING, Any

from enfilade.guide.core import Core

if TYPE_CHECKING:
    from enfilade_loader.graph import LinkReport, LoadReport
    from enfilade_loader.tables import Tables


class Loading(Core):
    def load(self, museum: Tables | str | os.PathLike[str], **options: Any) -> LoadReport:
        from enfilade_loader import files, graph
        from enfilade_loader.tables import Tables

        tables = museum if isinstance(museum, Tables) else files.read(Path(museum))
        report = graph.load(self.database, tables, **options)
        self.refresh()
        return report

    def link(self, **settings: Any) -> LinkReport:
        """Bring NEARBY, SIMILAR_TO and SIMILAR_THEME up to date, after storing any thresholds given."""
        from enfilade_loader import graph

        report = graph.link(self.database, **settings)
        self.refresh()
        return report
