"""An audio guide's log, to views."""

import polars as pl

from enfilade_loader.files.checks import checked, parse
from enfilade_loader.files.mapping import Mapping
from enfilade_loader.files.sheet import Sheet
from enfilade_loader.files.values import as_label, as_text
from enfilade_loader.files.wide import other_columns, require
from enfilade_loader.tables import TIME, Tables

#: A visit's id is its handset, an @, and the time of its first view.
START = "%Y%m%dT%H%M%S"
VISIT = r"^(?s)(.*)@\d{8}T\d{6}$"


def read_log(sheet: Sheet, mapping: Mapping, source: str) -> Tables:
    roles = mapping.headers(sheet)
    if by_label := "label" in roles and "presentation" not in roles:
        roles["presentation"] = roles["label"]
    roles.pop("label", None)
    require(sheet, roles, "visitor", "presentation")
    columns = {role: parse("views", role, sheet, together(sheet, headers)) for role, headers in roles.items()}
    if by_label:
        columns["presentation"] = as_label(sheet, columns["presentation"])
    if mapping.scale and "scale" not in columns:
        columns["scale"] = pl.repeat(mapping.scale, len(sheet.places), eager=True)
    columns |= other_columns("views", sheet, [header for one in roles.values() for header in one])
    views = checked("views", sheet, columns)
    gap = mapping.gap_minutes * 60 if mapping.gap_minutes and "time" in roles else None
    if gap:
        problem = (
            "is not allowed: a handset's visits are told apart by time. To do without, set gap_minutes = 0"
        )
        sheet.refuse(columns["time"], columns["time"].is_null(), problem)
        handsets, views = views["visitor"].n_unique(), split_visits(views, gap)
        sheet.notes.append(
            f"{sheet.name}: split at pauses of over {mapping.gap_minutes:g} minutes. "
            f"Handsets: {handsets:,}. Visits: {views['visitor'].n_unique():,}."
        )
    return Tables({"views": views}, source, by_label=by_label, visit_gap=gap, notes=tuple(sheet.notes))


def together(sheet: Sheet, headers: list[str]) -> pl.Series:
    """Several columns as one: a date and a time of day, which Excel pads with a midnight and a day in 1899."""
    if len(headers) == 1:
        return sheet.column(headers[0])
    parts = pl.DataFrame({header: as_text(sheet, sheet.column(header)) for header in headers})
    bare = pl.all().str.replace(r"[ T]00:00:00(\.0+)?$|^1899-12-3\d ", "")
    return parts.select(pl.concat_str(bare, separator=" ")).to_series().alias(" + ".join(headers))


def split_visits(views: pl.DataFrame, gap: float) -> pl.DataFrame:
    handset, time = pl.col("visitor"), pl.col("time")
    ordered = views.select(handset, time).with_row_index().sort("visitor", "time")
    starts = ordered.select(
        ((handset != handset.shift()) | (time.diff() > pl.duration(seconds=gap))).fill_null(True)
    )
    begins = starts.to_series()
    ids = ordered.filter(begins).select(pl.format("{}@{}", handset, time.dt.strftime(START))).to_series()
    visits = (begins.cum_sum() - 1).gather(ordered["index"].arg_sort())
    return views.with_columns(visitor=ids.gather(visits))


def rejoin(views: pl.DataFrame, known: pl.DataFrame, gap: float) -> pl.DataFrame:
    """Give a visit the id of the stored one that it overlaps or continues, as when a log starts mid-visit.

    `known` has the stored visitors, with the times of their `first` and `last` views.
    """
    if known.is_empty():
        return views
    handset, pause = pl.col("visitor").str.extract(VISIT), pl.duration(seconds=gap)
    stored = known.select(pl.col("first", "last").cast(TIME), stored="visitor", handset=handset).sort("first")
    visits = views.group_by("visitor").agg(start=pl.min("time"), reach=pl.max("time") + pause)
    matches = (
        visits.with_columns(handset=handset)
        .sort("reach")
        .join_asof(stored, left_on="reach", right_on="first", by="handset", check_sortedness=False)
        .filter(pl.col("start") <= pl.col("last") + pause)
    )
    return views.with_columns(pl.col("visitor").replace(matches["visitor"], matches["stored"]))
