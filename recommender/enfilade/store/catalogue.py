"""Reads everything but the visits."""

import json
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from enfilade.museum import Nodes, Row
from enfilade_cypher.database import Database
from enfilade_cypher.values import native

KINDS = {"works": "presentation", "positions": "position", "themes": "theme", "exhibits": "exhibit"}
EDGES = {
    "located_in": ("works", "positions"),
    "has_theme": ("works", "themes"),
    "about": ("works", "exhibits"),
    "similar_to": ("works", "works"),
    "similar_theme": ("themes", "themes"),
    "nearby": ("positions", "positions"),
}


def indices(numbers: Any, nodes: np.ndarray) -> np.ndarray:
    """Where each of Neo4j's node numbers stands in `nodes`, -1 where it does not."""
    numbers = np.asarray(numbers, np.int64)
    table = np.full(max(numbers.max(initial=0), nodes.max(initial=0)) + 1, -1, np.int32)
    table[nodes] = np.arange(len(nodes))
    return table[numbers]


def read_catalogue(database: Database) -> tuple[dict[str, Any], np.ndarray]:
    """The museum's fields, and the node number of each work."""
    (found,) = database.read("snapshot/catalogue")
    fields: dict[str, Any] = {}
    numbers = {}
    for name, kind in KINDS.items():
        nodes = sorted(
            ((number, plain(row) | {"id": str(row["id"])}) for number, row in found[name]), key=_id
        )
        fields[name] = Nodes(kind, [row for _, row in nodes])
        numbers[name] = np.array([number for number, _ in nodes], np.int64)
    columns = {row["type"].lower(): row for row in database.read("snapshot/edges")}
    for name, (start, end) in EDGES.items():
        fields[name] = _matrix(columns.get(name, {}), numbers[start], numbers[end])
    for name in ("walkways", "walls", "floors"):
        fields[name] = [plain(row) for row in found[name]]
    fields["settings"] = plain(found["settings"][0] | {"_experiment": found["experiment"]})
    fields["tuned"] = {(row["method"], row["mode"]): json.loads(row["settings"]) for row in found["tuned"]}
    return fields, numbers["works"]


def _id(node: tuple[int, Row]) -> str:
    return node[1]["id"]


def plain(row: Row) -> Row:
    """Properties with the driver's dates and times as Python's."""
    return {name: native(value) for name, value in row.items() if value is not None}


def _matrix(edges: Row, starts: np.ndarray, ends: np.ndarray) -> csr_array:
    """One entry for each joined pair, however many relationships join it."""
    rows, columns = indices(edges.get("starts", []), starts), indices(edges.get("ends", []), ends)
    known = np.flatnonzero((rows >= 0) & (columns >= 0))
    _, first = np.unique(rows[known].astype(np.int64) * len(ends) + columns[known], return_index=True)
    kept = known[first]
    values = np.maximum(np.array(edges.get("values", []), float)[kept], 1e-6)
    return csr_array((values, (rows[kept], columns[kept])), shape=(len(starts), len(ends)))
