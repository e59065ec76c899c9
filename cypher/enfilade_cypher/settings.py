"""Where a museum's home is, and which server holds its graph."""

import os
from dataclasses import dataclass, field
from pathlib import Path

from enfilade_cypher.errors import EnfiladeError


@dataclass(frozen=True)
class Credentials:
    uri: str
    username: str
    password: str = field(repr=False)
    database: str | None = None


def find_home(home: str | os.PathLike[str] | None = None) -> Path:
    """The folder given, else `ENFILADE_HOME`, else the user's own data folder. It may not exist yet."""
    chosen = home or os.environ.get("ENFILADE_HOME")
    return Path(chosen).expanduser().resolve() if chosen else own_home("museum")


def own_home(name: str) -> Path:
    from platformdirs import user_data_path

    return user_data_path("enfilade", appauthor=False) / name


def configured_server() -> Credentials | None:
    """The server that `NEO4J_URI` names, if it is set."""
    uri = os.environ.get("NEO4J_URI")
    if not uri:
        return None
    if "@" in uri:
        raise EnfiladeError(
            "NEO4J_URI holds an address only: set NEO4J_USERNAME and NEO4J_PASSWORD beside it."
        )
    return Credentials(
        uri,
        os.environ.get("NEO4J_USERNAME") or "neo4j",
        os.environ.get("NEO4J_PASSWORD", ""),
        os.environ.get("NEO4J_DATABASE") or None,
    )
