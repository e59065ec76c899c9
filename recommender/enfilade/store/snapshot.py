"""The graph as it is now, read as cheaply as what is already held allows."""

from dataclasses import dataclass, fields, replace

import numpy as np

from enfilade.museum import Museum, Row
from enfilade.store.cache import digest
from enfilade.store.catalogue import plain, read_catalogue
from enfilade.store.visits import read_visits, with_visits
from enfilade_cypher.database import Database
from enfilade_cypher.version import commits

#: The museum's fields that decide what is offered and how methods are set, but that no method learns from.
UNLEARNED = ("corrections", "settings", "tuned")


@dataclass(frozen=True, eq=False)
class Snapshot:
    museum: Museum
    stamp: str  # equal for two snapshots that methods would learn the same from
    version: str
    revision: int
    uncounted: tuple[str, int] | None  # the store, and its commits that the ledger's revision does not count
    work_nodes: np.ndarray


def current(database: Database, held: Snapshot | None) -> Snapshot:
    """`held` where nothing was committed, `held` with what the ledger counted, or else a whole new reading."""
    if held is not None and database.version() == held.version:
        return held
    database.require_museum()
    while True:
        version, ledger, uncounted = _moment(database)
        if held is not None and uncounted is not None and uncounted == held.uncounted:
            return _with_changes(database, held, version, ledger)
        snapshot = _whole(database, version, ledger, uncounted)
        # Neo4j reads what is committed as it goes, so a load that ended meanwhile was seen only in part.
        if database.read("snapshot/ledger")[0]["loads"] == ledger["loads"]:
            return snapshot


def _moment(database: Database) -> tuple[str, Row, tuple[str, int] | None]:
    """The version and the ledger. No counted commit may fall between the two, so busy writers wait a moment."""
    version, (ledger,) = database.version(), database.read("snapshot/ledger")
    if database.version() != version:
        with database.transaction(commit=False) as transaction:
            transaction.run("snapshot/hold")
            version, (ledger,) = database.version(), transaction.run("snapshot/ledger")
    counted = commits(version)
    return version, ledger, counted and (counted[0], counted[1] - ledger["revision"])


def _whole(database: Database, version: str, ledger: Row, uncounted: tuple[str, int] | None) -> Snapshot:
    catalogue, work_nodes = read_catalogue(database)
    (found,) = database.read("snapshot/visitors", incomplete=[load["id"] for load in ledger["incomplete"]])
    catalogue["corrections"] = list(map(plain, ledger["corrections"]))
    museum = Museum(**catalogue, **read_visits(database, found, work_nodes, ledger["incomplete"]))
    stamp = digest([getattr(museum, part.name) for part in fields(Museum) if part.name not in UNLEARNED])
    return Snapshot(museum, stamp, version, ledger["revision"], uncounted, work_nodes)


def _with_changes(database: Database, held: Snapshot, version: str, ledger: Row) -> Snapshot:
    (found,) = database.read("snapshot/changed_visitors", since=held.revision)
    held = replace(held, version=version, revision=ledger["revision"])
    if (corrections := list(map(plain, ledger["corrections"]))) != held.museum.corrections:
        held = replace(held, museum=replace(held.museum, corrections=corrections))
    if not found["ids"]:
        return held
    visits = read_visits(database, found, held.work_nodes, ledger["incomplete"])
    return replace(held, museum=with_visits(held.museum, **visits), stamp=digest(held.stamp, visits))
