"""One file of any format to its sheets."""

import re
import zipfile
import zlib
from functools import reduce
from pathlib import Path

import polars as pl

from enfilade_cypher.errors import EnfiladeError
from enfilade_loader.files.delimited import read_delimited
from enfilade_loader.files.documents import listed, read_json, read_json_lines, sheet_of
from enfilade_loader.files.headers import SEARCHED_ROWS, familiar, header_row
from enfilade_loader.files.limits import DOCUMENT_BYTES, GRID_CELLS, MOST_ROWS, TABLE_BYTES, check_size
from enfilade_loader.files.sheet import Sheet, tidy

DELIMITED = (".csv", ".tsv", ".tab", ".txt", ".log")
WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
JSON, JSON_LINES = (".json", ".jsonld"), (".jsonl", ".ndjson")
TABLES = (*DELIMITED, *WORKBOOKS, *JSON, *JSON_LINES, ".parquet")


def unpacked(path: Path) -> Path:
    return path.with_suffix("") if path.suffix.lower() == ".gz" else path


def format_of(path: Path) -> str:
    return unpacked(path).suffix.lower()


def read_sheets(path: Path, checksum: int | None = None) -> dict[str, Sheet]:
    """A workbook's sheets by their names, or any other file's one sheet by the file's name."""
    suffix = format_of(path)
    if suffix in WORKBOOKS:
        return read_workbook(path)
    if suffix in DELIMITED:
        sheet = read_delimited(path, checksum)
    elif suffix in JSON:
        sheet = sheet_of(path.name, listed(read_json(path, digits=True)).items(), "record")
    elif suffix in JSON_LINES:
        sheet = sheet_of(path.name, read_json_lines(path).items(), "line")
    elif suffix == ".parquet":
        sheet = read_parquet(path)
    else:
        raise EnfiladeError(
            f"{path.name} is not a kind of file that can be loaded: {', '.join(TABLES)} or .xml."
        )
    return {unpacked(path).stem: sheet}


def main_sheet(sheets: dict[str, Sheet]) -> Sheet:
    """A workbook's longest sheet with familiar headers. The others are covers, notes and lists."""
    return max(sheets.values(), key=lambda sheet: (familiar(sheet.headers) > 1, len(sheet.places)))


def read_workbook(path: Path) -> dict[str, Sheet]:
    import fastexcel

    check_size(path, path.stat().st_size, DOCUMENT_BYTES)
    sheets = {}
    try:
        if zipfile.is_zipfile(path):
            with zipfile.ZipFile(path) as archive:
                check_size(path, sum(part.file_size for part in archive.infolist()), TABLE_BYTES)
                check_extent(path, archive)
        workbook = fastexcel.read_excel(path)
        for name in workbook.sheet_names:
            cells = workbook.load_sheet(name, header_row=None, skip_rows=0, dtypes="string").to_polars()
            if not cells.is_empty():
                at = header_row(cells.head(SEARCHED_ROWS).rows())
                headers, rows = [cell or "" for cell in cells.row(at)], range(at + 2, len(cells) + 1)
                sheets[name] = tidy(f"{path.name}, sheet {name!r}", cells[at + 1 :], headers, rows)
                sheets[name].unit = "row"
    except (fastexcel.FastExcelError, zipfile.BadZipFile, zlib.error, RuntimeError) as error:
        raise EnfiladeError(
            f"{path.name} cannot be read as a workbook: {str(error).splitlines()[0]}."
        ) from None
    if not sheets:
        raise EnfiladeError(f"{path.name} is empty.")
    return sheets


def check_extent(path: Path, archive: zipfile.ZipFile) -> None:
    """A sheet is read as a full grid, so one stray cell in a far corner would fill the memory."""
    for part in archive.namelist():
        with archive.open(part) as file:
            corner = re.search(rb'<dimension ref="\w+:([A-Z]{1,3})(\d{1,9})"', file.read(4096))
        if (
            corner
            and reduce(lambda column, letter: 26 * column + letter - 64, corner[1], 0) * int(corner[2])
            > GRID_CELLS
        ):
            raise EnfiladeError(
                f"{path.name} has a sheet that reaches {(corner[1] + corner[2]).decode()}, past the limit of "
                f"{GRID_CELLS:,} cells. Delete its unused rows and columns, or save it as CSV."
            )


def read_parquet(path: Path) -> Sheet:
    check_size(path, path.stat().st_size, TABLE_BYTES)
    try:
        stored = pl.scan_parquet(path, glob=False)
        if stored.select(pl.len()).collect().item() > MOST_ROWS:
            raise EnfiladeError(f"{path.name} has more than the limit of {MOST_ROWS:,} rows. Split it.")
        cells = stored.collect()
        if any(kind.is_nested() and kind != pl.List(pl.String) for kind in cells.dtypes):
            return sheet_of(path.name, enumerate(cells.iter_rows(named=True), 1), "row")
        cells = cells.with_columns(
            pl.selectors.by_dtype(pl.Categorical, pl.Enum, pl.Binary, pl.Null, pl.Time).cast(pl.String),
            pl.selectors.duration().dt.total_milliseconds() / 1000,
        )
    except pl.exceptions.PolarsError as error:
        raise EnfiladeError(f"{path.name} cannot be read as Parquet: {str(error).splitlines()[0]}.") from None
    sheet = tidy(path.name, cells, cells.columns, range(1, len(cells) + 1))
    sheet.unit = "row"
    return sheet
