"""The jars that a lock names, fetched once per user. Each line of a lock is a SHA-256 sum and a Maven path."""

import hashlib
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from platformdirs import user_cache_path

from enfilade_cypher.errors import EnfiladeError, Unavailable
from enfilade_cypher.progress import track
from enfilade_cypher.server.files import locked

SERVER = Path(__file__).with_name("neo4j.lock")
GDS = Path(__file__).with_name("opengds.lock")


def fetch(lock: Path) -> Path:
    """The folder that holds a lock's jars. It exists only once every one of them has been checked."""
    text = lock.read_text(encoding="utf-8")
    digest = hashlib.sha256(text.encode()).hexdigest()[:12]
    folder = user_cache_path("enfilade", appauthor=False) / "jars" / f"{lock.stem}-{digest}"
    if not folder.exists():
        folder.parent.mkdir(parents=True, exist_ok=True)
        with locked(folder.with_suffix(".lock")):
            if not folder.exists():
                print(f"Fetching {lock.stem} into {folder.parent}, this once.", file=sys.stderr)
                _fill(folder, [line.split() for line in text.splitlines()])
    return folder


def _fill(folder: Path, entries: list[list[str]]) -> None:
    checked, unchecked = folder.with_suffix(".checked"), folder.with_suffix(".unchecked")
    checked.mkdir(exist_ok=True)
    shutil.rmtree(unchecked, ignore_errors=True)

    def obtain(entry: list[str]) -> None:
        expected, path = entry
        target = checked / f"{expected[:8]}-{Path(path).name}"
        if target.exists():
            return
        jar = _download(path, unchecked)
        if hashlib.sha256(jar.read_bytes()).hexdigest() != expected:
            raise EnfiladeError(f"{jar.name} arrived with the wrong checksum, and is not used. Try again.")
        jar.rename(target)

    pool = ThreadPoolExecutor(8)
    try:
        list(track(pool.map(obtain, entries), "Fetching", len(entries)))
    finally:
        pool.shutdown(cancel_futures=True)
        shutil.rmtree(unchecked, ignore_errors=True)
    checked.rename(folder)


def _download(path: str, into: Path) -> Path:
    from jgo.maven import MavenContext

    *group, artifact, version, name = path.split("/")
    classifier = name.removeprefix(f"{artifact}-{version}").removesuffix(".jar").lstrip("-")
    project = MavenContext(repo_cache=into, timeout=30).project(".".join(group), artifact)
    try:
        return project.at_version(version).artifact(classifier=classifier).resolve()
    except (OSError, RuntimeError) as error:
        raise Unavailable(
            f"Could not fetch {name} from Maven Central. Check the network and the free disk space, then "
            "try again: what has arrived is kept."
        ) from error
