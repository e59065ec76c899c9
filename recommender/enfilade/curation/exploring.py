"""Looking into the graph: finding works, what surrounds one, and what another threshold would change."""

from typing import Any

import numpy as np

from enfilade.museum import Museum, Nodes, Row
from enfilade_cypher.database import Database

#: Neighbours listed of each kind. The rest are only counted, so that a hub stays readable.
LISTED = 12

#: The relationship that each setting governs.
THRESHOLDS = {"similar_to": "SIMILAR_TO", "similar_theme": "SIMILAR_THEME", "nearby": "NEARBY"}


def search(museum: Museum, text: str, most: int = 30) -> list[Row]:
    """Works with every word somewhere in their properties: an exact id or label first, then titles."""
    wanted, found = text.casefold().strip(), []
    for number, row in enumerate(museum.works.rows):
        everything = " ".join(map(str, row.values())).casefold()
        if all(word in everything for word in wanted.split()):
            exact = wanted in (row["id"].casefold(), str(row.get("label")).casefold())
            found.append((not exact, wanted not in museum.works.names[number].casefold(), number))
    return [_work(museum, number) for *_, number in sorted(found)[:most]]


def surroundings(database: Database, museum: Museum, id: str) -> Row:
    """A work with its properties, and its neighbours by the kind of edge that leads to them."""
    work = museum.works.find(id)

    def group(
        kind: str, nodes: Nodes, members: np.ndarray, counts: np.ndarray | None = None, unit: str = ""
    ) -> Row:
        members = members[members != work] if nodes is museum.works else members
        if counts is not None:
            members = members[np.argsort(-counts[members], kind="stable")]
        listed = [
            {"id": nodes.ids[member], "name": nodes.names[member], "work": nodes is museum.works}
            | ({} if counts is None else {"note": f"{counts[member]:,} {unit}"})
            for member in members[:LISTED]
        ]
        return {"kind": kind, "total": len(members), "members": listed}

    here, exhibit = museum.located_in[[work]].indices, museum.about[[work]].indices
    viewed = museum.ratings.astype(bool).astype(np.int32)
    together = (viewed @ (np.arange(len(museum.works)) == work)) @ viewed
    similar = [row | {"work": True} for row in database.read("studio/similar", id=id, most=LISTED * 4)]
    groups = [
        {"kind": "SIMILAR_TO", "total": museum.similar_to[[work]].nnz, "members": similar},
        group(
            "HAS_THEME",
            museum.themes,
            museum.has_theme[[work]].indices,
            museum.has_theme.count_nonzero(0),
            "works",
        ),
        group("LOCATED_IN", museum.positions, here, museum.located_in.count_nonzero(0), "works"),
        group("NEARBY", museum.positions, np.unique(museum.nearby[here].indices)),
        group("ABOUT", museum.works, np.flatnonzero(np.isin(museum.exhibit_of, exhibit))),
        group("VIEWED", museum.works, np.flatnonzero(together), together, "visitors saw both"),
    ]
    properties = {name: value for name, value in museum.works.rows[work].items() if not name.startswith("_")}
    return _work(museum, work) | {"properties": properties, "groups": groups}


def preview(database: Database, museum: Museum, setting: str, value: Any) -> Row:
    """Run the real link script with another setting, note what it changes, and roll it back."""
    kind = THRESHOLDS[setting]
    with database.transaction(commit=False) as transaction:

        def links() -> set[tuple[str, str]]:
            return set(map(tuple, transaction.run("studio/links", type=kind)[0]["pairs"]))

        transaction.run("load/lock")
        before = links()
        transaction.run("schema/configure", changes={setting: value})
        transaction.run(f"link/{setting}")
        after = links()
    nodes = {"similar_to": museum.works, "similar_theme": museum.themes, "nearby": museum.positions}[setting]
    names = dict(zip(nodes.ids, nodes.names, strict=True))

    def change(pairs: set[tuple[str, str]]) -> Row:
        once = sorted(pair for pair in pairs if pair[0] < pair[1] or pair[::-1] not in pairs)
        spread = once[:: max(1, len(once) // LISTED)][:LISTED]
        return {"count": len(pairs), "examples": [[names.get(id, id) for id in pair] for pair in spread]}

    alone = [len(nodes) - len({start for start, _ in pairs}) for pairs in (before, after)]
    return {
        "links": [len(before), len(after)],
        "alone": alone,
        "added": change(after - before),
        "removed": change(before - after),
    }


def _work(museum: Museum, work: int) -> Row:
    position = museum.position_of[work]
    return {
        "id": museum.works.ids[work],
        "title": museum.works.names[work],
        "place": museum.positions.names[position] if position >= 0 else None,
        "offered": bool(museum.availability().offered[work]),
        "visitors": int(museum.popularity[work]),
    }
