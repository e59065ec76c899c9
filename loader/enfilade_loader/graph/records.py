"""What an export holds besides its tables, as JSON.

The tables are loaded in thought, and the records keep however the real graph differs from that. So a
property, relationship or bookkeeping node comes back exactly, with no code of its own here.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

import msgspec
import polars as pl

from enfilade_cypher.database import FORMAT, Database, Transaction
from enfilade_cypher.errors import EnfiladeError
from enfilade_cypher.values import from_json, to_json
from enfilade_loader.graph.catalogue import (
    BOOKKEEPING,
    LABELS,
    MUSEUM,
    Catalogue,
    Edge,
    Node,
    Properties,
    batches,
    difference,
    patched,
)


@dataclass
class VisitorEdges:
    type: str
    label: str
    #: The visitor's id, the id of the node with this label, and the properties.
    rows: list[tuple[str, Any, Properties]]


@dataclass
class Records:
    format: int = FORMAT
    settings: Properties = field(default_factory=dict)
    #: The source that the tables stand for. It is set in an export, and only there.
    source: str | None = None
    #: Nodes that the tables lack, and changes to those that they have. None drops one.
    nodes: list[tuple[Node, Properties | None]] = field(default_factory=list)
    edges: list[tuple[Edge, Properties | None]] = field(default_factory=list)
    visitors: list[Properties] = field(default_factory=list)
    visitor_edges: list[VisitorEdges] = field(default_factory=list)

    def __post_init__(self) -> None:
        if not all(isinstance(visitor.get("id"), str) for visitor in self.visitors):
            raise ValueError("a visitor has no id")

    @classmethod
    def read(cls, saved: Mapping[str, Any]) -> "Records":
        if saved.get("format", FORMAT) != FORMAT:
            raise EnfiladeError(
                f"This export has format version {saved['format']}, and this release reads version {FORMAT}. "
                "Upgrade Enfilade."
            )
        try:
            return msgspec.convert(from_json(dict(saved)), cls)
        except (ValueError, KeyError, TypeError) as error:
            raise EnfiladeError(f"The export's records are damaged ({error}). Export again.") from error

    def saved(self) -> dict[str, Any]:
        def edge(key: Edge) -> list[Any]:
            return [key.type, list(key.start), list(key.end), key.source, key.twin]

        plain = vars(self) | {
            "nodes": [[list(node), values] for node, values in self.nodes],
            "edges": [[edge(key), values] for key, values in self.edges],
            "visitor_edges": [vars(group) for group in self.visitor_edges],
        }
        return dict(to_json(plain))

    def note(self, described: Catalogue, actual: Catalogue) -> None:
        """Keep whatever the tables, which gave `described`, do not say."""
        self.settings = {name: v for name, v in actual.nodes[MUSEUM].items() if name not in ("id", "format")}
        self.nodes = sorted(
            (pair for pair in _changes(described.nodes, actual.nodes) if pair[0] != MUSEUM), key=_key
        )
        self.edges = sorted(_changes(described.edges, actual.edges), key=_key)

    def complete(self, described: Catalogue) -> None:
        """The reverse of `note`. What was noted about a row that has since been edited away is dropped."""
        for node, changes in self.nodes:
            if node.label not in (*LABELS.values(), *BOOKKEEPING) or node.label == MUSEUM.label:
                raise EnfiladeError(f"The export's records hold a {node.label!r} node, which they cannot.")
            if changes is None:
                described.nodes.pop(node, None)
            elif node in described.nodes or "id" in changes:
                described.nodes[node] = patched(described.nodes.get(node, {}), changes)
        edited = {edge[:3] for edge, changes in self.edges if changes is None and edge not in described.edges}
        for edge, changes in self.edges:
            if changes is None:
                described.edges.pop(edge, None)
            elif edge[:3] not in edited:
                described.edges[edge] = patched(described.edges.get(edge, {}), changes)
        described.edges = {
            edge: values
            for edge, values in described.edges.items()
            if all(end in described.nodes or end == MUSEUM for end in (edge.start, edge.end))
        }

    def restore_visitors(self, transaction: Transaction, load: int, left_out: set[str]) -> set[str]:
        """Give the visitors that this load brought their own properties, and return their ids."""
        restored: set[str] = set()
        for batch in batches(visitor for visitor in self.visitors if visitor["id"] not in left_out):
            restored.update(transaction.run("load/visitors", rows=batch, load=load)[0]["restored"])
        return restored

    def restore_edges(self, transaction: Transaction, catalogue: Catalogue, visitors: set[str]) -> None:
        for group in self.visitor_edges:
            _create(transaction.run, group.type, group.label, group.rows, catalogue, visitors)


def restore_scores(
    database: Database, scores: pl.DataFrame, catalogue: Catalogue, visitors: set[str]
) -> None:
    """Scores can be millions and can be made again, so they alone are committed batch by batch."""
    rows = ((row.pop("visitor"), row.pop("presentation"), row) for row in scores.iter_rows(named=True))
    _create(database.alone, "RECOMMENDED", "Presentation", rows, catalogue, visitors)


def _create(
    run: Callable[..., Any],
    type: str,
    label: str,
    rows: Iterable[tuple[str, Any, Properties]],
    catalogue: Catalogue,
    visitors: set[str],
) -> None:
    known = (
        [visitor, element, values]
        for visitor, end, values in rows
        if visitor in visitors and (element := catalogue.elements.get(Node(label, end)))
    )
    for batch in batches(known, 20_000):
        run("load/visitor_edges", type=type, rows=batch)


def _key(pair: tuple[Any, Any]) -> str:
    return repr(pair[0])


def _changes(described: dict[Any, Properties], actual: dict[Any, Properties]) -> Iterator[tuple[Any, Any]]:
    for key in described | actual:
        if key not in actual or key not in described:
            yield key, actual.get(key)
        elif changes := difference(described[key], actual[key]):
            yield key, changes
