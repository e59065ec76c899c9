"""CSV and TSV, read strictly: a row that does not fit is an error with its line."""

import csv
import io
import zlib
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import polars as pl

from enfilade_cypher.errors import EnfiladeError
from enfilade_loader.files.headers import SEARCHED_ROWS, familiar, header_row
from enfilade_loader.files.limits import CELL_CHARACTERS, MEGABYTE, TABLE_BYTES, contents
from enfilade_loader.files.sheet import Sheet, check_width, header_name, tidy

BATCH = 50_000


def as_utf8(data: bytes) -> bytes:
    if data.isascii():
        return data
    from bs4 import UnicodeDammit

    return (UnicodeDammit(data, user_encodings=["utf-8", "cp1252"]).unicode_markup or "").encode()


def read_delimited(path: Path, checksum: int | None = None) -> Sheet:
    """`checksum` is that of the file as Enfilade wrote it."""
    stored = contents(path, TABLE_BYTES)
    data = as_utf8(stored)
    if b"\0" in data[:8]:
        raise EnfiladeError(f"{path.name} is not text that can be read. Save it as CSV UTF-8.")
    verbatim = checksum is not None and zlib.crc32(stored) == checksum
    del stored
    csv.field_size_limit(CELL_CHARACTERS)
    delimiter, skip, headers = find_header(data[:MEGABYTE].decode(errors="ignore"), verbatim)
    check_width(path.name, len(headers))
    if not skip and (sheet := read_regular(path, data, delimiter, headers)):
        sheet.verbatim, sheet.delimiter = verbatim, delimiter
        return sheet
    schema = {str(number): pl.String for number in range(len(headers))}
    rows, parts, lines = (
        records(path, data, delimiter, skip, headers, verbatim),
        [pl.DataFrame(schema=schema)],
        [],
    )
    while batch := list(islice(rows, BATCH)):
        lines += [line for line, _ in batch]
        parts.append(pl.DataFrame(list(zip(*(row for _, row in batch), strict=True)), schema, orient="col"))
    cells = pl.concat(parts).with_columns(pl.all().replace("", None))
    sheet = tidy(path.name, cells, headers, lines)
    sheet.verbatim, sheet.delimiter = verbatim, delimiter
    return sheet


def find_header(start: str, verbatim: bool) -> tuple[str, int, list[str]]:
    """The delimiter under which a header shows best, the number of rows above that header, and its names."""
    found = []
    for delimiter in ",;\t|"[: 1 if verbatim else None]:
        reader = csv.reader(io.StringIO(start[:CELL_CHARACTERS], newline=""), delimiter=delimiter)
        rows = list(islice(reader, 1 if verbatim else SEARCHED_ROWS)) or [[]]
        at = header_row(rows)
        found.append((delimiter, at, rows[at]))
    return max(found, key=lambda one: (familiar(one[2]), -one[1] if len(one[2]) > 1 else -SEARCHED_ROWS))


def records(
    path: Path, data: bytes, delimiter: str, skip: int, headers: list[str], verbatim: bool
) -> Iterator[tuple[int, list[str]]]:
    """Each row under the header, with the line on which it starts."""
    text = io.TextIOWrapper(io.BytesIO(data), "utf-8", newline="")
    reader = csv.reader(text, delimiter=delimiter, strict=True, skipinitialspace=not verbatim)
    width, line = len(headers), 1
    named = max((number for number, header in enumerate(headers, 1) if header.strip()), default=0)
    try:
        for number, row in enumerate(reader):
            if number > skip and len(row) == width:
                yield line, row
            elif number > skip and "".join(row).strip():
                if len(row) < named or "".join(row[width:]).strip():
                    raise EnfiladeError(
                        f"{path.name}, line {line}: the header has {width} cells and this row has {len(row)}. "
                        f"Look for a missing cell, a stray quote, or a {delimiter!r} outside quotes."
                    )
                yield line, (row + [""] * width)[:width]
            line = reader.line_num + 1
    except csv.Error as error:
        problem = 'a quote is not closed, or a quote inside a quoted cell is not doubled ("")'
        if "limit" in str(error):
            problem = f"a cell is longer than the limit of {CELL_CHARACTERS:,} characters, or {problem}"
        raise EnfiladeError(f"{path.name}, line {line}: {problem}.") from None


def read_regular(path: Path, data: bytes, delimiter: str, headers: list[str]) -> Sheet | None:
    """A long log as a rule has one full row a line, and no delimiter in a cell. Polars can read that."""
    if len(data) < MEGABYTE or len(headers) < 2:
        return None
    names = list(map(header_name, headers))
    lines = data.count(b"\n") + (not data.endswith(b"\n"))
    if data.count(delimiter.encode()) != lines * (len(names) - 1) or len({*names, ""}) <= len(names):
        return None
    source = path if path.stat().st_size == len(data) and data.isascii() else data
    cells = pl.scan_csv(source, separator=delimiter, infer_schema=False, new_columns=names, glob=False)
    whole = pl.any_horizontal(pl.all() != "")
    if b'"' in data:
        whole &= ~pl.any_horizontal(pl.all().str.contains(f'["\n{delimiter}]').fill_null(False))
    try:
        # Polars refuses a long row, and with none of those the count above leaves no room for a short one.
        rows = cells.select(whole.sum()).collect(engine="streaming").item()
    except pl.exceptions.PolarsError:
        return None
    return Sheet(path.name, cells, range(2, lines + 1)) if rows == lines - 1 else None
