"""`curate`: one command for each kind of correction, `list` and `undo`."""

from collections.abc import Mapping, Sequence
from getpass import getuser
from typing import Any

import click

from enfilade.cli.app import main, open_guide
from enfilade.cli.output import format_option, say, show

#: Each kind's arguments, what it does, and an example.
KINDS = {
    "link": ("WORK OTHER", "Link two works as similar, both ways.", 'p1 p7 --note "One workshop"'),
    "unlink": ("WORK OTHER", "Remove and forbid the link between two works, both ways.", "p1 p2"),
    "feature": ("WORK", "Put a work first, marked as the museum's choice.", "p7 --until 2031-03-28"),
    "hide": ("WORK", "Keep a work out of recommendations and tours.", 'p7 --note "In conservation"'),
    "close": (
        "POSITION",
        "Close a position, with its works.",
        "room-3a --from 2031-03-01 --until 2031-03-28",
    ),
    "close-walkway": (
        "POSITION OTHER",
        "Close the door, stairs or lift between two positions.",
        "room-4c room-13c",
    ),
    "tour": (
        "WORK...",
        "Publish a fixed tour of these works, in this order.",
        '"Ships and sailors" p1 p7 p12',
    ),
}


@main.group()
def curate() -> None:
    """Overrule Enfilade. Corrections outlast every load, and can be undone.

    \b
    Example:
      enfilade curate unlink p1 p2 --note "Only the donor is shared"
      enfilade curate list
    """


def _show(style: str, rows: Sequence[Mapping[str, Any]], document: Any = None) -> None:
    """A table leaves out empty columns and seconds; JSON and CSV keep everything."""
    if style == "table":
        used = [name for name in (rows[0] if rows else ()) if any(row[name] for row in rows)]
        rows = [{name: _brief(row[name]) for name in used} for row in rows]
    show(style, rows, document)


def _brief(value: Any) -> Any:
    return f"{value:%Y-%m-%d %H:%M}".removesuffix(" 00:00") if hasattr(value, "strftime") else value


def _add_command(kind: str, arguments: str, purpose: str, example: str) -> None:
    def command(targets: tuple[str, ...], style: str, author: str | None, **keys: Any) -> None:
        made = open_guide().correct(kind, targets, author=author or getuser(), **keys)
        _show(style, [made], made)
        say(f"To take it back: enfilade curate undo {made['number']}")

    dates = [
        click.Option(["--from"], metavar="DATE", help="The first day, or a time. UTC unless it has a zone."),
        click.Option(["--until"], metavar="DATE", help="The last day, or a time."),
    ]
    params = [
        *([click.Argument(["name"])] if kind == "tour" else []),
        click.Argument(["targets"], nargs=-1, required=True, metavar=arguments),
        *([] if kind.endswith("link") else dates),
        click.Option(["--note"], help="Why, for your colleagues. Visitors never see it."),
        click.Option(["--author"], help="Who decided. [default: your user name]"),
    ]
    text = f"{purpose}\n\n\b\nExample:\n  enfilade curate {kind} {example}"
    curate.command(kind, params=params, help=text)(format_option(command))


for _kind, _parts in KINDS.items():
    _add_command(_kind, *_parts)


@curate.command("list")
@format_option
def list_corrections(style: str) -> None:
    """List every correction, newest first.

    \b
    Example:
      enfilade curate list --format csv
    """
    rows = open_guide().corrections()
    if not rows:
        say("There are no corrections.")
    _show(style, rows)


@curate.command()
@click.argument("number", type=int)
@format_option
def undo(number: int, style: str) -> None:
    """Undo a correction. It stays in the list, marked as undone.

    \b
    Example:
      enfilade curate undo 3
    """
    undone = open_guide().undo(number)
    _show(style, [undone], undone)
