"""A museum's home: a private folder for its database, caches, column mappings and staff token."""

import os
from contextlib import suppress
from pathlib import Path

from enfilade_cypher.errors import EnfiladeError
from enfilade_cypher.server.files import replacing

SERVER, CACHE, MAPPINGS, ERASED, TOKEN = "neo4j", "cache", "mappings", "erased", "staff-token"


def make_home(home: Path) -> None:
    """Make the home private. A folder with other things in it keeps its mode, and our parts are private."""
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    if not _is_shared(home):
        with suppress(PermissionError):
            home.chmod(0o700)
    (home / CACHE).mkdir(mode=0o700, exist_ok=True)


def claim(home: Path) -> Path:
    """Make the server's folder, unless that would take over someone's files. Gives its control lock."""
    control = home / SERVER / "control"
    for name in (SERVER, CACHE) if home.exists() and _is_shared(home) else (SERVER,):
        if any((home / name).glob("*")) and not control.exists():
            raise EnfiladeError(
                f"{home / name} holds files that are not Enfilade's. Move it, or choose another --home."
            )
    make_home(home)
    control.parent.mkdir(exist_ok=True)
    control.touch()
    for name in (SERVER, CACHE):
        (home / name).chmod(0o700)
    return control


def staff_token(home: Path) -> str:
    """`ENFILADE_STAFF_TOKEN` where it is set, else the home's own token."""
    return os.environ.get("ENFILADE_STAFF_TOKEN", "").strip() or stored_token(home)


def stored_token(home: Path) -> str:
    """The token in the home's file, which is made on first use."""
    if token := read_token(home):
        return token
    from filelock import FileLock

    make_home(home)
    with FileLock(home / f".{TOKEN}.lock"):
        return read_token(home) or write_token(home)


def replace_staff_token(home: Path) -> str:
    if os.environ.get("ENFILADE_STAFF_TOKEN", "").strip():
        raise EnfiladeError("ENFILADE_STAFF_TOKEN sets the staff token here. Change it there, or unset it.")
    make_home(home)
    return write_token(home)


def read_token(home: Path) -> str | None:
    path = home / TOKEN
    return path.read_text(encoding="utf-8").strip() if path.exists() else None


def write_token(home: Path, token: str | None = None) -> str:
    token = token or os.urandom(24).hex()
    with replacing(home / TOKEN) as file:
        file.write(f"{token}\n".encode())
    return token


def _is_shared(home: Path) -> bool:
    return any(
        name not in (SERVER, CACHE, MAPPINGS, ERASED) and TOKEN not in name for name in os.listdir(home)
    )
