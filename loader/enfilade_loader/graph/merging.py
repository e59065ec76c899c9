"""What a source says, laid over what the graph holds. A source replaces only its own."""

from collections import Counter
from collections.abc import Collection

from enfilade_loader.graph.catalogue import (
    BOOKKEEPING,
    LABELS,
    REFERENCES,
    Catalogue,
    Edge,
    Node,
    Properties,
    difference,
    patched,
)
from enfilade_loader.graph.report import Changes, LoadReport

BY_HAND = (None, "curator")
REFERENCE_TYPES = {type for type, _ in REFERENCES.values()}
TABLES = {label: table for table, label in LABELS.items()}


def likely_source(before: Catalogue, works: Collection[str], otherwise: str) -> str:
    """A file is a new edition of the source that it shares most works with, whatever it is called today."""
    sources = {id: work.get("_source") for id, work in before.works().items()}
    sizes = Counter(sources.values())
    for source, shared in Counter(sources.get(id) for id in works).items():
        if source not in BY_HAND and 2 * shared > max(len(works), sizes[source]):
            return str(source)
    return otherwise


def _replaced(old: Properties, new: Properties) -> Properties:
    """`old` without what a file gave it last time, and with `new`."""
    return patched(old, dict.fromkeys([*old.get("_loaded", ()), "_loaded", "_retired"]) | new)


def merge(
    before: Catalogue, said: Catalogue, sources: set[str], tables: Collection[str], report: LoadReport
) -> Catalogue:
    """The graph once `sources`, of which `tables` were given, hold what is `said`."""
    after = Catalogue(dict(before.nodes), dict(before.edges), dict(before.elements))
    for node, new in said.nodes.items():
        old = before.nodes.get(node)
        if old is None:
            after.nodes[node] = new
        elif node.label in BOOKKEEPING:
            if difference(old, new):
                report.records_kept.append(f"{node.label} {node.id}")
        elif "_loaded" not in new or _held_by_another(old, sources):
            if node.label != "Presentation":
                after.nodes[node] = _filled(old, new)
            elif _held_by_another(old, sources):
                report.held_elsewhere[node.id] = old["_source"]
        else:
            after.nodes[node] = _replaced(old, new)

    gone = set()
    for node, old in before.nodes.items():
        if old.get("_source") not in sources or TABLES.get(node.label) not in tables:
            continue
        if node in said.nodes:
            if "_loaded" not in said.nodes[node]:
                after.nodes[node] = _replaced(after.nodes[node], {})
        elif node.label == "Presentation":
            after.nodes[node] = old | {"_retired": True}
        else:
            gone.add(node)

    _merge_edges(before, said, after, sources, tables, report)
    # What only the works that were left alone would have named is not wanted either.
    wanted = {node for node, new in said.nodes.items() if "_loaded" in new or not report.held_elsewhere}
    _prune(after, wanted, gone)
    return after


def _held_by_another(old: Properties, sources: set[str]) -> bool:
    return "_loaded" in old and old.get("_source") not in (*sources, *BY_HAND) and not old.get("_retired")


def _filled(old: Properties, new: Properties) -> Properties:
    """A room or theme that another source describes takes only the properties that it lacks."""
    return {name: value for name, value in new.items() if not name.startswith("_")} | old


def _place(edge: Edge) -> tuple[object, ...]:
    """What one relationship made by hand stands in for: a work has one position and one exhibit."""
    if edge.type in ("LOCATED_IN", "ABOUT"):
        return edge.type, edge.start
    return edge.type, frozenset((edge.start, edge.end)) if edge.type == "WALKWAY" else (edge.start, edge.end)


def _merge_edges(
    before: Catalogue,
    said: Catalogue,
    after: Catalogue,
    sources: set[str],
    tables: Collection[str],
    report: LoadReport,
) -> None:
    def spoken_for(work: Node) -> bool:
        return work in said.nodes and work.id not in report.held_elsewhere

    for edge in before.edges:
        if edge not in said.edges and edge.source not in BY_HAND:
            own_walkway = edge.type == "WALKWAY" and "walkways" in tables and edge.source in sources
            if own_walkway or (edge.type in REFERENCE_TYPES and spoken_for(edge.start)):
                del after.edges[edge]

    by_hand = {_place(edge): edge for edge in before.edges if edge.source in BY_HAND}
    for edge, new in said.edges.items():
        if edge.type in REFERENCE_TYPES and not spoken_for(edge.start):
            continue
        if edge in before.edges:
            if edge.source not in BY_HAND:
                after.edges[edge] = _replaced(before.edges[edge], new)
        elif _place(edge) not in by_hand:
            after.edges[edge] = new
        elif edge.type in REFERENCE_TYPES and by_hand[_place(edge)].end != edge.end:
            report.placed_by_hand.append(edge.start.id)


def _prune(after: Catalogue, wanted: set[Node], gone: set[Node]) -> None:
    """Drop what nothing names and nobody has added to, if it is in no table or has `gone` from its own."""
    named = wanted | {end for edge in after.edges for end in (edge.start, edge.end)}
    for labels in (("Position", "Theme", "Exhibit", "Wall"), ("Floor",)):
        for node, values in list(after.nodes.items()):
            left = _replaced(values, {}) if node in gone else values
            bare = left.keys() == {"id", "_source"} and values["_source"] not in BY_HAND
            if bare and node.label in labels and node not in named:
                del after.nodes[node]
        named |= {Node("Floor", str(values["floor"])) for values in after.nodes.values() if "floor" in values}


def summarise(before: Catalogue, after: Catalogue, report: LoadReport) -> None:
    """Fill the report with what differs, and with the tours and rooms that this affects."""

    def changes(table: str) -> Changes:
        return report.tables.setdefault(table, Changes())

    relinked = set()
    for edge in before.edges | after.edges:
        old, new = before.edges.get(edge), after.edges.get(edge)
        if old is None or new is None or difference(old, new):
            if edge.type == "WALKWAY":
                kind = "added" if old is None else "removed" if new is None else "changed"
                getattr(changes("walkways"), kind).append(f"{edge.start.id} to {edge.end.id}")
            else:
                relinked.add(edge.start)
    for node in after.nodes | before.nodes:
        old, new = before.nodes.get(node), after.nodes.get(node)
        if node.label == "Enfilade":
            report.settings = {k: v for k, v in difference(old or {}, new or {}).items() if k[0] != "_"}
        elif old is None or new is None or node in relinked or difference(old, new):
            table = TABLES.get(node.label, f"{node.label.lower()}s")
            getattr(changes(table), _kind(old, new)).append(node.id)
    _consequences(before, after, report)


def _kind(old: Properties | None, new: Properties | None) -> str:
    if old is None or new is None:
        return "added" if old is None else "removed"
    if old.get("_retired") != new.get("_retired"):
        return "retired" if new.get("_retired") else "returned"
    return "changed"


def _consequences(before: Catalogue, after: Catalogue, report: LoadReport) -> None:
    was_at, is_at = before.ends("LOCATED_IN"), after.ends("LOCATED_IN")
    were, are = before.labelled("Presentation"), after.works()
    for id, work in are.items():
        old = were.get(id, {})
        rehung = any(old.get(axis) is not None and old[axis] != work.get(axis, old[axis]) for axis in "xy")
        if rehung or (id in was_at and was_at[id] != is_at.get(id)):
            report.moved.append(id)

    def shown(works: dict[str, Properties]) -> set[str]:
        return {id for id, work in works.items() if work.get("on_view") is not False}

    upset = shown(before.works()) - shown(are) | set(report.moved)
    for id, tour in after.labelled("Correction").items():
        stops = [stop for stop in tour.get("targets", ()) if stop in upset]
        if stops and tour.get("kind") == "tour" and "undone" not in tour:
            report.tours_affected[str(tour.get("name", id))] = stops

    placed = {id for id, room in after.labelled("Position").items() if "x" in room or "lat" in room}
    placed |= {end.id for edge in after.walkways() for end in (edge.start, edge.end)}
    gaining = {room for id in shown(are) for room in is_at.get(id, ()) if room not in was_at.get(id, ())}
    report.unplaced_rooms = sorted(gaining - placed) if placed else []
