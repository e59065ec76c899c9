"""The graph as tables, with records of all that tables cannot say."""

from collections import Counter

import polars as pl

from enfilade_cypher.database import Database
from enfilade_cypher.progress import track
from enfilade_loader.graph.catalogue import LABELS, Catalogue, Properties, batches, read_catalogue
from enfilade_loader.graph.columns import frame_of
from enfilade_loader.graph.describing import describe
from enfilade_loader.graph.merging import BY_HAND
from enfilade_loader.graph.records import Records, VisitorEdges
from enfilade_loader.graph.schema import exclusive
from enfilade_loader.graph.views import VISITORS_PER_READ, stored_views
from enfilade_loader.tables import COLUMNS, REQUIRED, SCORES, Tables


def export(database: Database) -> Tables:
    """Loading the result into an empty database gives the same graph. It waits for a running load."""
    database.require_museum()
    with exclusive(database, commit=False) as transaction:
        catalogue = read_catalogue(transaction)
        visitors = sorted(
            transaction.run("export/visitors")[0]["visitors"], key=lambda visitor: str(visitor["id"])
        )
        ids = [visitor["id"] for visitor in visitors]
        views = stored_views(database, ids, everything=True).sort("order", maintain_order=True)
        for load in transaction.run("load/unfinished"):
            views = views.filter(~pl.col("order").is_between(load["first"], load["last"]))
        edges, scores = [], [SCORES.to_frame()]
        for batch in track(list(batches(ids, VISITORS_PER_READ)), "Reading scores"):
            for group in transaction.run("export/edges", visitors=batch):
                if group.pop("scored"):
                    scores.append(pl.DataFrame(group["rows"], SCORES, orient="row"))
                else:
                    edges.append(VisitorEdges(**group))
    frames = _frames(catalogue)
    sources = Counter(work.get("_source") for work in catalogue.works().values())
    source = next((name for name, _ in sources.most_common() if name not in BY_HAND), None) or "catalogue"
    records = Records(source=source, visitor_edges=edges)
    records.note(describe(frames, source), catalogue)

    plain = set(views["visitor"].unique()) - {row[0] for group in edges for row in group.rows}
    for visitor in visitors:
        own = {name: value for name, value in visitor.items() if name not in ("_load", "_revision")}
        if own["id"] not in plain or own.keys() - {"id", "party"}:
            records.visitors.append(own)
    if len(views):
        frames["views"] = views.select(c for c in views.drop("order") if c.null_count() < len(views))
    return Tables(frames, source, records.saved(), scores=pl.concat(scores))


def _frames(catalogue: Catalogue) -> dict[str, pl.DataFrame]:
    """Retired works are left to the records, so that the tables show the museum as it is."""
    exhibits, positions, themes = (catalogue.ends(type) for type in ("ABOUT", "LOCATED_IN", "HAS_THEME"))
    uses = Counter(exhibit for named in exhibits.values() for exhibit in named)
    own = {
        id
        for id, exhibit in catalogue.labelled("Exhibit").items()
        if exhibits.get(id) == [id] and uses[id] == 1 and exhibit.keys() <= {"id", "_source"}
    }
    tables: dict[str, list[Properties]] = {
        table: list(catalogue.labelled(label).values()) for table, label in LABELS.items()
    }
    tables["presentations"] = [
        {"title": id}
        | work
        | {
            "exhibit": None if id in own else exhibits.get(id, [None])[0],
            "position": positions.get(id, [None])[0],
            "themes": themes.get(id),
        }
        for id, work in catalogue.works().items()
    ]
    tables["exhibits"] = [exhibit for exhibit in tables["exhibits"] if exhibit["id"] not in own]
    tables["walls"] = [wall | {"id": None} for wall in tables["walls"]]
    tables["walkways"] = sorted(
        catalogue.walkways().values(), key=lambda way: (str(way["from"]), str(way["to"]))
    )
    frames = {}
    for table, rows in tables.items():
        filled = [{name: cell for name, cell in row.items() if cell is not None} for row in rows]
        if whole := [row for row in filled if row.keys() >= set(REQUIRED[table])]:
            frames[table] = frame_of(whole, COLUMNS[table])
    return frames
