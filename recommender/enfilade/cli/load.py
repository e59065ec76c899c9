"""Commands that bring a museum in and out of the graph."""

from __future__ import annotations

import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from enfilade.cli.app import main, open_guide
from enfilade.cli.output import format_option, printable, say, show
from enfilade_cypher.errors import EnfiladeError, UnknownId

if TYPE_CHECKING:
    from enfilade_loader.files import Mapping
    from enfilade_loader.graph import LoadReport

T = TypeVar("T")

language_option = click.option("--language", help="The texts' language, such as french or fr. It is kept.")


def _given(options: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in options.items() if value is not None}


def _with_consent(act: Callable[[bool], T], yes: bool) -> T:
    """Where a step needs consent and someone is at the terminal, ask them."""
    from enfilade_loader.graph import NeedsConsent

    try:
        return act(yes)
    except NeedsConsent as error:
        if not sys.stdin.isatty():
            raise
        click.confirm(f"{error.what} Go on?", abort=True, err=True)
    return act(True)


@main.command()
@click.argument("path", type=click.Path(exists=True, path_type=Path))
@click.option("--dry-run", is_flag=True, help="Show what would change, and write nothing.")
@click.option("--yes", "-y", is_flag=True, help="Accept a proposed mapping, and retiring most of a source.")
@click.option("--source", help="The name that this file's works are kept under. [default: from the file]")
@language_option
@click.option("--mapping", type=click.Path(exists=True, dir_okay=False), help="Read by this mapping file.")
@click.option("--propose", is_flag=True, help="Print the proposed mapping as a file to edit, and stop.")
@click.option("--dates", type=click.Choice(["day-first", "month-first"]), help="How to read 03/04/2024.")
@click.option("--decimal", type=click.Choice(["point", "comma"]), help="How to read 1,250.")
@click.option("--separator", help="What stands between the themes in one cell.")
@format_option
def load(path: Path, yes: bool, propose: bool, style: str, **options: Any) -> None:
    """Check, load and link a folder, a wide export or a visit log.

    \b
    Example:
      enfilade load collection.xlsx --dry-run
      enfilade load loans.csv --source loans --yes
    """
    from enfilade_loader import files
    from enfilade_loader.graph.mappings import mapping_file

    if propose:
        if not (proposal := files.propose(path)):
            raise EnfiladeError(f"{path} needs no mapping.")
        click.echo(proposal.dumps(), nl=False)
        return
    guide, options = open_guide(), _given(options)
    file = mapping_file(guide.home, options.get("source") or files.source_name(path))
    if "mapping" not in options:
        if guide.kept_mapping(path, options.get("source")):
            say(f"Reading by the mapping of the last load: {file if file.exists() else 'kept in the graph'}")
        elif proposal := files.propose(path):
            _offer(proposal, path, accepted=yes or options["dry_run"])
            options["mapping"] = proposal
    report = _with_consent(lambda agreed: guide.load(path, yes=agreed, **options), yes)
    _show_load(report, style)
    if "mapping" in options and not report.dry_run:
        say(f"The mapping is kept for the next load, and can be edited: {file}")


def _offer(proposal: Mapping, path: Path, *, accepted: bool) -> None:
    say(f"Proposed mapping for {path.name}:")
    rows = proposal.rows(path)
    width = max((len(row["columns"]) for row in rows), default=0)
    for row in rows:
        for number, sample in enumerate(row["sample"].split("\n")):
            role, columns = ("", "") if number else (row["role"], row["columns"])
            say(printable(f"  {role:<13}{columns:<{width}}  {sample}"))
    if not accepted and not (sys.stdin.isatty() and click.confirm("Load it so?", default=True, err=True)):
        raise EnfiladeError(
            "Nothing was written. Accept this mapping with --yes, or save it with --propose > mapping.toml, "
            "edit that, and load with --mapping mapping.toml."
        )


def _show_load(report: LoadReport, style: str) -> None:
    from dataclasses import asdict

    from enfilade_loader.graph.report import some

    show(style, report.counts(), asdict(report) | {"notes": report.notes()})
    if report.dry_run and (works := report.tables.get("presentations")):
        for kind, ids in vars(works).items():
            if ids:
                say(f"Would be {kind}: {some(ids, 20)}")
    for note in report.notes():
        say(note)
    if not report.counts() and not report.settings:
        say(f"The graph already holds all of the source {report.source!r}.")
    elif report.dry_run:
        say(f"This was a dry run of the source {report.source!r}: nothing was written.")
    else:
        say(f"Loaded the source {report.source!r}.")


@main.command()
@click.option("--similar-to", type=float, help="Link works whose cosine is above this; 0.2 at first.")
@click.option("--similar-to-most", type=int, help="The most such links from one work.")
@click.option("--similar-theme", type=float, help="Link themes whose cosine is above this; 0.4 at first.")
@click.option("--nearby", type=int, help="Link each position to this many nearest; 3 at first.")
@click.option("--nearby-most", type=int, help="And to up to this many on a tie; 6 at first.")
@language_option
@format_option
def link(style: str, **settings: Any) -> None:
    """Bring NEARBY, SIMILAR_TO and SIMILAR_THEME up to date. A threshold given here is kept.

    \b
    Example:
      enfilade link --similar-to 0.3
    """
    report = open_guide().link(**_given(settings))
    show(style, [{"relationship": type, **counts} for type, counts in report.items()], report)


@main.command()
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
@click.option("--yes", "-y", is_flag=True, help="Replace tables there that are not an earlier export.")
@format_option
def export(folder: Path, yes: bool, style: str) -> None:
    """Write the whole museum as tables. They load back as the same graph.

    \b
    Example:
      enfilade export museum-copy
    """
    guide = open_guide()
    tables = _with_consent(lambda agreed: guide.export(folder, yes=agreed), yes)
    show(style, [{"table": table, "rows": len(frame)} for table, frame in tables.frames.items()])


@main.command()
@click.argument("name", required=False)
@click.argument("value", required=False)
@format_option
def settings(name: str | None, value: str | None, style: str) -> None:
    """Show the museum's settings, or change one. An empty VALUE restores the default.

    \b
    Example:
      enfilade settings
      enfilade settings language french
    """
    key = name and name.replace("-", "_")
    found = open_guide().settings(**({key: value} if key and value is not None else {}))
    if key:
        if key not in found and value is None:
            raise UnknownId("setting", key, found)
        found = {key: found.get(key)}
    show(style, [{"setting": setting, "value": chosen} for setting, chosen in found.items()], found)
