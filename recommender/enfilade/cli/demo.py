"""`demo`."""

import shlex
import shutil
import sys

import click

from enfilade.cli.app import main
from enfilade.cli.output import format_option, say, show
from enfilade.cli.recommend import rows

NEXT = """
Try next:
  {enfilade} recommend --theme {theme} --explain
  {enfilade} tour --minutes 45 --start entrance --map tour.svg
  {enfilade} evaluate --task next
  {enfilade} serve
  {enfilade} db credentials

Neo4j Browser is at {browser}
Sign in with those credentials, and paste:
  MATCH path = (:Visitor {{id: '{visitor}'}})-[:VIEWED|RECOMMENDED]->() RETURN path

The demo's database keeps running until:
  {enfilade} db stop"""


@main.command()
@format_option
def demo(style: str) -> None:
    """Take a simulated museum from files to recommendations.

    It lives in a home of its own. --home, ENFILADE_HOME and NEO4J_URI are ignored, so that it can never write
    to a real museum.

    \b
    Example:
      enfilade demo
    """
    from enfilade.guide import Guide
    from enfilade_cypher.database import Database
    from enfilade_cypher.server import LocalServer
    from enfilade_cypher.settings import configured_server, own_home
    from enfilade_loader.files import write_folder
    from enfilade_loader.sample import generate

    home = own_home("demo")
    server, folder = LocalServer(home), home / "simulated-museum"
    with Guide(Database(server.start()), home) as guide:
        shutil.rmtree(folder, ignore_errors=True)
        write_folder(generate("S", seed=0), folder)
        say(f"1. Wrote a simulated museum's files to {folder}")
        guide.load(folder)
        museum = guide.museum
        say(
            f"2. Loaded {len(museum.works)} presentations, {len(museum.positions)} positions and "
            f"{len(museum.views):,} views by {len(museum.visitors)} visitors into Neo4j"
        )
        say(
            f"3. Linked them: {museum.nearby.nnz} NEARBY, {museum.similar_to.nnz} SIMILAR_TO and "
            f"{museum.similar_theme.nnz} SIMILAR_THEME edges"
        )
        say(f"4. Wrote {guide.score()['recommendations']:,} RECOMMENDED edges back\n")
        visitor = museum.visitors[0]
        answer = guide.recommend(visitor=visitor, top=5, explain=True)
    say(f"What the simulated visitor {visitor} might see:")
    show(style, rows(answer), answer)
    program = "enfilade" if shutil.which("enfilade") == sys.argv[0] else shlex.quote(sys.argv[0])
    command = f"{'NEO4J_URI= ' if configured_server() else ''}{program} --home {shlex.quote(str(home))}"
    theme = shlex.quote(museum.themes.ids[0])
    click.echo(
        NEXT.format(enfilade=command, theme=theme, browser=server.browser_url(), visitor=visitor), err=True
    )
