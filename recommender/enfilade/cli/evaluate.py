"""`evaluate` and `tune`."""

from __future__ import annotations

from typing import Any

import click

from enfilade.cli.app import main, open_guide
from enfilade.cli.output import format_option, say, show
from enfilade.cli.queries import cluster_option, options

_shared_options = options(
    click.option(
        "--method", "methods", multiple=True, metavar="NAME", help="Only this method. May be repeated."
    ),
    click.option("--mode", type=click.Choice(["general", "exhibit", "next"]), help="Only this mode."),
    click.option(
        "--search",
        type=click.Choice(["gradient", "grid"]),
        default="gradient",
        help="Learn edge weights and try other settings one at a time, or try every combination.",
    ),
    click.option(
        "--step", type=click.FloatRange(0.1, 1), default=0.25, help="Of the grid. The paper's is 0.1."
    ),
    click.option("--seed", type=click.IntRange(0), default=0, help="For samples and resampling."),
    cluster_option,
    format_option,
)


@main.command()
@click.option(
    "--task", default="paper", metavar="NAME", help="paper, likes, next, interview, adaptive or route."
)
@click.option(
    "--report", type=click.Path(dir_okay=False, writable=True), help="Also write an HTML report here."
)
@click.option(
    "--sample",
    type=click.IntRange(1),
    help="Put only this many queries. [default: all, unless they are very many]",
)
@click.option("--untuned", is_flag=True, help="Tune nothing, which is much quicker.")
@_shared_options
def evaluate(task: str, report: str | None, untuned: bool, search: str, style: str, **keys: Any) -> None:
    """Find which method works best on this museum's visits.

    The task `paper` hides one view at a time, `likes` predicts each like from the visitor's others, and `next`
    each stop from those before it. The graph is never changed.

    \b
    Example:
      enfilade evaluate --task next --report next.html
    """
    from pathlib import Path

    if report and not Path(report).parent.is_dir():
        raise click.BadParameter(f"The folder {Path(report).parent} does not exist.", param_hint="--report")
    guide = open_guide()
    study = guide.evaluate(task, search=None if untuned else search, **keys)
    rows = study.results
    if style == "table":
        rows = [{name: _short(row.get(name)) for name in study.brief or row} for row in rows]
    show(style, rows, {"task": task, "verdict": study.verdict, "notes": study.notes, "results": rows})
    say("\n".join([*study.notes, "", study.verdict]))
    if report:
        Path(report).write_text(study.page(guide.museum.settings.get("name"), task), "utf-8")
        say(f"Wrote {report}.")


@main.command()
@click.option("--show", "listing", is_flag=True, help="List the stored settings, and change nothing.")
@click.option("--reset", is_flag=True, help="Go back to the untuned settings.")
@_shared_options
def tune(listing: bool, reset: bool, style: str, **keys: Any) -> None:
    """Fit each method's settings to this museum's visits.

    They are used from now on, if they beat the untuned ones on visitors that had no part in choosing them.

    \b
    Example:
      enfilade tune --method unified-graph --mode general
    """
    if listing and reset:
        raise click.UsageError("Give --show or --reset, not both.")
    guide = open_guide()
    if listing or reset:
        rows = (guide.reset_tunings if reset else guide.tunings)(keys["methods"], keys["mode"])
        notes = ["These are no longer used."] * reset if rows else ["No settings are stored."]
    else:
        rows, notes = guide.tune(**keys)
    show(style, rows, {"results": rows})
    for note in notes:
        say(note)


def _short(value: Any) -> Any:
    return round(value, 4) if isinstance(value, float) else value
