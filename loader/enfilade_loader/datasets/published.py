"""What the converters share: reading a published file, and leaving out views of unknown works."""

from collections.abc import Callable
from pathlib import Path

import polars as pl

from enfilade_cypher.errors import EnfiladeError

Report = Callable[[str], None]


def require(path: Path) -> Path:
    if not path.exists():
        raise EnfiladeError(f"{path} is missing. SOURCE must be the folder that holds {path.name}.")
    return path


def read_text_cells(path: Path) -> pl.DataFrame:
    """A CSV file as trimmed text, with empty cells as null."""
    table = pl.read_csv(require(path), infer_schema=False, glob=False)
    return table.select(pl.all().str.strip_chars().replace("", None))


def unix_time(column: str) -> pl.Expr:
    return (pl.col(column).cast(pl.Int64) * 1_000_000).cast(pl.Datetime("us", "UTC"))


def in_catalogue(views: pl.DataFrame, presentations: pl.DataFrame, what: str, report: Report) -> pl.DataFrame:
    known = views.filter(pl.col("presentation").is_in(presentations["id"].implode()))
    if missing := len(views) - len(known):
        report(f"Left out {missing:,} of {len(views):,} {what}: they name items outside the catalogue.")
    return known
