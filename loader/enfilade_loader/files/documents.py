"""JSON and JSON Lines, within the limits."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import polars as pl

from enfilade_cypher.errors import EnfiladeError
from enfilade_loader.files.delimited import as_utf8
from enfilade_loader.files.limits import DOCUMENT_BYTES, NESTING, contents, too_deep
from enfilade_loader.files.sheet import Sheet, check_width, tidy


def parse(path: Path, text: bytes, first_line: int = 1, digits: bool = False) -> Any:
    """With `digits`, numbers stay as they were written, so that the id 54.30 is not 54.3."""
    keep = str if digits else None
    try:
        document = json.loads(text, parse_float=keep, parse_int=keep, parse_constant=keep, strict=False)
    except json.JSONDecodeError as error:
        place = f"line {first_line + error.lineno - 1}, column {error.colno}"
        raise EnfiladeError(f"{path.name}, {place}: this is not JSON ({error.msg}).") from None
    except ValueError as error:
        raise EnfiladeError(f"{path.name} is not JSON that can be read: {error}.") from None
    except RecursionError:
        raise too_deep(path) from None
    level = [document]
    for _ in range(NESTING + 1):
        inside = (
            one.values() if isinstance(one, dict) else one for one in level if isinstance(one, dict | list)
        )
        if not (level := [item for items in inside for item in items]):
            return document
    raise too_deep(path)


def read_json(path: Path, digits: bool = False, limit: int = DOCUMENT_BYTES) -> Any:
    return parse(path, as_utf8(contents(path, limit)), digits=digits)


def read_json_lines(path: Path) -> dict[int, Any]:
    lines = enumerate(as_utf8(contents(path, DOCUMENT_BYTES)).splitlines(), 1)
    return {number: parse(path, line, number, digits=True) for number, line in lines if line.strip()}


def listed(document: Any) -> dict[int, Any]:
    """A document's records by number: its list, the longest list of records that it wraps, or itself."""
    if isinstance(document, dict):
        lists = [
            one for one in document.values() if isinstance(one, list) and one and isinstance(one[0], dict)
        ]
        single = "@context" in document and "@graph" not in document and "id" in document
        document = max(lists, key=len) if lists and not single and "title" not in document else [document]
    return dict(enumerate(document if isinstance(document, list) else [document], 1))


def sheet_of(name: str, records: Iterable[tuple[int | str, Any]], unit: str) -> Sheet:
    """A row for each record. A nested object gives columns such as `location.room`."""
    rows, places = [], []
    for place, record in records:
        if not isinstance(record, dict):
            raise EnfiladeError(f"{name}, {unit} {place}: expected an object with a key for each column.")
        rows.append(flatten(record))
        places.append(place)
    headers = list(dict.fromkeys(header for row in rows for header in row))
    check_width(name, len(headers))
    try:
        cells = pl.DataFrame(
            {str(at): column([row.get(key) for row in rows]) for at, key in enumerate(headers)}
        )
    except UnicodeEncodeError as error:
        raise EnfiladeError(f"{name} holds half of a character, in {error.object[:60]!a}.") from None
    sheet = tidy(name, cells, headers, places)
    sheet.unit = unit
    return sheet


def flatten(value: Any, name: str = "") -> dict[str, Any]:
    if isinstance(value, dict):
        inner = (flatten(item, f"{name}.{key}" if name else key) for key, item in value.items())
        return {key: item for cells in inner for key, item in cells.items()}
    if not isinstance(value, list):
        return {name: value}
    gathered: dict[str, list[Any]] = {}
    for one in value:
        for key, item in flatten(one, name).items():
            gathered.setdefault(key, []).extend(item if isinstance(item, list) else [item])
    return gathered


def column(cells: list[Any]) -> pl.Series:
    def text(cell: Any) -> str | None:
        return cell if cell is None or isinstance(cell, str) else json.dumps(cell, default=str).strip('"')

    kinds = set(map(type, cells)) - {type(None)}
    if list in kinds:
        lists = [
            cell if cell is None else list(map(text, cell if isinstance(cell, list) else [cell]))
            for cell in cells
        ]
        return pl.Series(lists, dtype=pl.List(pl.String))
    return (
        pl.Series(cells, dtype=pl.Boolean)
        if kinds == {bool}
        else pl.Series(map(text, cells), dtype=pl.String)
    )
