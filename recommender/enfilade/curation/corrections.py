"""Curators' corrections. The scripts judge and number them, so Browser follows the same rules."""

import time
from datetime import UTC, datetime
from typing import Annotated, Literal

from msgspec import Meta, Struct, field

from enfilade.museum import Row, moment, period
from enfilade_cypher.database import Database
from enfilade_cypher.errors import EnfiladeError
from enfilade_cypher.values import native

LINKS = ("link", "unlink")

Line = Annotated[str, Meta(max_length=200)]


class Correction(Struct, forbid_unknown_fields=True):
    kind: Literal["link", "unlink", "feature", "hide", "close", "close-walkway", "tour"]
    targets: Annotated[list[str], Meta(max_length=200)]
    name: Line | None = None  # of a tour
    start: Line | None = field(default=None, name="from")
    until: Line | None = None
    author: Line | None = None
    note: Annotated[str, Meta(max_length=2000)] | None = None


def when(text: str | None) -> datetime | None:
    """A date or time that a person typed."""
    if not text:
        return None
    seconds = moment(text)
    if seconds is None or not 0 <= seconds < 253_370_764_800:
        raise EnfiladeError(
            f"{text!r} is not a date such as 2031-03-28, or a time such as 2031-03-28T14:00+01:00."
        )
    return datetime.fromtimestamp(seconds, UTC)


def add(database: Database, correction: Correction) -> Row:
    """The new correction's `number`, or why it was `refused` and which id is `unknown`."""
    asked = {
        name: getattr(correction, name) or None for name in ("kind", "targets", "name", "author", "note")
    }
    asked |= {"from": when(correction.start), "until": when(correction.until)}
    return _apply(database, "corrections/add", relink=correction.kind in LINKS, correction=asked)


def undo(database: Database, number: int) -> None:
    kinds = {row["number"]: row["kind"] for row in listed(database)}
    if number not in kinds:
        raise EnfiladeError(f"There is no correction {number}. `enfilade curate list` shows them.")
    if _apply(database, "corrections/undo", relink=kinds[number] in LINKS, number=number)["already"]:
        raise EnfiladeError(f"Correction {number} is already undone.")


def listed(database: Database) -> list[Row]:
    """Newest first, each with its `state`: active, scheduled, ended, replaced (by a later one) or undone."""
    rows, settled, now = [], set(), time.time()
    for found in database.read("corrections/list"):
        row = {name: native(value) for name, value in found.items()}
        start, end = period(row)
        state = (
            "undone" if row["undone"] else "scheduled" if now < start else "ended" if end <= now else "active"
        )
        if state == "active" and row["kind"] in (*LINKS, "tour"):
            subject = row["name"] if row["kind"] == "tour" else frozenset(row["targets"] or ())
            state = "replaced" if subject in settled else state
            settled.add(subject)
        rows.append({"number": row["number"], "state": state} | row)
    return rows


def _apply(database: Database, script: str, *, relink: bool, **parameters: object) -> Row:
    """A change to links waits for a running load. Closing a room does not."""
    with database.transaction() as transaction:
        if relink:
            transaction.run("load/lock")
        (outcome,) = transaction.run(script, **parameters)
        if relink and outcome["number"] is not None:
            transaction.run("link/similar_to")
        else:
            transaction.run("snapshot/count")
    return outcome
