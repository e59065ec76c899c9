"""A sheet to one of Enfilade's tables, with every fault that shows without a database."""

import re
from collections.abc import Callable
from contextlib import suppress
from functools import partial

import polars as pl

from enfilade_cypher.errors import EnfiladeError
from enfilade_loader.files import values as cells
from enfilade_loader.files.headers import words
from enfilade_loader.files.limits import ID_CHARACTERS
from enfilade_loader.files.sheet import Sheet, plain, shorten
from enfilade_loader.files.times import as_time
from enfilade_loader.tables import COLUMNS, FLAG, NUMBER, REQUIRED, TEXT, TIME

Parser = Callable[[Sheet, pl.Series], pl.Series]
PARSERS: dict[pl.DataType, Parser] = {
    TEXT: cells.as_text,
    NUMBER: cells.as_number,
    FLAG: cells.as_flag,
    TIME: as_time,
    pl.List(TEXT): cells.as_list,
}
#: Columns that the product reads by name, and whose type is whatever they hold.
UNTYPED = {"positions": ("room", "floor", "building"), "views": ("scale",)}
SPELLINGS = {"meters": "metres", "latitude": "lat", "longitude": "lon"}
PROSE = r"(title|text|name)(_[a-z]{2,3}([-_]\w+)?)?"
IDS = ("id", "visitor", "presentation", "position", "exhibit", "from", "to")
RANGES = {"seconds": (0, 1e9), "metres": (0, 1e9), "lat": (-90, 90), "lon": (-180, 180)}


def property_name(header: str) -> str:
    return re.sub(r"\s+", "_", header.lower())


def name_columns(table: str, sheet: Sheet) -> dict[str, str]:
    """Each column's name, with its header. Unknown headers lose their case only where known ones had to."""
    if sheet.verbatim:
        return {header: header for header in sheet.headers}
    ours = {plain(name): name for name in (*COLUMNS[table], *UNTYPED.get(table, ()))}
    ours |= {other: name for other, name in SPELLINGS.items() if name in ours and name not in sheet.headers}
    known = {h: ours[plain(h)] for h in sheet.headers if plain(h) in ours and not h.startswith("_")}
    recased = not any(header.islower() for header in known)
    names: dict[str, str] = {}
    for header in sheet.headers:
        name = known.get(header) or (property_name(header) if recased else header)
        if name in names:
            raise EnfiladeError(
                f"{sheet.name} has two {name} columns, {names[name]!r} and {header!r}. Rename one."
            )
        names[name] = header
    return names


def read_table(table: str, sheet: Sheet) -> pl.DataFrame:
    headers = name_columns(table, sheet)
    for name in REQUIRED[table]:
        if name not in headers:
            has = shorten(", ".join(sheet.headers), 300)
            raise EnfiladeError(
                f"{sheet.name} has no column {name!r}, which {table} need. Its header is: {has}."
            )
    return checked(table, sheet, {n: parse(table, n, sheet, sheet.column(h)) for n, h in headers.items()})


def parse(table: str, name: str, sheet: Sheet, values: pl.Series) -> pl.Series:
    """One column in its proper type. It keeps its header as its name, for messages."""
    kind = COLUMNS[table].get(name)
    if kind is None and (saved := sheet.types.get(values.name)) is not None:
        # A column that was edited into another type is read like any unknown one.
        with suppress(EnfiladeError, pl.exceptions.PolarsError):
            return restored(sheet, values, saved).alias(values.name)
    parser = cells.as_found if kind is None else PARSERS[kind]
    if re.fullmatch(PROSE, name):
        parser = partial(cells.as_prose, title=not name.startswith("text"))
    elif kind is not None:
        parser = {"seconds": cells.as_seconds, "rating": as_rating, "label": cells.as_label}.get(name, parser)
    return parser(sheet, values).alias(values.name)


def restored(sheet: Sheet, values: pl.Series, kind: pl.DataType) -> pl.Series:
    if isinstance(kind, pl.List):
        return values.str.json_decode(kind)
    return values.cast(kind) if kind.is_integer() else PARSERS[kind](sheet, values)


def as_rating(sheet: Sheet, values: pl.Series) -> pl.Series:
    """Numbers as they are. A like or a dislike is infinite, until `on_five_points` meets its scale."""
    if values.dtype.is_numeric() or values.cast(NUMBER, strict=False).null_count() == values.null_count():
        return cells.as_number(sheet, values)
    values = cells.as_text(sheet, values)
    meaning = {
        word: sign * float("inf")
        for sign, names in ((1, ("like", "yes")), (-1, ("dislike", "no")))
        for name in names
        for word in words(name)
        if word[0].isalpha() and len(word) > 1
    }
    verdicts = values.str.to_lowercase().replace_strict(meaning, default=None, return_dtype=NUMBER)
    numbers = cells.as_number(sheet, values.clone().scatter(verdicts.is_not_null().arg_true(), None))
    return numbers.fill_null(verdicts)


def on_five_points(sheet: Sheet, ratings: pl.Series, scales: pl.Series | None) -> pl.Series:
    frame = ratings.to_frame("rating").with_columns(scale=5)
    if scales is not None:
        scales = cells.as_number(sheet, scales)
        sheet.refuse(scales, ~scales.is_in([2.0, 3.0, 5.0]), "is not a scale: use 5, 3 or 2")
        frame = frame.with_columns(scale=scales.fill_null(5))
    rating = pl.col("rating")
    found = frame.select(
        pl.when(rating.is_infinite()).then(3 + 2 * rating.sign())
        .when(rating.is_between(1, 5), scale=5).then(rating)
        .when(rating.is_in([1.0, 2.0, 3.0]), scale=3).then(2 * rating - 1)
        .when(rating.is_in([0.0, 1.0]), scale=2).then(4 * rating + 1)
    ).to_series()  # fmt: skip
    problem = (
        "is off its scale: ratings run from 1 to 5, with scale 3 from 1 to 3, and with scale 2 from 0 to 1"
    )
    sheet.refuse(ratings, found.is_null() & ratings.is_not_null(), problem)
    return found.alias(ratings.name)


def checked(table: str, sheet: Sheet, columns: dict[str, pl.Series]) -> pl.DataFrame:
    for name in REQUIRED[table]:
        if name != "title":
            sheet.refuse(columns[name], columns[name].is_null(), f"is not allowed: each row needs its {name}")
    for name, values in columns.items():
        if name in IDS and COLUMNS[table].get(name) == TEXT:
            problem = f"is longer than the limit of {ID_CHARACTERS:,} bytes for an id"
            sheet.refuse(values, values.str.len_bytes() > ID_CHARACTERS, problem)
        if name in RANGES and name in COLUMNS[table]:
            low, high = RANGES[name]
            sheet.refuse(values, values < low, f"is below {low}" if low else "is negative")
            sheet.refuse(values, values > high, f"is above {high:,.0f}")
    if "id" in REQUIRED[table]:
        check_unique(sheet, columns["id"])
    if table == "presentations":
        if not sheet.verbatim:
            sheet.refuse(
                columns["title"], columns["title"].is_null(), "is not allowed: each row needs its title"
            )
        if "from" in columns and "until" in columns:
            sheet.refuse(
                columns["until"], columns["until"] < columns["from"], "is before the day it goes on view"
            )
    if table == "views":
        scales = columns.pop("scale", None)
        if "rating" in columns:
            columns["rating"] = on_five_points(sheet, columns["rating"], scales)
    return pl.DataFrame(columns)


def check_unique(sheet: Sheet, ids: pl.Series) -> None:
    again = ~ids.is_first_distinct()
    if again.any():
        first = (ids == ids.filter(again)[0]).arg_true()[0]
        sheet.refuse(ids, again, f"is already the id on {sheet.place(first)}. Give each record its own")


def check_together(frames: dict[str, pl.DataFrame], sheets: dict[str, Sheet]) -> None:
    """A position exists by being named, but a walkway to a position that nothing else names is a slip."""
    if "walkways" not in frames or "positions" not in frames:
        return
    known = frames["positions"]["id"]
    if "position" in frames.get("presentations", ()):
        known = pl.concat([known, frames["presentations"]["position"]])
    for end in frames["walkways"].select("from", "to"):
        sheets["walkways"].refuse(end, ~end.is_in(known.implode()), f"is not in {sheets['positions'].name}")
