"""A file or a folder of Linked Art or LIDO, read as one wide export whose mapping is known."""

from pathlib import Path
from typing import Any

import polars as pl

from enfilade_loader.files.documents import listed, read_json, read_json_lines, sheet_of
from enfilade_loader.files.formats import JSON, JSON_LINES, format_of
from enfilade_loader.files.headers import HEADERS
from enfilade_loader.files.lido import lido_rows
from enfilade_loader.files.linked_art import is_linked_art, linked_art_rows
from enfilade_loader.files.sheet import Sheet
from enfilade_loader.files.wide import read_wide

XML = (".xml", ".lido")


def standard_sheet(path: Path) -> Sheet | None:
    """A row for each object under the path, or None where there is none."""
    rows: dict[str, Any] = {}
    records: dict[str, Any] = {}
    for file in sorted(path.rglob("*")) if path.is_dir() else [path]:
        if path.is_dir() and (file.name.startswith(".") or not file.is_file()):
            continue
        within = f"{file.relative_to(path)}, " if path.is_dir() else ""
        if (suffix := format_of(file)) in XML:
            rows |= {f"{within}record {number}": row for number, row in enumerate(lido_rows(file), 1)}
        elif suffix in (*JSON, *JSON_LINES):
            found = listed(read_json(file, digits=True)) if suffix in JSON else read_json_lines(file)
            if any(map(is_linked_art, found.values())):
                records |= {f"{within}record {at}": one for at, one in found.items() if isinstance(one, dict)}
    rows |= linked_art_rows(records)
    used = {name for row in rows.values() for name, value in row.items() if value} | {"id", "title"}
    kept = ((place, {name: row[name] for name in row if name in used}) for place, row in rows.items())
    return sheet_of(path.name, kept, "") if rows else None


def read_standard(sheet: Sheet) -> dict[str, pl.DataFrame]:
    return read_wide(sheet, {role: [role] for role in HEADERS["catalogue"] if role in sheet.headers})
