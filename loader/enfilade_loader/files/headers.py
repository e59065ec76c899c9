"""What collections systems and audio guides call their columns, and which row holds those names."""

import tomllib
from collections.abc import Sequence
from importlib.resources import files

from enfilade_loader.files.sheet import plain
from enfilade_loader.tables import COLUMNS

WORDS = tomllib.loads(files(__package__).joinpath("words.toml").read_text("utf-8"))

#: For each kind of file and each role, the headers that may fill it, likeliest first.
HEADERS: dict[str, dict[str, list[str]]] = {
    kind: {role: [plain(name) for name in [role, *names.split(",")]] for role, names in WORDS[kind].items()}
    for kind in ("catalogue", "log")
}
KNOWN = {name for roles in HEADERS.values() for names in roles.values() for name in names} | {
    plain(name) for columns in COLUMNS.values() for name in columns
}
SEARCHED_ROWS = 30


def words(name: str) -> list[str]:
    return [word.strip() for word in WORDS["values"][name].split(",")]


def familiar(row: Sequence[str | None]) -> int:
    return len(KNOWN.intersection(plain(cell) for cell in row if cell and len(cell) < 100))


def header_row(rows: Sequence[Sequence[str | None]]) -> int:
    """The first of the wide rows with most familiar names. What stands above it is a title."""
    widths = [sum(bool(cell and cell.strip()) for cell in row) for row in rows]
    return max(range(len(rows)), key=lambda at: (2 * widths[at] > max(widths), familiar(rows[at])), default=0)
