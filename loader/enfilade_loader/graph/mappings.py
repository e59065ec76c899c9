"""Each source's mapping, kept for its next load: as a file to edit, and in the graph for a new machine."""

from pathlib import Path
from urllib.parse import quote

from enfilade_cypher.database import Database
from enfilade_cypher.server.home import MAPPINGS
from enfilade_loader.files import Mapping
from enfilade_loader.graph.schema import stored_mapping


def mapping_file(home: Path, source: str) -> Path:
    return home / MAPPINGS / f"{quote(source, safe='')}.toml"


def kept_mapping(database: Database, home: Path, source: str) -> Mapping | None:
    if (file := mapping_file(home, source)).exists():
        return Mapping.load(file)
    text = stored_mapping(database, source)
    return None if text is None else Mapping.loads(text)


def keep_mapping(home: Path, source: str, mapping: Mapping) -> None:
    file = mapping_file(home, source)
    file.parent.mkdir(parents=True, exist_ok=True)
    mapping.save(file)
