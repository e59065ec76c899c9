"""Progress on standard error, for work that a person waits for."""

import sys
from collections.abc import Iterable, Iterator
from typing import TypeVar

T = TypeVar("T")


def track(steps: Iterable[T], label: str, total: int | None = None) -> Iterator[T]:
    """Yield the steps, with a bar that shows only in a terminal."""
    if not sys.stderr.isatty():
        return iter(steps)
    from rich import console, progress

    return iter(progress.track(steps, label, total, console=console.Console(stderr=True), transient=True))
