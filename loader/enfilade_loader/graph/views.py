"""Views: which of a file's are new, and writing them in batches that count once their load is complete."""

from collections.abc import Collection, Iterable, Sequence
from datetime import UTC, datetime, timedelta
from hashlib import sha256
from typing import Any

import polars as pl

from enfilade_cypher.database import Database
from enfilade_cypher.progress import track
from enfilade_loader.graph.catalogue import MUSEUM, Catalogue, Node, batches
from enfilade_loader.graph.columns import frame_of
from enfilade_loader.graph.describing import rows
from enfilade_loader.graph.report import LoadReport
from enfilade_loader.tables import COLUMNS, TIME

SCHEMA = {
    name: COLUMNS["views"][name] for name in ("visitor", "presentation", "rating", "time", "seconds", "party")
}

#: Two views that agree in these are the same view, sent twice.
IDENTITY = ["visitor", "presentation", "rating", "time", "seconds"]

VIEWS_PER_BATCH, VISITORS_PER_READ = 50_000, 10_000
NEVER = 2**62


def erased(visitors: Iterable[str], digests: Collection[str]) -> list[str]:
    return [id for id in visitors if sha256(id.encode()).hexdigest() in digests] if digests else []


def stored_views(database: Database, visitors: Sequence[str], *, everything: bool = False) -> pl.DataFrame:
    """These visitors' views, with their party. With `everything`, also `order` and any other property."""
    parts = [pl.DataFrame(schema=SCHEMA | ({"order": pl.Int64()} if everything else {}))]
    for batch in track(list(batches(visitors, VISITORS_PER_READ)), "Reading views"):
        (found,) = database.read("load/stored_views", visitors=batch, never=NEVER, everything=everything)
        schema = {name: SCHEMA[name] for name in IDENTITY} | {"time": pl.Int64()}
        part = pl.DataFrame({name: found[name] for name in IDENTITY}, schema).with_columns(
            pl.col("rating", "seconds").fill_nan(None),
            pl.col("time").replace(NEVER, None).cast(TIME),
            party=pl.col("visitor").replace_strict(found["known"], found["parties"], return_dtype=pl.String),
        )
        if everything:
            others = frame_of([dict(pairs) for pairs in found["others"]] if any(found["others"]) else [], {})
            part = part.with_columns(
                *others.drop(*SCHEMA, strict=False), order=pl.Series(found["order"], dtype=pl.Int64)
            )
        parts.append(part)
    return pl.concat(parts, how="diagonal_relaxed")


def admissible(views: pl.DataFrame, catalogue: Catalogue, report: LoadReport) -> pl.DataFrame:
    """The views that may be stored, each naming its work by id. The report counts the rest."""
    if "order" in views.columns:
        views = views.rename({"order": "order_in_file"})
    views = pl.concat([pl.DataFrame(schema=SCHEMA), views], how="diagonal_relaxed")
    names = _names(catalogue)
    known = pl.col("presentation").is_in(list(names))
    unknown = (
        views.filter(~known)["presentation"]
        .value_counts()
        .sort("count", "presentation", descending=[True, False])
    )
    report.unknown_works = dict(unknown.iter_rows())
    views = views.filter(known).with_columns(
        pl.col("presentation").replace_strict(names, return_dtype=pl.String)
    )

    count = len(views)
    forgotten = erased(views["visitor"].unique(), catalogue.labelled("Erasure"))
    views = views.filter(~pl.col("visitor").is_in(forgotten))
    report.views_erased, count = count - len(views), len(views)
    if days := catalogue.nodes[MUSEUM].get("retention_days"):
        views = views.filter((pl.col("time") >= datetime.now(UTC) - timedelta(days)).fill_null(True))
    report.views_expired = count - len(views)
    return views


def _names(catalogue: Catalogue) -> dict[str, str]:
    """Ids come first, then labels. A label on two works names neither, unless only one is still shown."""
    everything = {id: work for id, work in catalogue.labelled("Presentation").items() if isinstance(id, str)}
    holders: dict[str, list[str]] = {}
    for id, work in everything.items():
        if "label" in work:
            holders.setdefault(str(work["label"]), []).append(id)
    names = {}
    for label, ids in holders.items():
        current = [id for id in ids if not everything[id].get("_retired")] or ids
        shown = [id for id in current if everything[id].get("on_view") is not False] or current
        if len(shown) == 1:
            names[label] = shown[0]
    return names | {id: id for id in everything}


def unseen(views: pl.DataFrame, stored: pl.DataFrame) -> pl.DataFrame:
    """The views that the graph lacks. One that is there twice and in the file three times is added once."""
    if stored.is_empty():
        return views
    copies = stored.group_by(IDENTITY).agg(_copies=pl.len())
    counted = views.join(copies, IDENTITY, "left", nulls_equal=True, maintain_order="left")
    return counted.filter(pl.int_range(pl.len()).over(IDENTITY) >= pl.col("_copies").fill_null(0)).drop(
        "_copies"
    )


def new_parties(views: pl.DataFrame, stored: pl.DataFrame) -> list[list[str]]:
    """Known visitors whom the file puts in another party, each with that party."""
    said = views.select("visitor", "party").drop_nulls().unique("visitor", keep="first")
    known = said.join(stored.select("visitor", was="party").unique("visitor"), "visitor")
    return [
        list(row) for row in known.filter(pl.col("party").ne_missing(pl.col("was"))).drop("was").iter_rows()
    ]


def write_views(database: Database, views: pl.DataFrame, catalogue: Catalogue, source: str) -> int:
    """Write views under a new, incomplete load, and return its id. New works get their element ids."""
    (load,) = database.alone("load/begin", count=len(views), source=source)
    works = [Node("Presentation", id) for id in views["presentation"].unique().sort()]
    for batch in batches([work for work in works if work not in catalogue.elements]):
        (created,) = database.write("load/incoming", works=[work.id for work in batch])
        catalogue.elements.update(zip(batch, created["elements"], strict=True))
    elements = {work.id: catalogue.elements[work] for work in works}
    views = views.with_columns(
        pl.col("party").drop_nulls().first().over("visitor"), order=pl.int_range(pl.len()) + load["first"]
    ).sort("visitor", maintain_order=True)
    for written in track(range(0, len(views), VIEWS_PER_BATCH), "Writing views"):
        columns = _columns(views.slice(written, VIEWS_PER_BATCH), elements)
        database.write("load/views", load=load["id"], written=written, **columns)
    return int(load["id"])


def _columns(views: pl.DataFrame, elements: dict[str, str]) -> dict[str, Any]:
    """A batch as `load/views.cypher` takes it. A column with no value goes as an empty list."""

    def cells(column: pl.Series) -> list[Any]:
        return [] if column.null_count() == len(column) else column.to_list()

    firsts = views["visitor"].is_first_distinct()
    others = views.drop(*SCHEMA, "order")
    return {
        "visitors": views["visitor"].filter(firsts).to_list(),
        "parties": cells(views["party"].filter(firsts)),
        "starts": [*firsts.arg_true(), len(views)],
        "works": [elements[id] for id in views["presentation"].unique().sort()],
        "work": (views["presentation"].rank("dense") - 1).to_list(),
        "order": views["order"].to_list(),
        "rating": cells(views["rating"]),
        "seconds": cells(views["seconds"]),
        "epoch": datetime.fromtimestamp(0, UTC),
        "time": cells(views["time"].dt.epoch("us")),
        "others": rows(others) if others.width else [],
    }


def sweep(database: Database) -> None:
    """Take back what failed or killed loads left. Call it only while holding the lock."""
    for load in database.read("load/unfinished"):
        database.alone("load/sweep", **load)
