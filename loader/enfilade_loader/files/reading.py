"""What a path holds, and which reader takes it."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from enfilade_cypher.errors import EnfiladeError
from enfilade_loader.files.folder import NAMES, read_folder, read_tables, table_files
from enfilade_loader.files.formats import main_sheet, read_sheets, unpacked
from enfilade_loader.files.headers import words
from enfilade_loader.files.log import read_log
from enfilade_loader.files.mapping import Mapping
from enfilade_loader.files.plan import PLAN, read_plan
from enfilade_loader.files.proposal import clean_table, propose_for
from enfilade_loader.files.saved import RECORDS
from enfilade_loader.files.sheet import Sheet, Spelling, plain
from enfilade_loader.files.standards import XML, read_standard, standard_sheet
from enfilade_loader.files.wide import read_wide
from enfilade_loader.tables import REQUIRED, Tables

CATALOGUE = "catalogue"
MONTH = f"(?:{'|'.join(words('month_names'))})"
#: A date, a time or a counter in a file's name, with a month's name only where a number stands beside it.
STAMP = (
    rf"(?<![a-z])(?:{MONTH}(?=[\W_]*\d)|v?\d[\dt]*z?(?![a-z])(?:[\W_]*{MONTH}(?![a-z]))?)"
    r"|\d+|\bcopy( of)?\b"
)


def source_name(path: Path | str) -> str:
    """The name under which a file's works are kept. Nightly files that differ by their date share one."""
    path = Path(path)
    stem = (path.resolve().name if path.is_dir() else unpacked(path).stem).casefold()
    name = "-".join(re.findall(r"[^\W_]+", re.sub(STAMP, " ", stem))) or "export"
    if is_museum_folder(path) or name == "presentations":
        return CATALOGUE
    # These two mark what Enfilade itself made.
    return f"{name}-file" if name in ("link", "curator") else name


def propose(path: Path | str) -> Mapping | None:
    """A mapping for a wide export or a log. None where the path needs none."""
    with opened(path) as path:
        if path.is_dir() or path.suffix.lower() == ".geojson" or unpacked(path).suffix.lower() in XML:
            return None
        if standard_sheet(path) or are_tables(sheets := named_sheets(path)):
            return None
        mapping = propose_for(main_sheet(sheets))
        return None if clean_table(mapping) else mapping


def read(
    path: Path | str,
    *,
    mapping: Mapping | None = None,
    dates: str | None = None,
    decimal: str | None = None,
    separator: str | None = None,
) -> Tables:
    """Check a museum's files. One that needs a mapping and is given none is read by the proposed one."""
    if mapping:
        dates, decimal = dates or mapping.dates, decimal or mapping.decimal
        separator = separator or mapping.separator
    spelling = Spelling(dates, decimal, separator)
    with opened(path) as path:
        if is_museum_folder(path):
            return read_folder(path, spelling)
        if path.suffix.lower() == ".geojson":
            return Tables({"walls": read_plan(path)})
        if sheet := standard_sheet(path):
            return Tables(read_standard(sheet), source_name(path), notes=tuple(sheet.notes))
        if path.is_dir() or unpacked(path).suffix.lower() in XML:
            raise EnfiladeError(
                f"{path} holds no table such as presentations.csv, and no Linked Art or LIDO object. "
                "To load a wide export or a log, name the file itself."
            )
        sheets = named_sheets(path)
        if not mapping and are_tables(sheets):
            return read_tables(sheets, spelling)
        return read_export(sheets, mapping, spelling, source_name(path))


def read_export(sheets: dict[str, Sheet], mapping: Mapping | None, spelling: Spelling, source: str) -> Tables:
    sheet = main_sheet(sheets)
    sheet.spelling = spelling
    if len(sheets) > 1:
        sheet.notes.append(f"Only {sheet.name} is read, of {len(sheets)} sheets.")
    if mapping is None:
        mapping = propose_for(sheet)
        if table := clean_table(mapping):
            return replace(read_tables({table: sheet}, spelling), source=source)
    if mapping.kind == "log":
        return read_log(sheet, mapping, source)
    return Tables(read_wide(sheet, mapping.headers(sheet)), source, notes=tuple(sheet.notes))


def named_sheets(path: Path) -> dict[str, Sheet]:
    """A lone sheet takes its table's name from the file, as in `positions (2).xlsx`."""
    sheets, source = read_sheets(path), source_name(path)
    return {source: main_sheet(sheets)} if len(sheets) == 1 and source in NAMES else sheets


def is_museum_folder(path: Path) -> bool:
    return path.is_dir() and bool(
        table_files(path) or (path / RECORDS).exists() or [*path.iterdir()] == [path / PLAN]
    )


def are_tables(sheets: dict[str, Sheet]) -> bool:
    """Whether the main sheet, or several, are named for a table. One sheet must have its columns too."""
    named = {plain(name): sheet for name, sheet in sheets.items() if plain(name) in NAMES}
    for table, sheet in named.items():
        complete = set(REQUIRED[table]) <= set(map(plain, sheet.headers))
        if table in ("presentations", "views"):
            if complete or len(named) > 1:
                return True
        elif sheet is main_sheet(sheets) and (complete or table != "exhibits"):
            return True
    return False


@contextmanager
def opened(path: Path | str) -> Iterator[Path]:
    try:
        Path(path).stat()
        yield Path(path)
    except OSError as error:
        raise EnfiladeError(f"Cannot read {error.filename or path}: {error.strerror or error}.") from None
