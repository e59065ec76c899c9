"""Fitted methods, kept in memory and in the home's cache for as long as what they learned from is unchanged."""

import json
import subprocess
import sys
import tempfile
import threading
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

from enfilade.methods import DEFAULT, method
from enfilade.methods.scorer import Scorer
from enfilade.museum import Museum, Row
from enfilade.query import Mode, Steps
from enfilade.store import cache
from enfilade.store.snapshot import Snapshot

#: A scorer that has been asked this often is prepared, in the background.
REGULAR = 10
#: From this many views, a refit that nobody waits for runs in a process of its own, at low priority.
APART = 200_000
REFIT = """
import os, sys
if hasattr(os, "nice"):
    os.nice(19)
from enfilade.guide.models import fit_file
fit_file(sys.argv[1])
"""


class Choice(NamedTuple):
    method: str  # or the full name of another module with a `fit`, such as the tours' model of taste
    mode: Mode
    steps: Steps | None = None
    settings: str = "{}"  # an experiment's, as JSON, laid over the tuned ones


@dataclass
class Model:
    scorer: Scorer
    learned: str  # the stamp of what it was fitted on
    corrections: list[Row]  # of the museum that the scorer holds, and may ask what is on offer
    uses: int = 0
    wanted: bool = True  # whether it was used since a server last looked

    def use(self) -> Scorer:
        self.uses, self.wanted = self.uses + 1, True
        if self.uses == REGULAR:
            threading.Thread(target=self.scorer.prepare, name="enfilade-prepare").start()
        return self.scorer


def fitted_for(name: str, mode: Mode) -> Mode:
    """The mode whose model answers this one. The default method learns the same for an exhibit as in general."""
    return "general" if mode == "exhibit" and name == DEFAULT else mode


def lesson(snapshot: Snapshot, choice: Choice) -> str:
    """Stands for all that a fit depends on."""
    return cache.digest(snapshot.stamp + repr(snapshot.museum.tuned.get(choice[:2])))


def fit(museum: Museum, choice: Choice) -> Scorer:
    settings = museum.tuned.get(choice[:2], {}) | ({} if choice.steps is None else {"steps": choice.steps})
    module = import_module(choice.method) if "." in choice.method else method(choice.method)
    return module.fit(museum, choice.mode, **settings | json.loads(choice.settings))


def fitted(folder: Path, snapshot: Snapshot, choice: Choice, *, background: bool = False) -> Model:
    """The cached model where it is up to date, or else a new one."""
    museum, learned = snapshot.museum, lesson(snapshot, choice)
    path = folder / f"model-{'-'.join(map(str, choice[:3]))}-{cache.digest(choice.settings)[:12]}"
    saved = cache.load(path, museum)
    if saved is not None and saved[0] == learned:
        return Model(saved[1], learned, museum.corrections)
    scorer = (
        _fit_apart(folder, museum, choice)
        if background and len(museum.views) >= APART
        else fit(museum, choice)
    )
    cache.save(path, (learned, scorer), museum)
    return Model(scorer, learned, museum.corrections)


def forget_models(folder: Path) -> None:
    """A model holds what visitors did, so it must not outlive a change that may have erased some."""
    for path in folder.glob("model-*"):
        path.unlink(missing_ok=True)


def _fit_apart(folder: Path, museum: Museum, choice: Choice) -> Scorer:
    with tempfile.TemporaryDirectory(dir=folder, prefix=".") as scratch:
        path = Path(scratch, "refit")
        cache.save(path, (museum, choice))
        subprocess.run([sys.executable, "-P", "-c", REFIT, path], check=True)
        return cache.load(path, museum)


def fit_file(name: str) -> None:
    """Replace a saved museum and choice with their scorer."""
    museum, choice = cache.load(Path(name))
    cache.save(Path(name), fit(museum, choice), museum)
