"""A museum that is already in Enfilade's tables: a folder of them, or a workbook with a sheet for each."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import msgspec
import polars as pl

from enfilade_cypher.errors import EnfiladeError
from enfilade_loader.files.checks import check_together, read_table
from enfilade_loader.files.documents import read_json
from enfilade_loader.files.formats import TABLES, format_of, read_sheets, unpacked
from enfilade_loader.files.limits import TABLE_BYTES
from enfilade_loader.files.plan import PLAN, read_plan
from enfilade_loader.files.saved import MANIFEST, RECORDS, SCORED, TYPES, Written
from enfilade_loader.files.sheet import Sheet, Spelling, plain
from enfilade_loader.tables import COLUMNS, SCORES, Tables

NAMES = [table for table in COLUMNS if table != "walls"]


def table_files(folder: Path) -> dict[str, Path]:
    found: dict[str, Path] = {}
    for path in sorted(folder.iterdir()):
        table = unpacked(path).stem.strip().lower()
        if table in NAMES and format_of(path) in TABLES:
            if table in found:
                raise EnfiladeError(f"{folder} has both {found[table].name} and {path.name}. Keep one.")
            found[table] = path
    return found


def read_folder(folder: Path, spelling: Spelling) -> Tables:
    manifest = read_beside(folder / MANIFEST, dict[str, Written])
    paths, sheets = table_files(folder), {}
    for table, path in paths.items():
        written = manifest.get(table, Written())
        sheets[table] = next(iter(read_sheets(path, written.checksum).values()))
        sheets[table].types = {name: TYPES[kind] for name, kind in written.types.items() if kind in TYPES}
    read = {*paths.values(), folder / MANIFEST, folder / RECORDS, folder / SCORED}
    unread = [
        path.name for path in sorted(folder.iterdir()) if format_of(path) in TABLES and path not in read
    ]
    tables = read_tables(sheets | dict.fromkeys(unread), spelling)
    if (folder / PLAN).exists():
        tables.frames["walls"] = read_plan(folder / PLAN)
    tables.records.update(read_beside(folder / RECORDS, dict[str, Any]))
    return replace(tables, scores=read_scores(folder / SCORED)) if (folder / SCORED).exists() else tables


def read_scores(path: Path) -> pl.DataFrame:
    try:
        return pl.read_parquet(path, glob=False, schema=SCORES)
    except pl.exceptions.PolarsError:
        raise EnfiladeError(f"{path.name} is not as Enfilade wrote it. Export again, or delete it.") from None


def read_beside(path: Path, shape: Any) -> dict[str, Any]:
    try:
        return msgspec.convert(read_json(path, limit=TABLE_BYTES), shape) if path.exists() else {}
    except msgspec.ValidationError as error:
        raise EnfiladeError(f"{path.name} is not as Enfilade wrote it: {error}.") from None


def read_tables(named: Mapping[str, Sheet | None], spelling: Spelling) -> Tables:
    """The sheets that are named for a table. The user is told of the others."""
    sheets = {plain(name): sheet for name, sheet in named.items() if sheet and plain(name) in NAMES}
    frames = {}
    for table, sheet in sheets.items():
        sheet.spelling = spelling
        frames[table] = read_table(table, sheet).rechunk()  # or the load would, and hold both
    check_together(frames, sheets)
    notes = [note for sheet in sheets.values() for note in sheet.notes]
    if others := [name for name in named if plain(name) not in NAMES]:
        notes.append(f"Not read, as no table has such a name: {', '.join(others[:10])}.")
    return Tables(frames, notes=tuple(notes))
