"""`recommend` and `score`."""

from __future__ import annotations

from typing import IO, TYPE_CHECKING, Any

import click

from enfilade.cli.app import main, open_guide
from enfilade.cli.output import format_option, say, show
from enfilade.cli.queries import (
    batch_options,
    cluster_option,
    given,
    method_options,
    read_queries,
    show_batch,
    taste_options,
)

if TYPE_CHECKING:
    from enfilade.query import Answer


@main.command()
@taste_options
@click.option(
    "--mode",
    type=click.Choice(["general", "exhibit", "next"]),
    help="Anywhere in the museum (the default), at one exhibit, or next from here.",
)
@click.option("--exhibit", metavar="ID", help="The exhibit to choose presentations at.")
@click.option("--rank", type=click.Choice(["presentation", "position", "theme"]), help="What to list.")
@click.option("--explain", is_flag=True, help="Say why each is suggested.")
@method_options
@batch_options
def recommend(queries: IO[str] | None, style: str | None, **keys: Any) -> None:
    """Say what to see.

    With nothing to go on, the answer is the most popular works.

    \b
    Example:
      enfilade recommend --view p12=5 --view p40 --explain
    """
    if queries is None:
        answer = open_guide().recommend(**given(keys))
        if answer.fallback:
            say(answer.fallback)
        elif not answer.items:
            say("Nothing is left to suggest.")
        show(style or "table", rows(answer), answer)
        return
    batch = read_queries(queries, given(keys))
    show_batch(style, open_guide().recommend_many(batch), rows)


@main.command()
@click.option(
    "--visitor", "visitors", multiple=True, metavar="ID", help="Only this visitor. May be repeated."
)
@click.option("--mode", type=click.Choice(["general", "next"]), help="[default: general]")
@method_options
@cluster_option
@format_option
def score(visitors: tuple[str, ...], style: str, **keys: Any) -> None:
    """Write each visitor's recommendations into the graph.

    They become RECOMMENDED edges, in place of that visitor's old ones.

    \b
    Example:
      enfilade score --top 5
    """
    written = open_guide().score(visitors or None, **given(keys))
    show(style, [written], written)


def rows(answer: Answer) -> list[dict[str, Any]]:
    return [
        {"rank": rank, "id": item.id, "title": item.title, "score": item.score}
        | ({"reason": item.reason} if item.reason else {})
        for rank, item in enumerate(answer.items, 1)
    ]
