"""Which of a file's views the graph takes: those of known works and remembered visitors that it lacks."""

from collections.abc import Collection, Iterable
from datetime import UTC, datetime, timedelta

import polars as pl

from enfilade_cypher.database import Database
from enfilade_cypher.values import hashed, native
from enfilade_loader.files.log import START, VISIT, rejoin
from enfilade_loader.graph.catalogue import MUSEUM, Catalogue
from enfilade_loader.graph.report import LoadReport
from enfilade_loader.graph.views import IDENTITY, SCHEMA
from enfilade_loader.tables import Tables

#: How long before a log's first line a visit that it cuts short may have begun.
LONGEST_VISIT = timedelta(hours=4)


def erased(visitors: Iterable[str], digests: Collection[str]) -> list[str]:
    return [id for id in visitors if hashed(id) in digests] if digests else []


def admissible(database: Database, tables: Tables, catalogue: Catalogue, report: LoadReport) -> pl.DataFrame:
    """The views that may be stored, each naming its work by id. The report counts the rest."""
    views = tables.frames.get("views", pl.DataFrame()).rename({"order": "order_in_file"}, strict=False)
    views = pl.concat([pl.DataFrame(schema=SCHEMA), views], how="diagonal_relaxed")
    count, digests = len(views), catalogue.labelled("Erasure")
    if tables.visit_gap and count:
        views = _whole_visits(database, views, tables.visit_gap, digests)
    views = views.filter(~pl.col("visitor").is_in(erased(views["visitor"].unique(), digests)))
    report.views_erased, count = count - len(views), len(views)

    if days := catalogue.nodes[MUSEUM].get("retention_days"):
        views = views.filter((pl.col("time") >= datetime.now(UTC) - timedelta(days)).fill_null(True))
    report.views_expired = count - len(views)

    ids = {id: id for id in catalogue.labelled("Presentation") if isinstance(id, str)}
    names = ids | _labels(catalogue) if tables.by_label else _labels(catalogue) | ids
    views = views.with_columns(
        _work=pl.col("presentation").replace_strict(names, default=None, return_dtype=pl.String)
    )
    unknown = views.filter(pl.col("_work").is_null())["presentation"].value_counts()
    report.unknown_works = dict(unknown.sort("count", "presentation", descending=[True, False]).iter_rows())
    return views.drop_nulls("_work").with_columns(presentation="_work").drop("_work")


def _labels(catalogue: Catalogue) -> dict[str, str | None]:
    """The work that each label names. One on two works names neither, unless only one is still shown."""
    works = catalogue.labelled("Presentation")
    holders: dict[str, list[str]] = {}
    for id, work in works.items():
        if "label" in work and isinstance(id, str):
            holders.setdefault(str(work["label"]), []).append(id)
    labels = {}
    for label, ids in holders.items():
        current = [id for id in ids if not works[id].get("_retired")] or ids
        shown = [id for id in current if works[id].get("on_view") is not False] or current
        labels[label] = shown[0] if len(shown) == 1 else None
    return labels


def _whole_visits(
    database: Database, views: pl.DataFrame, gap: float, digests: Collection[str]
) -> pl.DataFrame:
    """A handset's visit is named for its start, which two overlapping logs may see differently.

    So a visit takes the id of the stored one that it continues, and goes if it was erased under another.
    """
    handset, time, pause = pl.col("visitor").str.extract(VISIT), pl.col("time"), timedelta(seconds=gap)
    opening = native(views["time"].min())
    handsets = views.select(handset.unique()).to_series().to_list()
    stored = database.read("load/handset_visits", handsets=handsets, since=opening - pause)
    views = rejoin(views, pl.DataFrame([{k: native(v) for k, v in row.items()} for row in stored]), gap)
    if not digests:
        return views
    cut = views.group_by("visitor").agg(time.min()).filter(time <= opening + pause)
    earlier = cut.with_columns(time=pl.datetime_ranges(time - LONGEST_VISIT, time, "1s")).explode("time")
    aliases = pl.concat([views.select("visitor", "time"), earlier]).select(
        "visitor", alias=pl.format("{}@{}", handset, time.dt.strftime(START))
    )
    gone = aliases.filter(pl.col("alias").is_in(erased(aliases["alias"], digests)))
    known = [row["visitor"] for row in stored]
    return views.join(gone.filter(~pl.col("visitor").is_in(known)), "visitor", "anti", maintain_order="left")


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
