"""The root command, and what every command shares: the home, the guide, and errors as one line."""

from __future__ import annotations

import gc
from typing import TYPE_CHECKING, Any

import click

from enfilade_cypher.errors import EnfiladeError

if TYPE_CHECKING:
    from pathlib import Path

    from enfilade.guide import Guide


def _home_option() -> click.Option:
    def remember(context: click.Context, _: click.Parameter, value: str | None) -> None:
        if value:
            context.meta["home"] = value

    return click.Option(
        ["--home"],
        type=click.Path(file_okay=False),
        callback=remember,
        expose_value=False,
        help="The museum's folder: its local database, credentials and caches. [default: $ENFILADE_HOME]",
    )


class Command(click.Command):
    """A command that takes `--home` and reports a user's mistake in one message."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.params.append(_home_option())

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except EnfiladeError as error:
            raise click.ClickException(str(error)) from error
        except OSError as error:
            if error.filename is None:
                raise
            raise click.ClickException(f"{error.filename}: {error.strerror}.") from error


class Group(Command, click.Group):
    command_class = Command
    group_class = type


@click.group(cls=Group, context_settings={"help_option_names": ["-h", "--help"], "show_default": True})
@click.version_option(package_name="enfilade")
def main() -> None:
    """Tell a museum visitor what to see, and plan the walk.

    \b
    Example:
      enfilade demo
    """
    # Imports and batches make many objects and few cycles, so the default pace of collecting only slows them.
    gc.set_threshold(100_000)


def home() -> Path:
    from enfilade_cypher.settings import find_home

    return find_home(click.get_current_context().meta.get("home"))


def open_guide() -> Guide:
    """The guide of the chosen home, closed when the command ends."""
    from enfilade.guide import Guide

    return click.get_current_context().with_resource(Guide.open(home(), follow=False))
