"""`tour`."""

from __future__ import annotations

from pathlib import Path
from typing import IO, TYPE_CHECKING, Any

import click

from enfilade.cli.app import main, open_guide
from enfilade.cli.output import printable, say, show
from enfilade.cli.queries import batch_options, given, options, read_queries, show_batch, taste_options

if TYPE_CHECKING:
    from enfilade.tours.shapes import Tour


def _group(
    _context: click.Context, _option: click.Parameter, members: tuple[str, ...]
) -> list[dict[str, Any]]:
    return [{"themes": [theme.strip() for theme in member.split("|") if theme.strip()]} for member in members]


route_options = options(
    click.option(
        "--stops", type=int, help="How many works to see.  [default: 8, or as many as fill the time]"
    ),
    click.option("--minutes", type=float, help="The time for walking and viewing together."),
    click.option("--start", metavar="POSITION", help="Where to set off.  [default: the first stop]"),
    click.option("--end", metavar="POSITION", help="Where to finish.  [default: the last stop]"),
    click.option("--step-free", is_flag=True, help="Use only ways that the museum says are step-free."),
    click.option("--pace", type=float, help="Metres a second.  [default: 0.8]"),
    click.option(
        "--include", multiple=True, metavar="ID", help="A work that must be a stop. May be repeated."
    ),
    click.option("--exclude", multiple=True, metavar="ID", help="A work to leave out. May be repeated."),
    click.option(
        "--ticket", "tickets", multiple=True, metavar="NAME", help="A ticket held. May be repeated."
    ),
    click.option("--fixed", metavar="NAME", help="Walk a tour that a curator has published."),
)


@main.command()
@route_options
@taste_options
@click.option(
    "--companion",
    "group",
    multiple=True,
    callback=_group,
    metavar="THEME[|THEME]",
    help="The interests of one more person in the group. May be repeated.",
)
@click.option(
    "--method", metavar="NAME", help="Take preferences from this method.  [default: the model of taste]"
)
@click.option("--done", multiple=True, metavar="ID", help="A stop already made. Repeat it, oldest first.")
@click.option("--spent", type=float, help="Minutes already spent.")
@click.option("--explore", is_flag=True, help="Favour works whose rating would tell most about your taste.")
@click.option("--map", "drawing", type=click.Path(dir_okay=False), metavar="FILE.svg", help="Draw the tour.")
@batch_options
def tour(queries: IO[str] | None, drawing: str | None, style: str | None, **keys: Any) -> None:
    """Choose what to see, and plan the walk.

    \b
    Example:
      enfilade tour --minutes 45 --start entrance --end entrance --theme Maritime --map tour.svg
    """
    if drawing and (queries or not drawing.lower().endswith(".svg")):
        raise click.UsageError(
            "--map draws one tour, to a file whose name ends in .svg. It cannot go with --queries."
        )
    if queries is not None:
        batch = read_queries(queries, given(keys))
        show_batch(style, open_guide().tour_many(batch), rows)
        return
    guide = open_guide()
    planned = guide.tour(**given(keys))
    if drawing:
        Path(drawing).write_text(guide.tour_map(planned), encoding="utf-8")
    if style in (None, "table"):
        _print_itinerary(planned)
    else:
        show(style, rows(planned), planned)
        for note in planned.notes if style == "csv" else ():
            say(note)
    if drawing:
        say(f"Drew the map in {drawing}.")


def rows(tour: Tour) -> list[dict[str, Any]]:
    columns = ("id", "title", "position", "room", "floor", "arrival", "viewing", "reason")
    return [
        {"stop": number} | {name: getattr(stop, name) for name in columns} | {"metres": leg.metres}
        for number, (stop, leg) in enumerate(zip(tour.stops, tour.legs, strict=False), 1)
    ]


def _print_itinerary(tour: Tour) -> None:
    from enfilade.tours.itinerary import clock, summary

    def line(text: str, **style: Any) -> None:
        click.secho(printable(text), **style)

    line(f"{summary(tour)} · quality {tour.quality:.2f}", bold=True)
    line("")
    for number, leg in enumerate(tour.legs):
        if leg.directions and (number == 0 or not leg.directions.startswith(("Stay in", "You are in"))):
            line(f"{'':12}{leg.directions}" + (f" ({leg.metres:.0f} m)" if leg.metres else ""), dim=True)
        if number < len(tour.stops):
            stop = tour.stops[number]
            line(f"{clock(stop.arrival):>5}  {number + 1:>3}. {stop.title} [{stop.id}] — {stop.reason}")
    line(f"{clock(tour.minutes):>5}{'':7}End of the tour.")
    for note in tour.notes:
        line(f"Note: {note}")
