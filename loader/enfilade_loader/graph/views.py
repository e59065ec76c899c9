"""Views as columns: read from the graph, and written in batches that count once their load is complete."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime
from typing import Any

import polars as pl

from enfilade_cypher.database import Database
from enfilade_cypher.progress import track
from enfilade_loader.graph.catalogue import Catalogue, Node, batches
from enfilade_loader.graph.columns import frame_of
from enfilade_loader.graph.describing import rows
from enfilade_loader.tables import COLUMNS, TIME

SCHEMA = {
    name: COLUMNS["views"][name] for name in ("visitor", "presentation", "rating", "time", "seconds", "party")
}

#: Two views that agree in these are the same view, sent twice.
IDENTITY = ["visitor", "presentation", "rating", "time", "seconds"]

#: A larger batch outlives Java's young collections, which slows the load and triples the server's memory.
VIEWS_PER_BATCH = 10_000
VISITORS_PER_READ = 10_000
NEVER = 2**62


def stored_views(database: Database, visitors: Sequence[str], *, everything: bool = False) -> pl.DataFrame:
    """These visitors' views, with their party. With `everything`, also `order` and any other property."""

    def read(batch: Sequence[str]) -> pl.DataFrame:
        (found,) = database.read("load/stored_views", visitors=batch, never=NEVER, everything=everything)
        schema = {name: SCHEMA[name] for name in IDENTITY} | {"time": pl.Int64()}
        part = pl.DataFrame({name: found[name] for name in IDENTITY}, schema).with_columns(
            pl.col("rating", "seconds").fill_nan(None),
            pl.col("time").replace(NEVER, None).cast(TIME),
            party=pl.col("visitor").replace_strict(found["known"], found["parties"], return_dtype=pl.String),
        )
        if not everything:
            return part
        others = frame_of([dict(pairs) for pairs in found["others"]] if any(found["others"]) else [], {})
        return part.with_columns(
            *others.drop(*SCHEMA, strict=False), order=pl.Series(found["order"], dtype=pl.Int64)
        )

    empty = pl.DataFrame(schema=SCHEMA | ({"order": pl.Int64()} if everything else {}))
    parts = _two_at_once(read, list(batches(visitors, VISITORS_PER_READ)), "Reading views")
    return pl.concat([empty, *parts], how="diagonal_relaxed")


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
    )
    by_visitor = views["visitor"].arg_sort()

    def write(start: int) -> None:
        batch = views[by_visitor.slice(start, VIEWS_PER_BATCH)]
        database.write("load/views", load=load["id"], **_columns(batch, elements))

    # Neighbouring batches can share a visitor, and would wait for each other.
    starts = range(0, len(views), VIEWS_PER_BATCH)
    _two_at_once(write, [*starts[::2], *starts[1::2]], "Writing views")
    return int(load["id"])


def _two_at_once(work: Callable[[Any], Any], jobs: Sequence[Any], label: str) -> list[Any]:
    with ThreadPoolExecutor(2) as pool:
        return list(track(pool.map(work, jobs), label, len(jobs)))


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
