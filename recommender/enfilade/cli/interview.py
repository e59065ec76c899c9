"""`interview`."""

from __future__ import annotations

import textwrap
from typing import TYPE_CHECKING, Any

import click

from enfilade.cli.app import main, open_guide
from enfilade.cli.output import format_option, printable, say, show
from enfilade.cli.queries import given, taste_options
from enfilade.cli.tour import route_options, tour

if TYPE_CHECKING:
    from enfilade.guide import Guide

RATINGS = ["1", "2", "3", "4", "5"]
SKIP, ELSEWHERE, FINISH = "s", "n", "q"


@main.command()
@route_options
@taste_options
@click.option(
    "--cost", type=float, help="The quality that a question must add to be asked.  [default: rising]"
)
@click.option("--rise", type=float, help="What each question costs more than the one before.")
@click.option("--adaptive", is_flag=True, help="Ask nothing first. Plan again after each stop's rating.")
@click.option("--explore", is_flag=True, help="With --adaptive, favour works that would tell most about you.")
@click.option("--map", "drawing", type=click.Path(dir_okay=False), metavar="FILE.svg", help="Draw the tour.")
@format_option
def interview(
    cost: float | None, rise: float | None, adaptive: bool, drawing: str | None, style: str, **keys: Any
) -> None:
    """Ask about a few works, then plan a tour.

    Each question is the one whose answer is worth most to the tour. They end when the next would cost more
    than it is expected to gain. Nothing is stored.

    \b
    Example:
      enfilade interview --minutes 45 --start entrance
    """
    if adaptive and (cost is not None or rise is not None or drawing):
        raise click.UsageError("--cost, --rise and --map cannot go with --adaptive.")
    if keys["explore"] and not adaptive:
        raise click.UsageError("--explore needs --adaptive.")
    if drawing and not drawing.lower().endswith(".svg"):
        raise click.UsageError("--map needs a file whose name ends in .svg.")
    guide, keys = open_guide(), given(keys)
    if adaptive:
        made = _walk(guide, keys)
        show(style, made, {"stops": made})
        return
    # Planning first finds a mistake in the options before anyone has answered a question.
    stops = max(len(guide.tour(**keys).stops), 1)
    known = {name: keys[name] for name in ("visitor", "views", "themes") if name in keys}
    answers = _ask(guide, known | {"stops": stops, "cost": cost, "rise": rise})
    click.get_current_context().invoke(tour, drawing=drawing, style=style, answers=answers, **keys)


def _ask(guide: Guide, keys: dict[str, Any]) -> list[dict[str, Any]]:
    answers: list[dict[str, Any]] = []
    step = guide.interview(**keys)
    if step.question:
        say(f"Rate each work from 1 (hate it) to 5 (love it). Type {SKIP} to skip one, {FINISH} to finish.")
    while step.question:
        _describe(guide, f"Question {step.asked + 1}", step.question.id)
        reply = _reply(SKIP, FINISH)
        if reply == FINISH:
            break
        answers.append({"presentation": step.question.id, "rating": None if reply == SKIP else int(reply)})
        step = guide.interview(answers=answers, **keys)
    if step.done:
        say(f"\nNo more questions: the next would add {step.gain:.2f} to the tour, and cost {step.cost:.2f}.")
    say("")
    return answers


def _walk(guide: Guide, keys: dict[str, Any]) -> list[dict[str, Any]]:
    from enfilade.query import checked
    from enfilade.tours.adaptive import declined, visited
    from enfilade.tours.shapes import TourRequest

    request = checked(keys, TourRequest)
    rest, made = guide.plan_tour(request), list[dict[str, Any]]()
    for note in rest.notes:
        _say(f"Note: {note}")
    say(
        f"Rate each stop from 1 (hate it) to 5 (love it). Type {SKIP} to give no rating, "
        f"{ELSEWHERE} not to go there, {FINISH} to finish."
    )
    while rest.stops:
        stop = rest.stops[0]
        heading = f"Stop {len(made) + 1} of {len(made) + len(rest.stops)}"
        _describe(guide, heading, stop.id, stop.reason, rest.legs[0].directions)
        reply = _reply(SKIP, ELSEWHERE, FINISH)
        if reply == FINISH:
            break
        if reply == ELSEWHERE:
            request = declined(request, stop)
        else:
            rating = None if reply == SKIP else int(reply)
            request = visited(request, stop, rating)
            made.append(
                {"stop": len(made) + 1, "id": stop.id, "title": stop.title}
                | {"rating": rating, "minutes": round(request.spent, 1)}
            )
        rest = guide.plan_tour(request)
    say("")
    if not rest.stops and rest.legs:
        _say(rest.legs[-1].directions)
    say("End of the tour.")
    return made


def _describe(guide: Guide, heading: str, id: str, *details: str) -> None:
    works = guide.museum.works
    work = works.find(id)
    say("")
    _say(f"{heading}: {works.names[work]} [{id}]")
    text = textwrap.shorten(str(works.rows[work].get("text") or ""), 240, placeholder=" …")
    for line in filter(None, (*details, text)):
        _say(line, indent="  ")


def _say(text: str, indent: str = "") -> None:
    say(textwrap.fill(printable(text), 100, initial_indent=indent, subsequent_indent=indent))


def _reply(*letters: str) -> str:
    """A rating or one of the letters. An empty line skips, and the end of the input finishes."""
    choices = click.Choice([*RATINGS, *letters], case_sensitive=False)
    try:
        return click.prompt("  Your rating", SKIP, type=choices, show_default=False, err=True)
    except click.Abort as error:
        if isinstance(error.__context__, EOFError):
            return FINISH
        raise
