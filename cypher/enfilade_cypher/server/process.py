"""Bring the server in a folder up, and end it. Callers hold the folder's control lock."""

import hashlib
import os
import shutil
import signal
import socket
import time
from contextlib import ExitStack, suppress
from pathlib import Path
from string import Template

from enfilade_cypher.errors import Unavailable
from enfilade_cypher.server import jars, java
from enfilade_cypher.server.files import is_locked, locked, replacing
from enfilade_cypher.server.state import USERNAME, State

START_SECONDS = 600
STOP_SECONDS = 120
ATTEMPTS = 3


def bring_up(folder: Path, state: State) -> None:
    """Return once the server answers, whether it was stopped, starting or running."""
    log = folder / "logs" / "console.log"
    for _ in range(ATTEMPTS):
        if not is_locked(folder / "running"):
            _launch(folder, state, log)
        if state.ready or _comes_up(folder, log):
            state.ready = True
            state.write(folder)
            java.archive_classes(folder)
            return
        # Another program can take a port between our choosing it and the server opening it.
        if b"already in use" not in log.read_bytes():
            break
    raise Unavailable(f"The local Neo4j did not start. {log} says why.")


def end(folder: Path, state: State) -> None:
    state.ready = False
    state.write(folder)
    running = folder / "running"
    for request in (signal.SIGTERM, signal.SIGKILL):
        if is_locked(running) and (pid := process_id(folder)):
            with suppress(ProcessLookupError):
                os.kill(pid, request)
        deadline = time.monotonic() + STOP_SECONDS
        while is_locked(running) and time.monotonic() < deadline:
            time.sleep(0.02)
    if is_locked(running):
        raise Unavailable(f"The local Neo4j in {folder} does not stop.")


def process_id(folder: Path) -> int | None:
    """The id in the `running` file, which means something only while that file is locked."""
    text = (folder / "running").read_text(encoding="utf-8")
    return int(text) if text else None


def reset(folder: Path) -> State:
    """A new password and new ports. Neo4j keeps its users in the `system` database, apart from the museum."""
    state = State(os.urandom(16).hex())
    if is_locked(folder / "running"):
        end(folder, state)
    for part in ("databases", "transactions"):
        shutil.rmtree(folder / "data" / part / "system", ignore_errors=True)
    state.write(folder)
    return state


def _launch(folder: Path, state: State, log: Path) -> None:
    """Start a detached server, which holds the `running` lock for as long as it lives."""
    (folder / "plugins").unlink(missing_ok=True)
    if state.gds:
        (folder / "plugins").symlink_to(jars.fetch(jars.GDS))
    command = java.server_command(folder)
    for name in ("conf", "logs", "import", "data/dbms"):
        (folder / name).mkdir(parents=True, exist_ok=True)
    state.bolt_port, state.http_port = _free_ports(state.bolt_port, state.http_port)
    state.ready = False
    state.write(folder)
    _configure(folder, state)
    with locked(folder / "running") as running, log.open("wb") as output:
        running.truncate(0)
        pid = java.detach(command, cwd=folder, stdout=output, stderr=output, pass_fds=[running.fileno()])
        running.write(str(pid).encode())


def _comes_up(folder: Path, log: Path) -> bool:
    deadline = time.monotonic() + START_SECONDS
    while is_locked(folder / "running") and time.monotonic() < deadline:
        said = log.read_bytes()
        if b" Started." in said and b"shutdown initiated" not in said:
            return True
        time.sleep(0.02)
    return False


def _free_ports(*wanted: int) -> list[int]:
    """The ports wanted, with a free one in place of each that is 0 or taken."""
    with ExitStack() as held:
        ports = []
        for port in wanted:
            try:
                listener = socket.create_server(("127.0.0.1", port))
            except OSError:
                listener = socket.create_server(("127.0.0.1", 0))
            ports.append(held.enter_context(listener).getsockname()[1])
        return ports


def _configure(folder: Path, state: State) -> None:
    megabytes = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") >> 20
    template = Template(Path(__file__).with_name("neo4j.conf").read_text(encoding="utf-8"))
    settings = template.substitute(vars(state), page_cache=min(megabytes // 5, 8192))
    (folder / "conf" / "neo4j.conf").write_text(settings, encoding="utf-8")

    # What `neo4j-admin dbms set-initial-password` writes, without the password on a command line.
    salt, rounds = os.urandom(32), 1024
    digest = salt + state.password.encode()
    for _ in range(rounds):
        digest = hashlib.sha256(digest).digest()
    with replacing(folder / "data" / "dbms" / "auth.ini") as file:
        file.write(f"{USERNAME}:SHA-256,{digest.hex()},{salt.hex()},{rounds}:\n".encode())
