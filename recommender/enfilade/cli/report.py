"""`report`."""

from pathlib import Path

import click

from enfilade.cli.app import main, open_guide
from enfilade.cli.output import say


@main.command()
@click.argument("file", type=click.Path(dir_okay=False, writable=True, path_type=Path))
@click.option("--from", "start", metavar="DATE", help="The first day. [default: the first view]")
@click.option("--until", "--to", metavar="DATE", help="The last day. [default: the last view]")
def report(file: Path, start: str | None, until: str | None) -> None:
    """Write one HTML page for a director.

    It covers use, what is seen and missed, and gaps in the catalogue.

    \b
    Example:
      enfilade report autumn.html --from 2026-09-01 --until 2026-11-30
    """
    file.write_text(open_guide().report(start=start, until=until), encoding="utf-8")
    say(f"Wrote {file}.")
