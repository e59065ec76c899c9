"""Nodes' properties as the columns of a table, although a graph does not hold a property to one type."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Any

import polars as pl

from enfilade_cypher.values import native
from enfilade_loader.tables import FLAG, NUMBER, TEXT, TIME

_TYPES: dict[frozenset[type], pl.DataType] = {
    frozenset({int}): pl.Int64(),
    frozenset({float}): NUMBER,
    frozenset({int, float}): NUMBER,
    frozenset({bool}): FLAG,
    frozenset({datetime}): TIME,
}
_HOLDS = {dtype: kinds for kinds, dtype in _TYPES.items()}


def frame_of(rows: Sequence[Mapping[str, Any]], known: Mapping[str, pl.DataType]) -> pl.DataFrame:
    """The `known` columns that any row has, then the rest by name, less bookkeeping and pictures."""
    names = {name for row in rows for name, cell in row.items() if not isinstance(cell, bytes | bytearray)}
    others = sorted(name for name in names - known.keys() if not name.startswith("_"))
    return pl.DataFrame(
        [
            _column(name, [native(row.get(name)) for row in rows], known.get(name))
            for name in [*(name for name in known if name in names), *others]
        ]
    )


def _column(name: str, cells: list[Any], dtype: pl.DataType | None) -> pl.Series:
    """Mixed types make a column of text. A cell that a known column cannot hold is left empty."""
    dtype = dtype or _TYPES.get(frozenset(type(cell) for cell in cells if cell is not None), TEXT)
    if dtype == TEXT:
        cells = ["|".join(map(str, c)) if isinstance(c, list) else c if c is None else str(c) for c in cells]
    else:
        cells = [cell if type(cell) in _HOLDS.get(dtype, {list}) else None for cell in cells]
    return pl.Series(name, cells, dtype, strict=False)
