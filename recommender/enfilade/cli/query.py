"""`query` and `browser`: the saved queries, in the terminal and in Neo4j Browser."""

import click

from enfilade.cli.app import main, open_guide
from enfilade.cli.output import format_option, say, show, to_json


@main.command()
@click.argument("name", required=False)
@click.option("--param", "-p", "given", multiple=True, metavar="NAME=VALUE", help="A parameter of the query.")
@click.option("--show", "text", is_flag=True, help="Print its Cypher, ready for Browser, and run nothing.")
@format_option
def query(name: str | None, given: tuple[str, ...], text: bool, style: str) -> None:
    """Run a saved query. With no name, list them. None can change the graph.

    \b
    Example:
      enfilade query
      enfilade query why-linked --param work=p1 --param other=p7
    """
    from enfilade_cypher import library

    if name is None:
        rows = [
            {
                "name": one.name,
                "parameters": [f"{key}={to_json(value)}" for key, value in one.defaults.items()],
                "shows": one.title if style == "table" else f"{one.title}. {one.about}",
            }
            for one in map(library.saved, library.names())
        ]
        return show(style, rows)
    chosen = library.saved(name)
    if text:
        return click.echo(library.for_browser(f"saved/{name}"), nl=False)
    if not all("=" in pair for pair in given):
        raise click.UsageError("Write each parameter as --param NAME=VALUE.")
    found = open_guide().saved_query(name, dict(pair.split("=", 1) for pair in given))
    say(chosen.about if found else "Nothing was found.")
    show(style, found)


@main.command()
@click.option("--port", type=click.IntRange(0, 65535), default=7475, help="On this computer only.")
@click.option("--open/--no-open", "launch", default=True, help="Open the page in your web browser.")
def browser(port: int, launch: bool) -> None:
    """Open Neo4j Browser with the saved queries and style. Runs until Ctrl-C.

    \b
    Example:
      enfilade browser
    """
    import os
    import sys
    from contextlib import suppress

    from enfilade_cypher.browser import Browser
    from enfilade_cypher.settings import configured_server

    guide = open_guide()
    password = "in NEO4J_PASSWORD" if configured_server() else "that `enfilade db credentials` shows"
    with Browser(guide.database, port) as server, suppress(KeyboardInterrupt):
        click.echo(server.address)
        say(f"Sign in there as {guide.database.credentials.username}, with the password {password}.")
        say("The saved queries are under the star at the top left. Ctrl-C ends this.")
        # With no display, a text browser would take over the terminal.
        if launch and (sys.platform != "linux" or {"DISPLAY", "WAYLAND_DISPLAY"} & set(os.environ)):
            click.launch(server.address)
        server.serve_forever()
