"""What a home remembers of its server from one command to the next."""

import json
from dataclasses import asdict, dataclass, field, fields
from pathlib import Path
from typing import Self

from enfilade_cypher.errors import EnfiladeError
from enfilade_cypher.server.files import replacing
from enfilade_cypher.settings import Credentials

USERNAME = "neo4j"


@dataclass
class State:
    password: str = field(repr=False)
    bolt_port: int = 0
    http_port: int = 0
    gds: bool = False
    ready: bool = False

    @classmethod
    def read(cls, folder: Path) -> Self | None:
        path = folder / "server.json"
        try:
            stored = json.loads(path.read_bytes())
            # Keys from another release are ignored, so that going back to this one works.
            return cls(**{key.name: stored[key.name] for key in fields(cls) if key.name in stored})
        except FileNotFoundError:
            return None
        except (ValueError, TypeError) as error:
            raise EnfiladeError(
                f"{path} is damaged. Delete it: the museum is kept, under a new password."
            ) from error

    def write(self, folder: Path) -> None:
        with replacing(folder / "server.json") as file:
            file.write(json.dumps(asdict(self), indent=2).encode())

    @property
    def credentials(self) -> Credentials:
        return Credentials(f"bolt://127.0.0.1:{self.bolt_port}", USERNAME, self.password, "neo4j")
