"""The server of one home. Finding it running costs a lock probe and one small file; the rest loads lazily."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from enfilade_cypher.errors import EnfiladeError
from enfilade_cypher.server.files import is_locked, locked
from enfilade_cypher.server.state import USERNAME, State
from enfilade_cypher.settings import Credentials


@dataclass(frozen=True)
class Status:
    running: bool
    pid: int | None = None
    uri: str | None = None
    browser: str | None = None
    gds: bool = False


class LocalServer:
    def __init__(self, home: str | os.PathLike[str]) -> None:
        self.home = Path(home).expanduser().resolve()
        self.folder = self.home / "neo4j"

    def start(self, gds: bool = False) -> Credentials:
        """Start the server unless it runs. `gds` adds Graph Data Science, for good, restarting if need be."""
        state = State.read(self.folder)
        if state and state.ready and (state.gds or not gds) and self._running():
            return state.credentials
        with self._control() as state:
            from enfilade_cypher.server import jars, process

            if gds and not state.gds:
                jars.fetch(jars.GDS)
                process.end(self.folder, state)
                state.gds = True
            if not self._running():
                process.launch(self.folder, state)
            process.wait_until_ready(self.folder, state)
            return state.credentials

    def stop(self) -> bool:
        """Stop the server, and say whether it was running."""
        if not self._running():
            return False
        with self._control() as state:
            from enfilade_cypher.server import process

            process.end(self.folder, state)
        return True

    def status(self) -> Status:
        state = State.read(self.folder)
        if not (state and self._running()):
            return Status(False, gds=bool(state and state.gds))
        return Status(True, state.pid, state.credentials.uri, self.browser_url(), state.gds)

    def credentials(self) -> Credentials:
        return self._state().credentials

    def browser_url(self, query: str | None = None) -> str:
        """Browser's address, with the server filled in, and a query ready to run if one is given."""
        from urllib.parse import quote

        state = self._state()
        url = (
            f"http://127.0.0.1:{state.http_port}/browser/?dbms=bolt://{USERNAME}@127.0.0.1:{state.bolt_port}"
        )
        return f"{url}&cmd=edit&arg={quote(query, safe='')}" if query else url

    def _running(self) -> bool:
        return is_locked(self.folder / "running")

    def _state(self) -> State:
        state = State.read(self.folder)
        if state is None:
            raise EnfiladeError(f"{self.home} has no database yet. Run `enfilade db start`, or check --home.")
        return state

    @contextmanager
    def _control(self) -> Iterator[State]:
        """The sole right to start and stop this home's server."""
        for folder in (self.home, self.folder, self.home / "cache"):
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        with locked(self.folder / "control"):
            yield State.read(self.folder) or State(os.urandom(16).hex())
