"""Commands that write a museum's folder without a database: from a public data set, or simulated."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import click

from enfilade.cli.app import main
from enfilade.cli.output import format_option, say, show
from enfilade_cypher.errors import EnfiladeError

if TYPE_CHECKING:
    from enfilade_loader.tables import Tables

folder_argument = click.argument("folder", type=click.Path(file_okay=False, path_type=Path))


def _holds_another_museum(folder: Path, tables: Tables) -> bool:
    import msgspec

    from enfilade_loader.files.saved import RECORDS
    from enfilade_loader.tables import COLUMNS

    if not any(file.stem in COLUMNS for file in folder.glob("*.*")):
        return False
    try:
        return msgspec.json.decode((folder / RECORDS).read_bytes()) != tables.records
    except (FileNotFoundError, msgspec.DecodeError):
        return True


def _write(tables: Tables, folder: Path, style: str) -> None:
    import shlex

    from enfilade_loader.files import write_folder

    if _holds_another_museum(folder, tables):
        raise EnfiladeError(f"{folder} holds another museum's tables. Choose a new folder.")
    write_folder(tables, folder)
    show(style, [{"table": name, "rows": len(frame)} for name, frame in tables.frames.items()])
    say(f"Wrote {tables.records['settings']['name']}. Next: enfilade load {shlex.quote(str(folder))}")


@main.command()
@click.argument("kind", type=click.Choice(["bird", "flickr", "movielens", "jester"]))
@click.argument("source", type=click.Path(path_type=Path))
@folder_argument
@click.option("--city", help="Which Flickr city, where SOURCE holds several: Edinburgh or Edin, for one.")
@format_option
def convert(kind: str, source: Path, folder: Path, city: str | None, style: str) -> None:
    """Turn a public data set's own files into a museum's folder.

    SOURCE is the folder of published files, and FOLDER is where the tables go.

    \b
    Examples:
      enfilade convert bird BIRD/data nancy
      enfilade convert flickr tour-cikm16/data edinburgh --city Edinburgh
    """
    from enfilade_loader import datasets

    _write(datasets.convert(kind, source, city, report=say), folder, style)


@main.command()
@folder_argument
@click.option(
    "--size",
    type=click.Choice(["S", "M", "L"], case_sensitive=False),
    default="S",
    help="S has 309 presentations, M 5,000 and L 50,000.",
)
@click.option("--seed", type=click.IntRange(min=0), default=0, help="The same seed gives the same museum.")
@format_option
def sample(folder: Path, size: str, seed: int, style: str) -> None:
    """Write a simulated museum, with its plan and visits, to FOLDER.

    \b
    Example:
      enfilade sample museum --size M --seed 1
    """
    from enfilade_loader.sample import generate

    _write(generate(size, seed), folder, style)
