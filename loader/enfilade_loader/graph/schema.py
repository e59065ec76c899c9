"""An empty museum, its settings, and the lock that lets one load or link run at a time."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import Any

from enfilade_cypher.database import FORMAT, Database, Transaction
from enfilade_cypher.errors import EnfiladeError, UnknownId
from enfilade_cypher.scripts import script

#: Each node's measurement holds this many others, and no cosine under the least.
MOST_MEASURED, LEAST_COSINE = 50, 0.05

#: The SIMILAR_TO edges that fit a load's last transaction in a 2 GB heap, and the fewest that a work gets.
LINK_BUDGET, LEAST_CAP = 300_000, 3

DEFAULTS: dict[str, Any] = {
    "name": None,
    "language": "english",
    "similar_to": 0.2,
    "similar_to_most": MOST_MEASURED,
    "similar_theme": 0.4,
    "nearby": 3,
    "nearby_most": 6,
    "default_method": None,
    "retention_days": None,
    "notice": None,
    "public_url": None,
}
#: The notice in another language, such as `notice_fr`.
TRANSLATED = re.compile(r"notice_[a-z]{2,3}")
LINK_SETTINGS = ("language", "similar_to", "similar_to_most", "similar_theme", "nearby", "nearby_most")

#: The museum's node keeps each mapping under this prefix, so that backups and exports hold it.
MAPPING = "_mapping:"

RANGES: dict[str, tuple[float, float]] = {
    "similar_to": (LEAST_COSINE, 1.0),
    "similar_theme": (LEAST_COSINE, 1.0),
    "similar_to_most": (0, MOST_MEASURED),
    "nearby": (0, MOST_MEASURED),
    "nearby_most": (0, MOST_MEASURED),
    "retention_days": (1, 36500),
}


def checked(changes: Mapping[str, Any]) -> dict[str, Any]:
    """Settings as they are stored. A number may come as text, and nothing means the default."""
    return {name: _checked(name, value) for name, value in changes.items()}


def _checked(name: str, value: Any) -> Any:
    if name not in DEFAULTS and not TRANSLATED.fullmatch(name):
        raise UnknownId("setting", name, DEFAULTS)
    if value is None or value == "":
        return DEFAULTS.get(name)
    if name == "language":
        from enfilade_loader.text import language_name

        return language_name(str(value))
    if name not in RANGES:
        return str(value)
    low, high = RANGES[name]
    try:
        if low <= (number := type(low)(str(value))) <= high:
            return number
    except ValueError:
        pass
    kind = "whole number" if isinstance(low, int) else "number"
    raise EnfiladeError(f"The setting {name} is a {kind} from {low:g} to {high:g}, not {value!r}.")


def prepare(database: Database) -> None:
    """Make an empty database an empty museum. One that is not Enfilade's is refused first."""
    database.has_museum()
    # Even a schema change with nothing to do locks its label, and would deadlock with a running load.
    if set(re.findall(r"enfilade_\w+", script("schema/constraints"))) - {
        *database.read("schema/indexes")[0]["names"]
    }:
        database.write("schema/constraints")
    database.write("schema/create", format=FORMAT, settings=DEFAULTS)


def settings(database: Database, **changes: Any) -> dict[str, Any]:
    """Every setting, after storing the changes. This does not link again."""
    changes = checked(changes)
    if changes:
        prepare(database)
        database.write("schema/configure", changes=changes)
    stored = _stored(database)
    return DEFAULTS | {
        name: stored[name] for name in sorted(stored) if name in DEFAULTS or TRANSLATED.fullmatch(name)
    }


def stored_mapping(database: Database, name: str) -> str | None:
    return _stored(database).get(MAPPING + name)


def _stored(database: Database) -> dict[str, Any]:
    rows = database.read("schema/settings")
    return rows[0]["settings"] if rows else {}


@contextmanager
def exclusive(database: Database, *, commit: bool = True) -> Iterator[Transaction]:
    """A transaction that no other load or link overlaps. Neo4j frees the lock if this process dies."""
    with database.transaction(commit=commit) as transaction:
        transaction.run("load/lock")
        yield transaction


@contextmanager
def writing(database: Database) -> Iterator[Transaction]:
    """An exclusive transaction, with whatever was staged and does not count swept before and after it."""
    try:
        with exclusive(database) as transaction:
            _sweep(database)
            yield transaction
    finally:
        # If the server is gone, the next load sweeps.
        with suppress(EnfiladeError):
            if database.read("load/leftovers")[0]["found"]:
                with exclusive(database, commit=False):
                    _sweep(database)


def _sweep(database: Database) -> None:
    for load in database.read("load/unfinished"):
        database.alone("load/sweep", **load)
    database.alone("load/sweep_incoming")
