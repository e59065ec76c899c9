"""Backups: a zip of Neo4j's own dump and the home's lasting files. The slow work is done on a copy."""

import shutil
import zipfile
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from enfilade_cypher.database import Database
from enfilade_cypher.errors import EnfiladeError, Unavailable
from enfilade_cypher.server import java, process
from enfilade_cypher.server.files import locked, replacing
from enfilade_cypher.server.home import CACHE, MAPPINGS, TOKEN, claim, read_token, stored_token, write_token
from enfilade_cypher.server.local import LocalServer
from enfilade_cypher.server.state import State

DUMP = "neo4j.dump"
UNCHANGED = "Nothing was changed."


def backup(server: LocalServer, file: Path) -> None:
    """Write the graph, mappings and staff token to one file. A running server pauses for seconds."""
    if not server.exists:
        raise server.absent()
    _check_destination(file)
    with replacing(file.resolve()) as output, _workshop(server) as copy:
        with _paused(server, recovered=True):
            shutil.copytree(server.folder / "data", copy.folder / "data")
        java.admin(copy.folder, "database", "dump", "neo4j", "--to-path=.", failure="The backup failed.")
        with zipfile.ZipFile(output, "w", strict_timestamps=False) as archive:
            archive.write(copy.folder / DUMP, DUMP)
            archive.writestr(TOKEN, stored_token(server.home))
            for mapping in sorted((server.home / MAPPINGS).glob("*.toml")):
                archive.write(mapping, f"{MAPPINGS}/{mapping.name}")


def restore(server: LocalServer, file: Path) -> None:
    """Replace a home's graph with a backup's, once the backup has been shown to open."""
    with _workshop(server) as copy:
        token = _unpack(file, copy.folder)
        failure = f"{file} could not be loaded. {UNCHANGED}"
        java.admin(copy.folder, "database", "load", "neo4j", "--from-path=.", failure=failure)
        with server.control() as state:
            State(state.password).write(copy.folder)
        _try_out(copy, file)
        data, replaced = server.folder / "data", server.folder / "replaced"
        with _paused(server):
            for stale in (server.home / CACHE, replaced):
                if stale.exists():
                    shutil.rmtree(stale)
            (server.home / CACHE).mkdir(mode=0o700, exist_ok=True)
            # A token that was replaced because it leaked must not come back with an older backup.
            if not read_token(server.home):
                write_token(server.home, token)
            if data.exists():
                data.rename(replaced)
            (copy.folder / "data").rename(data)
            for mapping in (copy.folder / MAPPINGS).glob("*.toml"):
                (server.home / MAPPINGS).mkdir(mode=0o700, exist_ok=True)
                mapping.replace(server.home / MAPPINGS / mapping.name)
        shutil.rmtree(replaced, ignore_errors=True)


def _check_destination(file: Path) -> None:
    if not file.parent.is_dir():
        raise EnfiladeError(f"There is no folder {file.parent} to write the backup in.")
    if not file.exists() or (file.is_file() and not file.stat().st_size):
        return
    if file.is_file():
        with suppress(zipfile.BadZipFile), zipfile.ZipFile(file) as archive:
            if DUMP in archive.namelist():
                return
    raise EnfiladeError(f"{file} exists and is not a backup, so it is left alone. Choose another name.")


def _unpack(file: Path, folder: Path) -> str:
    """Take out the dump and the mappings, checking their checksums, and give the token."""
    try:
        with zipfile.ZipFile(file) as archive:
            mappings = [name for name in archive.namelist() if name.startswith(f"{MAPPINGS}/")]
            archive.extractall(folder, [DUMP, *mappings])
            return archive.read(TOKEN).decode()
    except (zipfile.BadZipFile, KeyError, EOFError, RuntimeError, ValueError) as error:
        raise EnfiladeError(f"{file} is damaged, or is not an Enfilade backup. {UNCHANGED}") from error


def _try_out(copy: LocalServer, file: Path) -> None:
    try:
        with closing(Database(copy.start())) as database:
            database.has_museum()
    except Unavailable as error:
        raise EnfiladeError(f"This release's Neo4j cannot open the graph in {file}. {UNCHANGED}") from error
    except EnfiladeError as error:
        raise EnfiladeError(f"{file} was not restored. {error}") from error
    copy.stop()


@contextmanager
def _workshop(server: LocalServer) -> Iterator[LocalServer]:
    """An empty home inside the server's folder, for one backup or restore at a time."""
    copy = LocalServer(server.folder / "workshop")

    def clear() -> None:
        try:
            copy.stop()
        finally:
            shutil.rmtree(copy.home, ignore_errors=True)

    with locked(claim(server.home).with_name("workshop.lock")):
        clear()
        claim(copy.home)
        try:
            yield copy
        finally:
            clear()


@contextmanager
def _paused(server: LocalServer, *, recovered: bool = False) -> Iterator[None]:
    """Stop the server, and start it again afterwards if it was running."""
    with server.control() as state:
        was_running = server.running
        if recovered:  # After a kill, only a start makes the store whole.
            process.bring_up(server.folder, state)
        try:
            process.end(server.folder, state)
            yield
        finally:
            if was_running and (server.folder / "data").exists():
                process.bring_up(server.folder, state)
