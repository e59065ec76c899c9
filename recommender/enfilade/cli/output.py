"""Results go to standard output, as a table, JSON or CSV; messages and progress go to standard error."""

import sys
from collections.abc import Mapping, Sequence
from typing import Any

import click

Row = Mapping[str, Any]

STYLES = ("table", "json", "csv")

format_option = click.option(
    "--format", "style", type=click.Choice(STYLES), default="table", help="How to print."
)


def say(message: str) -> None:
    click.echo(message, err=True)


def printable(text: str) -> str:
    """A catalogue's words, with nothing in them that a terminal would obey."""
    return "".join(character if character.isprintable() else " " for character in text)


def to_json(value: Any) -> str:
    import msgspec

    return msgspec.json.encode(
        value, enc_hook=lambda odd: odd.tolist() if hasattr(odd, "tolist") else str(odd)
    ).decode()


def show(style: str, rows: Sequence[Row], document: Any = None) -> None:
    """Print rows. As JSON, `document` is printed in their place where it is given."""
    if style == "json":
        click.echo(to_json(rows if document is None else document))
        return
    columns = list(dict.fromkeys(name for row in rows for name in row))
    if style == "csv":
        _csv(columns, rows)
    elif rows:
        _table(columns, rows)


def _flat(value: Any) -> Any:
    if isinstance(value, list | tuple):
        return " | ".join(str(_flat(part)) for part in value)
    return to_json(value) if isinstance(value, dict) else value


def _csv(columns: list[str], rows: Sequence[Row]) -> None:
    import csv

    from enfilade_loader.cells import defuse

    writer = csv.writer(sys.stdout, lineterminator="\n")
    for cells in [columns, *([_flat(row.get(name)) for name in columns] for row in rows)] if rows else []:
        writer.writerow(defuse(cell) if isinstance(cell, str) else cell for cell in cells)


def _cell(value: Any) -> str:
    if isinstance(value, float):
        return f"{value:.0f}" if abs(value) >= 1000 else f"{value:.4g}"
    return "" if value is None else printable(str(_flat(value)))


def _table(columns: list[str], rows: Sequence[Row]) -> None:
    cells = [columns, *([_cell(row.get(name)) for name in columns] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    numeric = [all(isinstance(row.get(name), int | float | None) for row in rows) for name in columns]
    for number, line in enumerate(cells):
        padded = (c.rjust(w) if n else c.ljust(w) for c, w, n in zip(line, widths, numeric, strict=True))
        click.secho("  ".join(padded).rstrip(), bold=number == 0)
