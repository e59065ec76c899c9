"""The part of the graph that fits in memory and in one transaction: all but visitors and derived links."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import islice
from typing import Any, NamedTuple, TypeVar

from enfilade_cypher.database import Transaction

T = TypeVar("T")
Properties = dict[str, Any]

#: The label of each table's rows.
LABELS = {
    "presentations": "Presentation",
    "positions": "Position",
    "themes": "Theme",
    "exhibits": "Exhibit",
    "floors": "Floor",
    "walls": "Wall",
}
BOOKKEEPING = ("Enfilade", "Tuning", "Correction", "Experiment", "Erasure")

#: The columns of `presentations` that are relationships, with their type and the label that they name.
REFERENCES = {
    "exhibit": ("ABOUT", "Exhibit"),
    "position": ("LOCATED_IN", "Position"),
    "themes": ("HAS_THEME", "Theme"),
}


class Node(NamedTuple):
    label: str
    id: Any


class Edge(NamedTuple):
    type: str
    start: Node
    end: Node
    source: str | None
    twin: int = 0  # Tells apart, say, the stairs and the lift between two landings.


MUSEUM = Node("Enfilade", "enfilade")


@dataclass
class Catalogue:
    nodes: dict[Node, Properties] = field(default_factory=dict)
    edges: dict[Edge, Properties] = field(default_factory=dict)
    #: Neo4j's element id for whatever is stored.
    elements: dict[Node | Edge, str] = field(default_factory=dict)

    def labelled(self, label: str) -> dict[Any, Properties]:
        """The nodes of one label, by id and in its order."""
        found = ((node.id, values) for node, values in self.nodes.items() if node.label == label)
        return dict(sorted(found, key=lambda pair: str(pair[0])))

    def works(self) -> dict[str, Properties]:
        """The presentations that are not retired."""
        return {id: work for id, work in self.labelled("Presentation").items() if not work.get("_retired")}

    def ends(self, type: str) -> dict[Any, list[Any]]:
        """For each node with relationships of this type, the ids that they lead to."""
        ends = defaultdict(set)
        for edge in self.edges:
            if edge.type == type:
                ends[edge.start.id].add(edge.end.id)
        return {start: sorted(ids, key=str) for start, ids in ends.items()}

    def walkways(self) -> dict[Edge, Properties]:
        return {
            edge: values | {"from": edge.start.id, "to": edge.end.id}
            for edge, values in self.edges.items()
            if edge.type == "WALKWAY" and edge.start.label == edge.end.label == "Position"
        }

    def join(self, type: str, start: Node, end: Node, values: Properties) -> Edge:
        edge = Edge(type, start, end, values.get("_source"))
        while edge in self.edges:
            edge = edge._replace(twin=edge.twin + 1)
        self.edges[edge] = values
        return edge


def batches(rows: Iterable[T], size: int = 5000) -> Iterator[list[T]]:
    remaining = iter(rows)
    while batch := list(islice(remaining, size)):
        yield batch


def twin_order(values: Properties) -> list[tuple[str, str]]:
    """Parallel relationships are numbered in this order, so that the same ones get the same numbers."""
    return [(name, str(values.get(name))) for name in ("metres", "step_free", *sorted(values))]


def _same(old: Any, new: Any) -> bool:
    if isinstance(old, list) and isinstance(new, list):
        return len(old) == len(new) and all(map(_same, old, new))
    if isinstance(old, int | float) and type(old) is not type(new):
        return False  # Python holds 1, 1.0 and True equal; the graph does not store them alike.
    return bool(old == new or (old != old and new != new))


def difference(old: Properties, new: Properties) -> Properties:
    """What to set on `old` to make it `new`, with None for what to clear."""
    if old is new:
        return {}
    return {name: new.get(name) for name in old | new if not _same(old.get(name), new.get(name))}


def patched(old: Properties, changes: Properties) -> Properties:
    return {name: value for name, value in (old | changes).items() if value is not None}


def read_catalogue(transaction: Transaction) -> Catalogue:
    (found,) = transaction.run("load/catalogue")
    catalogue, nodes, known = Catalogue(), {}, {*LABELS.values(), *BOOKKEEPING}
    for element, labels, values in found["nodes"]:
        node = nodes[element] = Node(min(known.intersection(labels)), values["id"])
        catalogue.nodes[node], catalogue.elements[node] = values, element
    edges = sorted(found["edges"], key=lambda edge: twin_order(edge[4]) if edge[1] == "WALKWAY" else [])
    for element, type, start, end, values in edges:
        if end in nodes:
            catalogue.elements[catalogue.join(type, nodes[start], nodes[end], values)] = element
    return catalogue


def write_catalogue(transaction: Transaction, before: Catalogue, after: Catalogue) -> None:
    """Write what differs. A new work that `after` already has an element for is waiting as `Incoming`."""

    def run(script: str, rows: Iterable[Any], **parameters: Any) -> None:
        for batch in batches(rows):
            transaction.run(f"load/{script}", rows=batch, **parameters)

    elements = after.elements
    new = [node for node in after.nodes if node not in before.nodes]
    run("admit", [after.nodes[node] for node in new if node in elements])
    for label in dict.fromkeys(node.label for node in new):
        for batch in batches([node for node in new if node.label == label and node not in elements]):
            rows = [after.nodes[node] for node in batch]
            (created,) = transaction.run("load/create_nodes", label=label, rows=rows)
            elements.update(zip(batch, created["elements"], strict=True))
    run(
        "change_nodes",
        (
            {"element": elements[node], "id": node.id, "changes": changes}
            for node, values in before.nodes.items()
            if (changes := difference(values, after.nodes.get(node, values)))
        ),
    )
    run(
        "change_edges",
        (
            {"element": elements[edge], "changes": changes}
            for edge, values in before.edges.items()
            if (changes := difference(values, after.edges.get(edge, values)))
        ),
    )
    gone = [edge for edge in before.edges if edge not in after.edges]
    run("delete_edges", ({"element": elements[edge], "source": edge.source} for edge in gone))
    added = [edge for edge in after.edges if edge not in before.edges]
    for type in dict.fromkeys(edge.type for edge in added):
        of_type = (edge for edge in added if edge.type == type)
        run(
            "create_edges", ([elements[e.start], elements[e.end], after.edges[e]] for e in of_type), type=type
        )
    unnamed = [node for node in before.nodes if node not in after.nodes]
    run("delete_nodes", ({"element": elements[node], "id": node.id} for node in unnamed))
