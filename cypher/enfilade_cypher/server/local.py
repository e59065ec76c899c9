"""The server of one home. Finding it running costs a lock probe and one small file; the rest loads lazily."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from enfilade_cypher.errors import EnfiladeError
from enfilade_cypher.server.files import is_locked, locked
from enfilade_cypher.server.home import SERVER, claim
from enfilade_cypher.server.state import USERNAME, State
from enfilade_cypher.settings import Credentials


@dataclass(frozen=True)
class Status:
    running: bool
    pid: int | None = None
    uri: str | None = None
    browser: str | None = None
    gds: bool | None = None


class LocalServer:
    def __init__(self, home: str | os.PathLike[str]) -> None:
        self.home = Path(home).expanduser().resolve()
        self.folder = self.home / SERVER

    @property
    def running(self) -> bool:
        return is_locked(self.folder / "running")

    @property
    def died(self) -> bool:
        """Whether the server ended without being asked to stop."""
        state = State.read(self.folder)
        return bool(state and state.ready and not self.running)

    @property
    def exists(self) -> bool:
        """Whether this home has a database, running or not."""
        return (self.folder / "data").exists() or (self.folder / "replaced").exists()

    def start(self, gds: bool = False) -> Credentials:
        """Start the server unless it runs. `gds` adds Graph Data Science for good, restarting if need be."""
        state = State.read(self.folder) if self.running else None
        if state and state.ready and (state.gds or not gds):
            return state.credentials
        from enfilade_cypher.server import jars, process

        if gds:
            jars.fetch(jars.GDS)
        with self.control() as state:
            if gds and not state.gds:
                process.end(self.folder, state)
                state.gds = True
            process.bring_up(self.folder, state)
            return state.credentials

    def stop(self) -> bool:
        """Stop the server, and say whether it was running."""
        if not (self.folder / "control").exists():
            return False
        from enfilade_cypher.server import process

        with self.control() as state:
            was_running = self.running
            process.end(self.folder, state)
        return was_running

    def status(self) -> Status:
        state = State.read(self.folder)
        if not self.running:
            return Status(False, gds=bool(state and state.gds))
        from enfilade_cypher.server.process import process_id

        if state is None:
            return Status(True, process_id(self.folder))
        return Status(True, process_id(self.folder), state.credentials.uri, self.browser_url(), state.gds)

    def credentials(self) -> Credentials:
        return self._state().credentials

    def browser_url(self, query: str | None = None) -> str:
        """Browser's address, with the server filled in, and a query ready to run if one is given."""
        from urllib.parse import quote

        state = self._state()
        server = f"bolt://{USERNAME}@127.0.0.1:{state.bolt_port}"
        url = f"http://127.0.0.1:{state.http_port}/browser/?dbms={server}"
        if not query:
            return url
        # Browser cuts a query at these two, however they are quoted. Cypher reads the escapes anywhere.
        query = query.replace("&", r"\u0026").replace("#", r"\u0023")
        return f"{url}&cmd=edit&arg={quote(query, safe='')}"

    @contextmanager
    def control(self) -> Iterator[State]:
        """The sole right to start and stop the server. Other commands wait for it."""
        from enfilade_cypher.server import process

        with locked(claim(self.home)):
            data, replaced = self.folder / "data", self.folder / "replaced"
            if replaced.exists() and not data.exists():  # A restore was killed between its two renames.
                replaced.rename(data)
            yield State.read(self.folder) or process.reset(self.folder)

    def _state(self) -> State:
        if state := State.read(self.folder):
            return state
        raise self.absent()

    def absent(self) -> EnfiladeError:
        return EnfiladeError(f"{self.home} has no database. Check --home, or run `enfilade db start`.")
