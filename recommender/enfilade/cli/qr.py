"""`qr`."""

from pathlib import Path

import click

from enfilade.cli.app import main, open_guide
from enfilade.cli.output import say


@main.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path), default="qr-codes.html")
@click.option(
    "--address",
    envvar="ENFILADE_PUBLIC_URL",
    metavar="URL",
    help="Where phones reach the guide. [default: $ENFILADE_PUBLIC_URL, or the setting public_url]",
)
@click.option("--position", "positions", multiple=True, metavar="ID", help="Only these positions.")
def qr(file: Path, address: str | None, positions: tuple[str, ...]) -> None:
    """Write a sheet of QR codes to print. One opens the guide, and each other a position.

    \b
    Example:
      enfilade qr codes.html --address https://guide.example.org
    """
    file.write_text(open_guide().qr_sheet(address, positions), encoding="utf-8")
    say(f"Wrote {file}. Open it in a browser and print it.")
