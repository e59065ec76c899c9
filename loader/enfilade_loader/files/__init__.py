"""Between a museum's files and checked tables."""

from pathlib import Path

from enfilade_loader.files.folder import read_folder
from enfilade_loader.files.saved import write_folder
from enfilade_loader.files.sheet import Spelling
from enfilade_loader.tables import Tables

__all__ = ["propose", "read", "write_folder"]


def propose(path: Path | str) -> None:
    return None


def read(
    path: Path | str,
    *,
    mapping: None = None,
    dates: str | None = None,
    decimal: str | None = None,
    separator: str | None = None,
) -> Tables:
    return read_folder(Path(path), Spelling(dates, decimal, separator))
