"""`visitor` and `erase`."""

import click

from enfilade.cli.app import main, open_guide
from enfilade.cli.output import format_option, say, show


@main.command()
@click.argument("code")
@format_option
def visitor(code: str, style: str) -> None:
    """Look a visitor up by their code. As JSON, this is all that is held on them.

    \b
    Example:
      enfilade visitor 7KQM-2XHD-94TB --format json
    """
    held = open_guide().held_on(code)
    if not held["views"]:
        say(f"{code} has viewed nothing.")
    show(style, held["views"], held)


@main.command()
@click.argument("codes", nargs=-1)
@click.option("--visitor", "more", multiple=True, metavar="CODE", help="A visitor to erase, like CODES.")
@click.option(
    "--older-than", type=click.FloatRange(0, 100_000), metavar="DAYS", help="Everyone not seen for so long."
)
@click.option(
    "--expired", is_flag=True, help="Everyone past the retention period, as `serve` does by itself."
)
@click.option("--yes", "-y", is_flag=True, help="Erase by age without asking.")
@format_option
def erase(
    codes: tuple[str, ...],
    more: tuple[str, ...],
    older_than: float | None,
    expired: bool,
    yes: bool,
    style: str,
) -> None:
    """Forget visitors for good, by code or by age.

    No later load or restore brings them back.

    \b
    Example:
      enfilade erase 7KQM-2XHD-94TB
      enfilade erase --older-than 90
    """
    if not (codes or more or expired) and older_than is None:
        raise click.UsageError("Name a visitor, or give --older-than or --expired.")
    guide = open_guide()
    if older_than is not None and not yes and (idle := guide.idle_visitors(older_than)):
        click.confirm(
            f"Erase {len(idle):,} visitors for good? (--yes skips this question.)", abort=True, err=True
        )
    erased = guide.erase(codes + more)
    if older_than is not None:
        erased += guide.erase_idle(older_than)
    if expired:
        erased += guide.erase_again() + guide.enforce_retention()
    show(style, [{"erased": erased}], {"erased": erased})
