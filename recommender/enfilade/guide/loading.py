"""Loading a museum, linking it, exporting it, and its settings."""

from __future__ import annotations

import os
from pathlib import Path
from typing import TYPE_CHECKING, Any

import msgspec

from enfilade.guide.core import Core
from enfilade.methods import method

if TYPE_CHECKING:
    from enfilade_loader.files import Mapping
    from enfilade_loader.graph import LinkReport, LoadReport
    from enfilade_loader.tables import Tables

PathLike = str | os.PathLike[str]


class Loading(Core):
    def load(
        self,
        museum: Tables | PathLike,
        *,
        source: str | None = None,
        mapping: Mapping | PathLike | None = None,
        dates: str | None = None,
        decimal: str | None = None,
        separator: str | None = None,
        dry_run: bool = False,
        yes: bool = False,
        **settings: Any,
    ) -> LoadReport:
        """Check, load and link a museum's files or tables, storing any `settings` such as `language`.

        A wide export or a log is read by `mapping`, else by the one kept from its last load, else by the
        proposed one. `yes` agrees to retiring most of a source.
        """
        from enfilade_loader import files, graph
        from enfilade_loader.graph.mappings import keep_mapping
        from enfilade_loader.tables import Tables

        _check_method(settings)
        used: dict[str, Mapping] = {}
        if not isinstance(museum, Tables):
            path = Path(museum)
            kept = None if mapping else self.kept_mapping(path, source)
            if isinstance(mapping, str | os.PathLike):
                mapping = files.Mapping.load(Path(mapping))
            if mapping := mapping or kept or files.propose(path):
                spelling = {"dates": dates, "decimal": decimal, "separator": separator}
                mapping = msgspec.structs.replace(mapping, **{k: v for k, v in spelling.items() if v})
                used[source or files.source_name(path)] = mapping
            museum = files.read(path, mapping=mapping, dates=dates, decimal=decimal, separator=separator)
        texts = {name: one.dumps() for name, one in used.items()}
        report = graph.load(
            self.database, museum, dry_run=dry_run, yes=yes, source=source, mappings=texts, **settings
        )
        if not dry_run:
            for name, one in used.items():
                keep_mapping(self.home, name, one)
            self.refresh()
        return report

    def kept_mapping(self, path: PathLike, source: str | None = None) -> Mapping | None:
        """The mapping that this file's source was last loaded with. A folder needs none."""
        from enfilade_loader.files import source_name
        from enfilade_loader.graph.mappings import kept_mapping

        if Path(path).is_dir():
            return None
        return kept_mapping(self.database, self.home, source or source_name(Path(path)))

    def link(self, **settings: Any) -> LinkReport:
        """Bring NEARBY, SIMILAR_TO and SIMILAR_THEME up to date, after storing any thresholds given."""
        from enfilade_loader import graph

        _check_method(settings)
        report = graph.link(self.database, **settings)
        self.refresh()
        return report

    def export(self, folder: PathLike, *, yes: bool = False) -> Tables:
        """Write the graph as tables. An earlier export is replaced; anyone else's tables only with `yes`."""
        from enfilade_loader import graph
        from enfilade_loader.files import write_folder
        from enfilade_loader.files.folder import table_files
        from enfilade_loader.files.saved import MANIFEST

        folder = Path(folder)
        if not yes and folder.is_dir() and table_files(folder) and not (folder / MANIFEST).exists():
            raise graph.NeedsConsent(
                f"{folder} holds tables that Enfilade did not write.", "Pass --yes to replace them."
            )
        tables = graph.export(self.database)
        write_folder(tables, folder)
        return tables

    def settings(self, **changes: Any) -> dict[str, Any]:
        """Every setting, after storing the changes and linking again if need be. None restores a default."""
        from enfilade_loader.graph.schema import LINK_SETTINGS, settings

        _check_method(changes)
        if changes.keys() & LINK_SETTINGS and self.database.has_museum():
            self.link(**changes)
        elif changes:
            settings(self.database, **changes)
            self.refresh()
        return settings(self.database)


def _check_method(settings: dict[str, Any]) -> None:
    if name := settings.get("default_method"):
        method(name)
