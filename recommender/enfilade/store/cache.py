"""Objects kept in the home's cache. Their arrays are mapped from the file, so opening one reads next to nothing."""

import hashlib
import io
import mmap
import pickle
import tempfile
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

ALIGNMENT = 64
HEADER = 8


def digest(*parts: Any) -> str:
    found = hashlib.sha256()
    found.update(pickle.dumps(parts, 5, buffer_callback=lambda buffer: found.update(buffer.raw())))
    return found.hexdigest()[:32]


@cache
def _code() -> int:
    """Changes with the code whose objects are cached, so that an upgrade starts afresh."""
    package = Path(__file__).parents[1]
    files = [
        file for folder in ("store", "walk", "methods", "tours") for file in (package / folder).rglob("*.py")
    ]
    return max(file.stat().st_mtime_ns for file in [*files, package / "museum.py"])


def save(path: Path, value: Any, shared: Any = None) -> None:
    """Write a file whole or not at all. `shared` is left out, for `load` to be given again."""
    buffers: list[pickle.PickleBuffer] = []
    body = io.BytesIO()
    pickler = pickle.Pickler(body, 5, buffer_callback=buffers.append)
    if shared is not None:
        pickler = _Sharing(body, 5, buffer_callback=buffers.append)
        pickler.shared = shared
    pickler.dump(value)
    parts = [body.getbuffer(), *(buffer.raw() for buffer in buffers)]
    contents = pickle.dumps((_code(), [len(part) for part in parts]))
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with tempfile.NamedTemporaryFile(dir=path.parent, prefix=".", delete=False) as file:
        file.write(len(contents).to_bytes(HEADER) + contents)
        for part in parts:
            file.write(bytes(-file.tell() % ALIGNMENT))
            file.write(part)
    with suppress(FileNotFoundError):  # an erasure emptied the cache meanwhile
        Path(file.name).replace(path)


def load(path: Path, shared: Any = None) -> Any:
    """What was saved, or None where the file is missing, damaged or from other code."""
    try:
        with path.open("rb") as file:
            mapped = memoryview(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_COPY))
        end = HEADER + int.from_bytes(mapped[:HEADER])
        code, sizes = pickle.loads(mapped[HEADER:end])
        parts = []
        for size in sizes:
            start = end + -end % ALIGNMENT
            end = start + size
            parts.append(mapped[start:end])
        if code != _code() or end != len(mapped):
            return None
        unpickler = _Given(io.BytesIO(parts[0]), buffers=parts[1:])
        unpickler.shared = shared
        return unpickler.load()
    except Exception:  # unpickling can raise anything, and a cache is only ever a short cut
        return None


class _Sharing(pickle.Pickler):
    shared: Any

    def persistent_id(self, obj: Any) -> str | None:
        return "shared" if obj is self.shared else None


class _Given(pickle.Unpickler):
    shared: Any

    def persistent_load(self, pid: Any) -> Any:
        return self.shared
