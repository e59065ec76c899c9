"""A table as its file had it, which knows where each cell came from."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NoReturn

import polars as pl

from enfilade_cypher.errors import EnfiladeError
from enfilade_loader.cells import FORMULA
from enfilade_loader.files.limits import CELL_CHARACTERS, MOST_COLUMNS

#: White space, and the padding of fixed-width exports.
BLANKS = "".join(filter(str.isspace, map(chr, range(0x3001)))) + "\0\u200b\ufeff"
TOTAL = r"(?i)((grand )?totals?|summe|gesamt|totaal)\s*:?"


@dataclass(frozen=True)
class Spelling:
    """What the user said about a file that could be read in two ways."""

    dates: str | None = None
    decimal: str | None = None
    separator: str | None = None

    def __post_init__(self) -> None:
        if self.dates not in (None, "day-first", "month-first"):
            raise EnfiladeError(f"Dates are day-first or month-first, not {self.dates!r}.")
        if self.decimal not in (None, "point", "comma"):
            raise EnfiladeError(f"The decimal mark is point or comma, not {self.decimal!r}.")


@dataclass
class Sheet:
    """`cells` is lazy, so that a long log is in memory as text only one column at a time.

    `places` has each row's line, or whatever `unit` names. `types` are those that Enfilade saved beside
    the file, and `verbatim` says that nobody has edited it since.
    """

    name: str
    cells: pl.LazyFrame
    places: Sequence[int | str]
    unit: str = "line"
    delimiter: str = ""
    types: dict[str, pl.DataType] = field(default_factory=dict)
    verbatim: bool = False
    spelling: Spelling = field(default_factory=Spelling)
    notes: list[str] = field(default_factory=list)

    @property
    def headers(self) -> list[str]:
        return self.cells.collect_schema().names()

    def column(self, header: str) -> pl.Series:
        """One column, with text trimmed, empty cells null, and the guard against formulas taken off."""
        cell = pl.nth(self.headers.index(header))
        if self.cells.collect_schema()[header] != pl.String:
            return self.cells.select(cell).collect().to_series()
        if not self.verbatim:
            cell = cell.str.strip_chars(BLANKS).replace("", None)
        values = self.cells.select(cell).collect().to_series()
        if values.str.starts_with("'").any():
            values = values.str.replace(f"^'({FORMULA})", "${1}")
        if (values.str.len_bytes() > CELL_CHARACTERS).any():
            problem = f"is longer than the limit of {CELL_CHARACTERS:,} characters"
            self.refuse(values, values.str.len_chars() > CELL_CHARACTERS, problem)
        return values

    def place(self, row: int) -> str:
        return f"{self.unit} {self.places[row]}".strip()

    def fail(self, values: pl.Series, row: int, problem: str) -> NoReturn:
        # The cell as the file had it, where the values are one of its columns.
        cell = values[row]
        if values.dtype != pl.String and values.name in self.headers:
            cell = self.column(values.name)[row]
        value = "an empty cell" if cell is None else repr(shorten(str(cell)))
        raise EnfiladeError(f"{self.name}, {self.place(row)}, column {values.name!r}: {value} {problem}.")

    def refuse(self, values: pl.Series, wrong: pl.Series, problem: str) -> None:
        """Stop at the first wrong value, if there is one."""
        if count := int(wrong.sum()):
            more = f" ({count:,} rows have this fault)" if count > 1 else ""
            self.fail(values, wrong.arg_true()[0], problem + more)


def shorten(text: str, length: int = 60) -> str:
    return text if len(text) <= length else text[: length - 1] + "…"


def plain(header: str) -> str:
    """A header without its case, accents, spaces and punctuation."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKD", header.casefold().replace("#", "no")))


def header_name(cell: str) -> str:
    """Without the guard against formulas, and without a ^ that would make it a pattern to polars."""
    return re.sub(rf"^'(?={FORMULA})|^\^+(?=.*\$$)", "", cell.strip())


def tidy(name: str, cells: pl.DataFrame, headers: Sequence[str], places: Sequence[int | str]) -> Sheet:
    """Name the columns, and drop empty rows and the empty columns that have no name."""
    check_width(name, len(headers))
    filled = pl.DataFrame(
        (values.str.contains(r"\S") if values.dtype == pl.String else values.is_not_null()).fill_null(False)
        for values in cells
    )
    names: dict[str, pl.Series] = {}
    for number, (header, values, used) in enumerate(zip(headers, cells, filled, strict=True), 1):
        header = header_name(header)
        if header in names:
            raise EnfiladeError(f"{name} has two columns named {header!r}. Rename one.")
        if header or used.any():
            names[header or f"column_{number}"] = values
    if not names:
        raise EnfiladeError(f"{name} is empty.")
    keep = filled.select(pl.any_horizontal(pl.all())).to_series()
    notes = []
    if keep.any() and is_total(cells.row(last := keep.arg_true()[-1])):
        notes.append(f"{name}: the last row is a total, and is left out.")
        keep[last] = False
    if not keep.all():
        places = [places[row] for row in keep.arg_true()]
    return Sheet(name, pl.DataFrame(names).filter(keep).lazy(), places, notes=notes)


def is_total(row: tuple[object, ...]) -> bool:
    """A row that starts with the word, and has gaps and no other words."""
    others = [str(cell) for cell in row[1:] if cell is not None]
    sums = len(others) < len(row) - 1 and not re.search(r"[^\W\d]", "".join(others))
    return sums and bool(re.fullmatch(TOTAL, str(row[0]).strip()))


def check_width(name: str, width: int) -> None:
    if width > MOST_COLUMNS:
        raise EnfiladeError(f"{name} has more than the limit of {MOST_COLUMNS:,} columns.")
