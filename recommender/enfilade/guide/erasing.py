"""Forgetting visitors: in the graph, in caches and models, and again after a restore."""

import shutil
import time
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path

from enfilade.guide.core import Core
from enfilade.guide.models import forget_models
from enfilade_cypher.errors import UnknownId
from enfilade_cypher.server.home import CACHE, ERASED, make_home
from enfilade_cypher.values import hashed

#: Days that a visitor of the live guide is kept, unless the setting `retention_days` says otherwise.
RETENTION = 365
BATCH = 2000
#: The names that `tempfile` gives to the cache's unfinished files, and to the folders of refits.
SCRATCH = "." + "[a-z0-9_]" * 8
#: Seconds within which a refit reads what was put in its folder. It removes the folder itself, unless it is killed.
HANDOVER = 60


class Erasing(Core):
    def erase(self, visitors: Iterable[str], *, wait: bool = True) -> int:
        """Erase visitors for good. Without `wait`, models in memory forget them in the background."""
        visitors = [visitors] if isinstance(visitors, str) else list(dict.fromkeys(visitors))
        for visitor in visitors:
            if not self.database.read("visitors/held", id=visitor):
                raise UnknownId("visitor", visitor)
        return self._erase(visitors, wait=wait)

    def idle_visitors(self, days: float, *, everyone: bool = True) -> list[str]:
        """Those not seen for so many days: everyone, or only visitors of the live guide."""
        before = datetime.now(UTC) - timedelta(days=days)
        return self.database.read("visitors/idle", before=before, everyone=everyone)[0]["ids"]

    def erase_idle(self, days: float, *, everyone: bool = True) -> int:
        return self._erase(self.idle_visitors(days, everyone=everyone))

    @property
    def retention_days(self) -> float:
        return self.museum.settings.get("retention_days", RETENTION)

    def enforce_retention(self) -> int:
        """Erase whoever is past the retention period. Visits from files are kept unless the museum set one."""
        return self.erase_idle(self.retention_days, everyone="retention_days" in self.museum.settings)

    def erase_again(self) -> int:
        """Repeat the erasures that this home has noted and the graph lacks, as after restoring a backup."""
        if not self.database.has_museum():
            return 0
        path = self.home / ERASED
        noted = set(path.read_text().split()) if path.exists() else set()
        stored = set(self.database.read("load/erasures")[0]["digests"])
        self._note(stored - noted)
        if not (missing := noted - stored):
            return 0
        erased = self._erase(
            [id for id in self.database.read("visitors/ids")[0]["ids"] if hashed(id) in missing]
        )
        self.database.write("visitors/erase", ids=[], digests=sorted(missing))
        return erased

    def _erase(self, visitors: list[str], *, wait: bool = True) -> int:
        if not visitors:
            return 0
        erased = 0
        for start in range(0, len(visitors), BATCH):
            ids = visitors[start : start + BATCH]
            digests = list(map(hashed, ids))
            erased += self.database.write("visitors/erase", ids=ids, digests=digests)[0]["erased"]
            self._note(digests)
        clear_cache(self.home / CACHE)
        if wait:
            self.refresh()
        return erased

    def _note(self, digests: Iterable[str]) -> None:
        """The graph's own record goes back in time with a restore; this file does not."""
        if lines := "".join(f"{digest}\n" for digest in digests):
            make_home(self.home)
            (self.home / ERASED).touch(mode=0o600)
            with (self.home / ERASED).open("a") as file:
                file.write(lines)


def clear_cache(folder: Path) -> None:
    """Delete all that can hold visitors. Files of other names may be the user's own."""
    (folder / "snapshot").unlink(missing_ok=True)
    forget_models(folder)
    for path in folder.glob(SCRATCH):
        with suppress(FileNotFoundError):
            if not path.is_dir():
                path.unlink()
            elif time.time() - path.stat().st_mtime > HANDOVER and all(
                inner.name == "refit" or inner.match(SCRATCH) for inner in path.iterdir()
            ):
                shutil.rmtree(path)
