"""The nodes and relationships that a source's tables describe."""

from datetime import datetime
from hashlib import sha256

import polars as pl

from enfilade_cypher.errors import EnfiladeError
from enfilade_cypher.values import native
from enfilade_loader.graph.catalogue import LABELS, REFERENCES, Catalogue, Node, Properties, twin_order

RESERVED = ("_source", "_loaded", "_retired", "_moved", "_correction")


def rows(frame: pl.DataFrame) -> list[Properties]:
    """Each row's cells that are not empty, in types that Neo4j stores."""
    return [
        {
            name: native(cell) if isinstance(cell, datetime) else cell
            for name, cell in row.items()
            if cell is not None and cell != [] and cell == cell
        }
        for row in frame.cast({pl.Decimal: pl.Float64}).iter_rows(named=True)
    ]


def _owned(row: Properties, source: str) -> Properties:
    """`_loaded` names the properties that came from the file, which alone a later load may clear."""
    return row | {"_source": source, "_loaded": sorted(row.keys() - {"id"})}


def describe(frames: dict[str, pl.DataFrame], source: str) -> Catalogue:
    for table, frame in frames.items():
        if taken := [name for name in frame.columns if name in RESERVED]:
            raise EnfiladeError(
                f"Enfilade keeps the name {taken[0]!r} for itself. Rename that column of {table}."
            )
    catalogue = Catalogue()

    def named(label: str, id: str) -> Node:
        catalogue.nodes.setdefault(node := Node(label, id), {"id": id, "_source": source})
        return node

    def table_rows(table: str) -> list[Properties]:
        return rows(frames[table]) if table in frames else []

    for table in ("positions", "themes", "exhibits", "floors", "walls"):
        for row in table_rows(table):
            if table == "walls":
                row["id"] = sha256(repr([row["floor"], row["xs"], row["ys"]]).encode()).hexdigest()[:16]
            catalogue.nodes[Node(LABELS[table], row["id"])] = _owned(row, source)
            if table in ("positions", "walls") and "floor" in row:
                named("Floor", str(row["floor"]))
    for row in sorted(table_rows("walkways"), key=lambda row: twin_order(_inner(row, source))):
        catalogue.join(
            "WALKWAY", named("Position", row["from"]), named("Position", row["to"]), _inner(row, source)
        )

    works = table_rows("presentations")
    exhibits = {work.get("exhibit") for work in works} | catalogue.labelled("Exhibit").keys()
    for row in works:
        work = Node("Presentation", row["id"])
        # A work with no exhibit is its own, unless that would put it in one that happens to share its id.
        if work.id not in exhibits:
            row.setdefault("exhibit", work.id)
        for column, (type, label) in REFERENCES.items():
            cell = row.pop(column, [])
            for id in dict.fromkeys(cell if isinstance(cell, list) else [cell]):
                catalogue.join(type, work, named(label, id), {"_source": source})
        catalogue.nodes[work] = _owned(row, source)
    return catalogue


def _inner(walkway: Properties, source: str) -> Properties:
    return _owned({name: cell for name, cell in walkway.items() if name not in ("from", "to")}, source)
