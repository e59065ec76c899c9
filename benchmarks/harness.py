"""What the benchmarks share: simulated museums on throwaway servers, and timing."""

import atexit
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import psutil

from enfilade import Guide
from enfilade.museum import Museum
from enfilade.query import history
from enfilade_cypher.database import Database
from enfilade_cypher.server import LocalServer

#: Not the seed of the demo or of the tests.
SEED = 31415

Row = dict[str, Any]


#: By size and name, the commands that set a museum up.
SETTING_UP: dict[tuple[str, str], Row] = {}

_homes: list[Path] = []


def empty_guide(*, gds: bool = False) -> Guide:
    """A guide on a new server, which lasts until `release`."""
    home = Path(tempfile.mkdtemp(prefix="enfilade-benchmark-"))
    _homes.append(home)
    return Guide(Database(LocalServer(home).start(gds=gds)), home)


@cache
def guide(size: str) -> Guide:
    """A simulated museum of this size, loaded from files into a server of its own."""
    opened = empty_guide(gds=True)
    for what, words in {
        "Write the simulated files": ["sample", "files", "--size", size, "--seed", str(SEED)],
        "`load`": ["load", "files"],
        "The first `recommend`, which reads the graph and fits": ["recommend"],
        "The first `tour`, which fits taste and paths": ["tour"],
    }.items():
        SETTING_UP[size, what] = command(opened, size, what, *words)
    return opened


def command(held: Guide, size: str, what: str, *words: str) -> Row:
    """Run one command on this guide's museum, for its time and its memory."""
    started, program = time.perf_counter(), [sys.executable, "-m", "enfilade", *words]
    with subprocess.Popen(
        program, env=environment(held), cwd=held.home, stdout=subprocess.DEVNULL
    ) as process:
        memory = Memory(process)
    if process.returncode:
        raise AssertionError(f"{what} failed")
    return row(what, size, time.perf_counter() - started, None, None, note=str(memory))


class Memory:
    """The most that a process has held, sampled. What the system reports at its end counts its parent's too."""

    def __init__(self, process: subprocess.Popen) -> None:
        self.most = 0
        threading.Thread(target=self._watch, args=(psutil.Process(process.pid),), daemon=True).start()

    def __str__(self) -> str:
        return f"{self.most / 1e9:.1f} GB at most"

    def _watch(self, process: psutil.Process) -> None:
        with suppress(psutil.Error):
            while True:
                time.sleep(0.05)
                self.most = max(self.most, process.memory_info().rss)


@atexit.register
def release() -> None:
    """Stop the servers and remove their homes."""
    guide.cache_clear()
    while _homes:
        LocalServer(home := _homes.pop()).stop()
        shutil.rmtree(home)


def environment(held: Guide) -> dict[str, str]:
    """For a command on this guide's museum and no other. Only our test tools bring pandas, so it is hidden."""
    (held.home / "hidden").mkdir(exist_ok=True)
    (held.home / "hidden" / "pandas.py").write_text("raise ImportError")
    kept = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith(("NEO4J_", "ENFILADE_", "PYTHON"))
    }
    return kept | {"ENFILADE_HOME": str(held.home), "PYTHONPATH": str(held.home / "hidden")}


def queries(of: Museum, count: int) -> list[dict[str, Any]]:
    """The views of some stored visitors who liked something, as the keys of queries."""
    found = []
    for visitor in np.random.default_rng(SEED).integers(len(of.visitors), size=2 * count):
        views = [
            {"presentation": of.works.ids[work], "rating": rating}
            for work, rating in history(of, visitor).items()
        ]
        if any((view["rating"] or 3) >= 3 for view in views):
            found.append({"views": views})
    return found[:count]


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
