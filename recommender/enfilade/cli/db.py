"""`enfilade db`: the home's own Neo4j server, its backups, and the ways to sign in."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import click

from enfilade.cli.app import home, main, open_guide
from enfilade.cli.output import format_option, say, show
from enfilade_cypher.errors import EnfiladeError

if TYPE_CHECKING:
    from enfilade_cypher.server import LocalServer


@main.group()
def db() -> None:
    """Manage the local Neo4j server. Any command that needs it starts it.

    \b
    Example, to sign in to Neo4j Browser:
      enfilade db credentials
    """


@db.command()
@click.option("--gds", is_flag=True, help="Add the Graph Data Science library, and keep it from now on.")
def start(gds: bool) -> None:
    """Start the server, fetching it the first time. It runs until `db stop`.

    \b
    Example:
      enfilade db start --gds
    """
    server = _local("start")
    say(f"Neo4j is running at {server.start(gds=gds).uri}")
    say(f"Browser is at {server.browser_url()}")
    say("Sign in with the password that `enfilade db credentials` shows.")


@db.command()
def stop() -> None:
    """Stop the server. The museum is kept.

    \b
    Example:
      enfilade db stop
    """
    say("Neo4j is stopped." if _local("stop").stop() else "Neo4j was not running.")


@db.command()
@format_option
def status(style: str) -> None:
    """Say whether the server is running, and where.

    \b
    Example:
      enfilade db status --format json
    """
    from dataclasses import asdict

    from enfilade_cypher.server import LocalServer, Status
    from enfilade_cypher.settings import configured_server

    if configured := configured_server():
        from enfilade_cypher.database import Database

        Database.open(home()).close()
        found = Status(True, uri=configured.uri)
    else:
        found = LocalServer(home()).status()
    _show(style, asdict(found) | {"home": str(home())})


@db.command()
@format_option
def credentials(style: str) -> None:
    """Show how to sign in, from Browser or a driver. Starts the local server if need be.

    \b
    Example:
      enfilade db credentials
    """
    from dataclasses import asdict

    from enfilade_cypher.server import LocalServer
    from enfilade_cypher.settings import configured_server

    if configured := configured_server():
        _show(style, asdict(configured) | {"browser": None})
    else:
        server = LocalServer(home())
        _show(style, asdict(server.start()) | {"browser": server.browser_url()})


@db.command()
@click.option("--replace", is_flag=True, help="Make a new token, and retire the present one.")
@format_option
def token(replace: bool, style: str) -> None:
    """Show the staff token, which opens the curators' pages.

    \b
    Example:
      enfilade db token --replace
    """
    from enfilade_cypher.server import replace_staff_token, staff_token

    found = {"token": replace_staff_token(home()) if replace else staff_token(home())}
    if style == "table":
        click.echo(found["token"])
    else:
        show(style, [found], found)
    if replace:
        say("Restart `enfilade serve`, and give staff the new token.")


@db.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
def backup(file: Path) -> None:
    """Write the whole museum to FILE. A running server pauses for a few seconds.

    \b
    Example:
      enfilade db backup monday.zip
    """
    from enfilade_cypher.server.backup import backup

    backup(_local("back up"), file)
    say(f"Backed up to {file}. It holds visitors' data and the staff token, so keep it private.")


@db.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--yes", "-y", is_flag=True, help="Replace the present museum without asking.")
def restore(file: Path, yes: bool) -> None:
    """Replace the museum with the one in FILE. Nothing changes unless FILE opens.

    \b
    Example:
      enfilade db restore monday.zip
    """
    from enfilade_cypher.server.backup import restore

    server = _local("restore")
    if server.exists and not yes:
        say(f"{server.home} already has a database. Restoring replaces it; --yes skips this question.")
        click.confirm("Replace it?", abort=True, err=True)
    restore(server, file)
    if erased := open_guide().erase_again():
        say(f"Visitors erased since the backup, and now erased again: {erased:,}.")
    say(f"Restored {file}.")


def _local(action: str) -> LocalServer:
    from enfilade_cypher.server import LocalServer
    from enfilade_cypher.settings import configured_server

    if configured := configured_server():
        raise EnfiladeError(
            f"NEO4J_URI names {configured.uri}, a server that Enfilade does not run and so cannot {action}. "
            "Use that server's own tools, or unset NEO4J_URI to use the local one."
        )
    return LocalServer(home())


def _show(style: str, facts: dict[str, object]) -> None:
    if style != "table":
        show(style, [facts], facts)
        return
    for name, value in facts.items():
        if value is not None:
            click.echo(f"{name:<10}{('yes' if value else 'no') if isinstance(value, bool) else value}")
