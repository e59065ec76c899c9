"""Launch the server, wait for it, and end it. Callers hold the home's control lock."""

import hashlib
import os
import shutil
import signal
import socket
import subprocess
import threading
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


def launch(folder: Path, state: State) -> None:
    """Start a detached server, which holds the `running` lock for as long as it lives."""
    plugins = jars.fetch(jars.GDS) if state.gds else folder / "plugins"
    command = java.server_command(folder, plugins)
    for name in ("conf", "logs", "import"):
        (folder / name).mkdir(exist_ok=True)
    state.bolt_port, state.http_port = _free_ports(state.bolt_port, state.http_port)
    template = Template(Path(__file__).with_name("neo4j.conf").read_text(encoding="utf-8"))
    settings = template.substitute(vars(state), plugins=plugins, page_cache=min(java.memory() // 6, 8192))
    (folder / "conf" / "neo4j.conf").write_text(settings, encoding="utf-8")
    _set_first_password(folder / state.data, state.password)
    state.ready, state.pid = False, 0
    state.write(folder)
    with locked(folder / "running") as running, (folder / "logs" / "console.log").open("wb") as log:
        server = subprocess.Popen(
            command,
            cwd=folder,
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            pass_fds=[running.fileno()],
            start_new_session=True,
            umask=0o077,
        )
    state.pid = server.pid
    state.write(folder)
    threading.Thread(target=server.wait, daemon=True).start()


def wait_until_ready(folder: Path, state: State) -> None:
    deadline = time.monotonic() + START_SECONDS
    while not _listens(state.http_port):
        if not is_locked(folder / "running") or time.monotonic() > deadline:
            raise Unavailable(f"The local Neo4j did not start. {folder / 'logs' / 'console.log'} says why.")
        time.sleep(0.05)
    state.ready = True
    state.write(folder)


def end(folder: Path, state: State) -> None:
    state.ready = False
    state.write(folder)
    for request in (signal.SIGTERM, signal.SIGKILL):
        if is_locked(folder / "running") and state.pid:
            with suppress(ProcessLookupError):
                os.kill(state.pid, request)
        deadline = time.monotonic() + STOP_SECONDS
        while is_locked(folder / "running") and time.monotonic() < deadline:
            time.sleep(0.02)


def _listens(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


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


def _set_first_password(data: Path, password: str) -> None:
    """Write what `neo4j-admin dbms set-initial-password` would, without the password on a command line."""
    salt, rounds = os.urandom(32), 1024
    digest = salt + password.encode()
    for _ in range(rounds):
        digest = hashlib.sha256(digest).digest()
    (data / "dbms").mkdir(parents=True, exist_ok=True)
    with replacing(data / "dbms" / "auth.ini") as file:
        file.write(f"{USERNAME}:SHA-256,{digest.hex()},{salt.hex()},{rounds}:\n".encode())
