"""The options and the file format that every command with a query shares."""

from collections.abc import Callable, Sequence
from typing import IO, Any

import click

from enfilade.cli.output import STYLES, Row, show, to_json
from enfilade_cypher.errors import EnfiladeError


def options(*decorators: Callable[[Any], Any]) -> Callable[[Any], Any]:
    def decorate(command: Any) -> Any:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return decorate


def _views(_context: click.Context, _option: click.Parameter, views: tuple[str, ...]) -> list[dict[str, Any]]:
    parts = [(view, *view.rpartition("=")) for view in views]
    return [
        {"presentation": id, "rating": int(rating)} if id and rating.isdecimal() else {"presentation": view}
        for view, id, _, rating in parts
    ]


def _steps(_context: click.Context, _option: click.Parameter, steps: str | None) -> int | str | None:
    return int(steps) if steps and steps.isdecimal() else steps


taste_options = options(
    click.option("--visitor", metavar="ID", help="Start from a stored visitor's views."),
    click.option(
        "--view",
        "views",
        multiple=True,
        callback=_views,
        metavar="ID[=RATING]",
        help="A work already seen, rated 1 to 5 if you like. Repeat it, oldest first.",
    ),
    click.option(
        "--theme", "themes", multiple=True, metavar="ID", help="A theme of interest. May be repeated."
    ),
    click.option("--at", metavar="POSITION", help="Where the visitor stands."),
)

method_options = options(
    click.option("--method", metavar="NAME", help="How to score.  [default: the museum's own]"),
    click.option("--top", type=int, help="How many to list.  [default: 10]"),
    click.option("--steps", callback=_steps, metavar="N|converged", help="Steps of the walk.  [default: 6]"),
    click.option("--engine", type=click.Choice(["python", "gds"]), help="Where the walk runs."),
)

cluster_option = click.option(
    "--cluster", metavar="ADDRESS", help="Spread the work over this Dask scheduler's workers."
)

batch_options = options(
    click.option(
        "--queries",
        type=click.File(encoding="utf-8-sig"),
        help="Answer each line of a JSON Lines file (- for standard input). Other options are its defaults.",
    ),
    click.option("--format", "style", type=click.Choice(STYLES), help="[default: table; json for --queries]"),
)


def given(keys: dict[str, Any]) -> dict[str, Any]:
    """The options that the user set, as a query's keys."""
    return {name: value for name, value in keys.items() if value not in (None, (), []) and value is not False}


def read_queries(file: IO[str], defaults: dict[str, Any]) -> list[dict[str, Any]]:
    import msgspec

    try:
        lines = file.read().split("\n")
    except UnicodeDecodeError:
        raise EnfiladeError(
            "The file of queries is not UTF-8, as JSON Lines must be. Save it again as UTF-8."
        ) from None
    queries = []
    for number, line in enumerate(lines, 1):
        if line.strip():
            try:
                queries.append(defaults | msgspec.json.decode(line, type=dict))
            except (msgspec.DecodeError, RecursionError) as error:
                raise EnfiladeError(
                    f"In the queries, line {number} is not one JSON object. {error}"
                ) from None
    return queries


def show_batch(style: str | None, answers: Sequence[Any], rows: Callable[[Any], Sequence[Row]]) -> None:
    """A line of JSON for each answer, or else one table with each query's number."""
    if style in (None, "json"):
        click.echo("".join(f"{to_json(answer)}\n" for answer in answers), nl=False)
    else:
        show(style, [{"query": number, **row} for number, one in enumerate(answers, 1) for row in rows(one)])
