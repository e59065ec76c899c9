"""The curators' saved queries. A file's first line is its title, and the comment that follows says what it shows.

Each parameter is declared where it is first used: `$most AS most  // 20 by default: the most rows to show`.
"""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date
from itertools import takewhile
from typing import Any

from enfilade_cypher.database import Database, Rows
from enfilade_cypher.errors import EnfiladeError, UnknownId
from enfilade_cypher.scripts import FOLDER, script
from enfilade_cypher.values import native

STYLE = FOLDER / "saved" / "style.grass"

_PARAMETER = re.compile(r"\$(?P<name>\w+)(?P<alias> AS \w+,?) +// (?P<default>.+?) by default: (?P<help>.*)")


@dataclass(frozen=True)
class Saved:
    name: str
    title: str
    about: str
    defaults: dict[str, Any]
    help: dict[str, str]


def names() -> list[str]:
    return sorted(file.stem for file in (FOLDER / "saved").glob("*.cypher"))


def saved(name: str) -> Saved:
    if name not in names():
        raise UnknownId("saved query", name, names())
    text = script(f"saved/{name}")
    title, *about = (line[3:] for line in takewhile(lambda line: line.startswith("//"), text.splitlines()))
    found = list(_PARAMETER.finditer(text))
    defaults = {one["name"]: json.loads(one["default"]) for one in found}
    return Saved(name, title, " ".join(about), defaults, {one["name"]: one["help"] for one in found})


def run(database: Database, name: str, given: Mapping[str, Any]) -> Rows:
    """A saved query's rows, without the column that only Browser draws. The transaction cannot write."""
    parameters = saved(name).defaults
    for key, value in given.items():
        if key not in parameters:
            raise EnfiladeError(
                f"{name} has no parameter {key!r}. It takes {', '.join(parameters) or 'none'}."
            )
        parameters[key] = _typed(key, str(value), parameters[key])
    rows = database.read(f"saved/{name}", **parameters)
    return [{key: native(value) for key, value in row.items() if key != "drawing"} for row in rows]


def _typed(key: str, text: str, default: Any) -> Any:
    if isinstance(default, int):
        if not re.fullmatch("[0-9]{1,9}", text):
            raise EnfiladeError(f"{key} takes a whole number, such as {default}.")
        return int(text)
    try:
        return date.fromisoformat(text).isoformat() if key == "since" and text else text
    except ValueError:
        raise EnfiladeError(f"{key} takes a date such as 2031-03-01.") from None


def for_browser(name: str) -> str:
    """Any script with its defaults written in, as Browser draws only a statement that is sent alone."""
    return _PARAMETER.sub(r"\g<default>\g<alias>  // \g<help>", script(name))


def favourites() -> dict[str, dict[str, str]]:
    """Browser's folders, each with its statements by name. A correction brings the links up to date as it is made."""

    def relinking(name: str) -> str:
        title = script(name).partition("\n")[0]
        return (
            f"{title}\nCALL () {{\n{for_browser(name)[len(title) + 1 :]}}}\nCALL () {{\n{relink}}}\nRETURN *"
        )

    relink = script("link/similar_to")
    return {
        "Enfilade: look": {name: for_browser(f"saved/{name}") for name in names()},
        "Enfilade: correct": {
            "add": relinking("corrections/add"),
            "list": for_browser("corrections/list"),
            "undo": relinking("corrections/undo"),
        },
    }
