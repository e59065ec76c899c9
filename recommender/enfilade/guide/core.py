"""What every use case stands on: the connection, the current snapshot, and the methods fitted on it."""

import logging
import os
import threading
import time
import weakref
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

from enfilade.guide.models import REGULAR, Choice, Model, fitted, forget_models, lesson
from enfilade.methods.scorer import Scorer
from enfilade.museum import Museum
from enfilade.store import cache
from enfilade.store.snapshot import Snapshot, current
from enfilade_cypher.database import Database
from enfilade_cypher.errors import EnfiladeError
from enfilade_cypher.server.home import CACHE, make_home
from enfilade_cypher.settings import find_home

#: Seconds between two looks at the graph by a guide that follows it.
POLL = 0.5

log = logging.getLogger("enfilade")


@dataclass(eq=False)
class Edition:
    """A museum with models that number its nodes as it does. Hold one for the length of an answer."""

    snapshot: Snapshot
    folder: Path
    models: dict[Choice, Model] = field(default_factory=dict)
    _fitting: threading.Lock = field(default_factory=threading.Lock)

    def __post_init__(self) -> None:
        self.museum = self.snapshot.museum

    def scorer(self, choice: Choice) -> Scorer:
        if (model := self.models.get(choice)) is None:
            with self._fitting:
                model = self.models.get(choice) or fitted(self.folder, self.snapshot, choice)
                self.models[choice] = model
        return model.use()

    def refit(self, older: dict[Choice, Model], *, background: bool) -> None:
        """Bring these models up to date. Each is replaced only once its successor is as quick."""
        for choice, old in list(older.items()):
            model = old
            if (old.learned, old.corrections) != (lesson(self.snapshot, choice), self.museum.corrections):
                model = fitted(self.folder, self.snapshot, choice, background=background)
                model.wanted = old.wanted
                if background and old.uses >= REGULAR:
                    model.scorer.prepare()
                    model.uses = old.uses
            self.models[choice] = model


class Core:
    def __init__(self, database: Database, home: Path, *, follow: bool = False) -> None:
        self.database, self.home = database, home
        self._edition: Edition | None = None
        self.in_touch = True  # whether the last look at the graph succeeded
        self.waits_for_fits = True  # a server leaves them all to the background
        self._reading, self._refitting = threading.RLock(), threading.RLock()
        self._closed = threading.Event()
        for task in (self._follow, self._relearn) if follow else ():
            arguments = weakref.WeakMethod(task), self._closed
            threading.Thread(target=_repeat, args=arguments, name="enfilade-follow", daemon=True).start()

    @classmethod
    def open(cls, home: str | os.PathLike[str] | None = None, *, follow: bool = True) -> Self:
        """Open a museum as it is now. With `follow`, later changes by anyone show within seconds."""
        folder = find_home(home)
        return cls(Database.open(folder), folder, follow=follow)

    @property
    def edition(self) -> Edition:
        return self._edition or self._catch_up()

    @property
    def museum(self) -> Museum:
        return self.edition.museum

    def refresh(self) -> None:
        """Make the very next answer reflect the graph as it is now."""
        if self._edition is not None and not self.waits_for_fits:
            self._catch_up()
        elif self._edition is not None:
            with self._refitting:
                edition = self._catch_up()
                edition.refit(edition.models, background=False)

    def close(self) -> None:
        self._closed.set()
        with self._reading:
            self.database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _catch_up(self) -> Edition:
        """Read what changed. While the nodes keep their numbers, the old models answer until they are refitted."""
        with self._reading:
            old, folder = self._edition, self.home / CACHE
            held = old.snapshot if old else cache.load(folder / "snapshot")
            snapshot = current(self.database, held)
            if old is not None and snapshot is held:
                return old
            reread = held is None or snapshot.work_nodes is not held.work_nodes
            if reread and (held is None or held.stamp != snapshot.stamp):
                forget_models(folder)
            if reread or (old is None and snapshot is not held):
                make_home(self.home)
                cache.save(folder / "snapshot", snapshot)
            edition = Edition(snapshot, folder)
            if old is not None and _same_nodes(old.museum, edition.museum):
                edition.models = old.models
            elif old is not None:
                edition.refit(old.models, background=True)
            self._edition = edition
            return edition

    def _follow(self) -> None:
        with self._reading:
            if self._edition is not None and not self._closed.is_set():
                try:
                    self._catch_up()
                except EnfiladeError as error:
                    if self.in_touch:
                        log.warning("Answering from the last snapshot: %s", error)
                    self.in_touch = False
                else:
                    self.in_touch = True

    def _relearn(self) -> None:
        with self._refitting:
            if self._edition is not None:
                self._edition.refit(self._edition.models, background=True)


def _same_nodes(one: Museum, other: Museum) -> bool:
    kinds = ("works", "positions", "themes", "exhibits")
    return all(getattr(one, kind).ids == getattr(other, kind).ids for kind in kinds)


def _repeat(task: Callable[[], Callable[[], None] | None], closed: threading.Event) -> None:
    """Run a guide's task until the guide is closed or dropped, resting for longer than the task takes."""
    rest = POLL
    while not closed.wait(rest) and (run := task()):
        started = time.monotonic()
        try:
            run()
        except Exception:
            log.exception("Could not follow the graph; answering from the last snapshot.")
        del run
        rest = POLL + 2 * (time.monotonic() - started)
