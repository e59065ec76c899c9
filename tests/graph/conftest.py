from collections import Counter

import pytest

from enfilade_cypher.values import native


@pytest.fixture
def pairs(cypher):
    """`pairs("NEARBY")` is the set of (start id, end id) of one relationship type."""

    def of(type):
        rows = cypher("MATCH (a)-[:$($type)]->(b) RETURN a.id AS a, b.id AS b", type=type)
        found = {(row["a"], row["b"]) for row in rows}
        assert len(found) == len(rows), f"{type} is doubled"
        return found

    return of


@pytest.fixture
def node(cypher):
    def properties(label, id):
        rows = cypher("MATCH (n:$($label) {id: $id}) RETURN properties(n) AS found", label=label, id=id)
        return rows[0]["found"] if rows else None

    return properties


@pytest.fixture
def dump(cypher):
    """The whole graph, but for the record of which load brought what. Views keep their order."""

    def text(values):
        kept = {name: native(v) for name, v in values.items() if name not in ("_load", "_revision", "order")}
        return repr(sorted(kept.items()))

    def everything():
        nodes = cypher("MATCH (n:!Load&!Ledger) RETURN labels(n) AS labels, properties(n) AS values")
        edges = cypher(
            """MATCH (a)-[r]->(b) RETURN type(r) AS type, [labels(a), a.id, labels(b), b.id] AS ends,
            properties(r) AS values ORDER BY r.order"""
        )
        lines = [f"{row['labels']} {text(row['values'])}" for row in nodes]
        lines += [f"{row['type']} {row['ends']} {text(row['values'])}" for row in edges]
        return {*Counter(lines).items(), str([row["ends"] for row in edges if row["type"] == "VIEWED"])}

    return everything
