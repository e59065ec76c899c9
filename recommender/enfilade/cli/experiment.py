"""`experiment` and its commands."""

from typing import Any

import click

from enfilade.cli.app import main, open_guide
from enfilade.cli.output import format_option, say, show

OUTCOME = click.Choice(["works", "rating", "followed", "minutes", "closing"])


@main.group()
def experiment() -> None:
    """Test on real visitors whether a change helps.

    \b
    Example:
      enfilade experiment create spring --arm none --arm default
    """


@experiment.command()
@click.argument("name")
@click.option(
    "--arm", "arms", multiple=True, metavar="[NAME=]ARM", help="Repeat it. The first is the control."
)
@click.option(
    "--factor",
    "factors",
    multiple=True,
    metavar="FACTOR=LEVEL,LEVEL",
    help="`method`, `tour` or a setting. Repeat it to test every combination.",
)
@click.option("--primary", type=OUTCOME, default="works", help="The one outcome that decides the test.")
@click.option("--parties", default=1000, help="How many you expect in all. `experiment size` tells you.")
@click.option("--baseline-days", default=0.0, help="First give nobody personalisation, for so long.")
@format_option
def create(name: str, factors: tuple[str, ...], style: str, **keys: Any) -> None:
    """Start an A/B test of arms, or a multivariable test of factors.

    An arm is `default`, `none` (no personalisation), `tour:NAME` (a fixed tour), a method, or
    `METHOD:SETTING=VALUE,SETTING=VALUE`.

    \b
    Example:
      enfilade experiment create spring --arm none --arm default --primary closing
      enfilade experiment create summer --arm default --arm strong=ease:regularisation=500
      enfilade experiment create autumn --factor method=default,ease --factor tour=planned,Highlights
    """
    levels = {
        factor.strip(): [level.strip() for level in listed.split(",")]
        for factor, _, listed in (text.partition("=") for text in factors)
    }
    if len(levels) < len(factors) or any("" in listed for listed in levels.values()):
        raise click.BadParameter("Give each factor once, as in method=default,ease.", param_hint="--factor")
    row = open_guide().create_experiment(name, factors=levels, **keys)
    show(style, [row], row)


@experiment.command("list")
@format_option
def list_experiments(style: str) -> None:
    """List the experiments, oldest first.

    \b
    Example:
      enfilade experiment list
    """
    rows = open_guide().experiments()
    if not rows:
        say("There are no experiments yet.")
    show(style, rows)


@experiment.command()
@click.argument("name")
@format_option
def stop(name: str, style: str) -> None:
    """Give everyone the ordinary guide again. The report stays.

    \b
    Example:
      enfilade experiment stop spring
    """
    row = open_guide().stop_experiment(name)
    show(style, [row], row)


@experiment.command()
@click.argument("name")
@click.option(
    "--page", "file", type=click.Path(dir_okay=False), help="Also write an HTML page with a plot here."
)
@format_option
def report(name: str, file: str | None, style: str) -> None:
    """Say how the arms compare. Look as often as you like.

    \b
    Example:
      enfilade experiment report spring --page spring.html
    """
    from pathlib import Path
    from textwrap import fill

    from msgspec.structs import asdict

    from enfilade.experiments.display import page, sections

    found = open_guide().experiment_report(name)
    if style == "table":
        for section in sections(found):
            click.secho(section.title, bold=True)
            click.echo(fill(section.text, 100))
            show(style, section.rows)
            click.echo()
        click.secho(fill(found.verdict, 100), bold=True)
    else:
        show(style, [asdict(figure) for figure in found.means + found.differences], found)
        say(found.verdict)
    if file:
        Path(file).write_text(page(found), "utf-8")
        say(f"Wrote {file}.")


@experiment.command()
@click.option("--effect", type=float, required=True, help="The least difference worth finding, per visitor.")
@click.option("--outcome", "--primary", type=OUTCOME, default="works", help="What that is a difference in.")
@click.option(
    "--arms", multiple=True, default=[2], help="How many. For factors, repeat it with each one's levels."
)
@click.option("--power", default=0.8, help="The chance of finding the effect.")
@click.option(
    "--spread", type=float, help="Its standard deviation between parties. [default: from past visits]"
)
@format_option
def size(style: str, **keys: Any) -> None:
    """Say beforehand how many visitors a test needs.

    \b
    Example:
      enfilade experiment size --outcome works --effect 2
    """
    from msgspec.structs import asdict

    found = open_guide().experiment_size(**keys)
    show(style, [asdict(found)], found)
    say(
        f"This takes about {found.visitors:,} visitors. Create the experiment with --parties {found.parties}."
    )


@experiment.command()
@click.argument("name")
@click.option("--arm", metavar="NAME", help="Adopt this arm, whatever the verdict.")
@format_option
def adopt(name: str, arm: str | None, style: str) -> None:
    """Stop an experiment, and make its winner the default.

    \b
    Example:
      enfilade experiment adopt spring
    """
    row = open_guide().adopt_experiment(name, arm)
    show(style, [{key: value for key, value in row.items() if key != "note"}], row)
    say(row["note"])
