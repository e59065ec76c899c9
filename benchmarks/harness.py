"""What the benchmarks share: simulated museums on throwaway servers, and timing."""

import atexit
import shutil
import statistics
import tempfile
import time
from collections.abc import Callable, Iterable
from functools import cache
from pathlib import Path
from typing import Any

from enfilade import Guide
from enfilade.museum import Museum
from enfilade_cypher.database import Database
from enfilade_cypher.server import LocalServer
from enfilade_loader.sample import generate

#: Not the seed of the demo or of the tests.
SEED = 2718

Row = dict[str, Any]


@cache
def guide(size: str) -> Guide:
    """A simulated museum of this size on a server of its own, which `release` or the end of the run removes."""
    home = Path(tempfile.mkdtemp(prefix="enfilade-benchmark-"))
    atexit.register(release, home)
    opened = Guide(Database(LocalServer(home).start(gds=True)), home)
    opened.load(generate(size, SEED))
    return opened


def release(home: Path) -> None:
    if home.exists():
        LocalServer(home).stop()
        shutil.rmtree(home)


def museum(size: str) -> Museum:
    return guide(size).museum


def seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def median_seconds(work: Callable[[Any], object], inputs: Iterable[Any]) -> float:
    return statistics.median(seconds(lambda one=one: work(one)) for one in inputs)


def row(
    what: str,
    size: str,
    ours: float,
    peer: str | None,
    theirs: float | None,
    target: float | None = None,
    note: str = "",
) -> Row:
    """One line of the page. `target` is the least that the peer's time over ours should be."""
    return {
        "what": what,
        "size": size,
        "ours_seconds": ours,
        "peer": peer,
        "peer_seconds": theirs,
        "target": target,
        "note": note,
    }
