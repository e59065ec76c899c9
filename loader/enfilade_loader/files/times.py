"""Cells to times in UTC. A date that can be read two ways is never guessed."""

import polars as pl

from enfilade_loader.files.headers import words
from enfilade_loader.files.sheet import Sheet
from enfilade_loader.files.values import as_text, is_nothing
from enfilade_loader.tables import TIME

ISO = "%Y-%m-%dT%H:%M:%S%.f"
CLOCK = (
    r"(?:(?:t|,?\s+(?:at\s+)?)(?<hour>\d\d?)(?:[:.h](?<minute>\d\d))?(?:[:.](?<second>\d\d)(?:[.,](?<part>\d+))?)?"
    r"\s*(?<half>[ap])?(?:\.?m\.?)?\s*(?:z|utc|gmt)?\s*(?:(?<sign>[+-])(?<ahead>\d\d):?(?<past>\d\d)?)?)?$"
)
DATE = r"^(?:\p{L}+\.?,?\s+)??(?<a>\d{1,4}|\p{L}+)[-/.,\s]+(?<b>\d\d?|\p{L}+)[-/.,\s]+(?<c>\d{1,4})"
MONTHS = {name: number for number, names in enumerate(words("months"), 1) for name in names.split()}
#: Excel counts days from the end of 1899. This is its number for 1 January 1970.
EXCEL_EPOCH = 25_569


def as_time(sheet: Sheet, values: pl.Series) -> pl.Series:
    if values.dtype in (pl.Datetime, pl.Date):
        return values.cast(pl.Datetime("us")).dt.replace_time_zone("UTC")
    values = as_text(sheet, values)
    for layout in (ISO + "Z", ISO, "%Y-%m-%d %H:%M:%S%.f"):
        if iso(values.drop_nulls().head(100), layout).has_nulls():
            continue
        found = iso(values, layout)
        if found.null_count() == values.null_count() and not (found.dt.year() < 1000).any():
            return found
    day_first, month_first = spelled_times(values)
    if sheet.spelling.dates:
        found = day_first if sheet.spelling.dates == "day-first" else month_first
    else:
        found = min(day_first, month_first, key=pl.Series.null_count)
    sheet.refuse(
        values, found.is_null() & ~is_nothing(values), "is not a date or time, such as 2025-03-31 14:05"
    )
    if not sheet.spelling.dates and day_first.null_count() == month_first.null_count():
        problem = (
            "may have the day or the month first. Settle it with --dates day-first or --dates month-first"
        )
        sheet.refuse(values, day_first != month_first, problem)
    return found


def iso(values: pl.Series, layout: str) -> pl.Series:
    return values.str.to_datetime(layout, time_unit="us", strict=False, cache=False).dt.replace_time_zone(
        "UTC"
    )


def spelled_times(values: pl.Series) -> tuple[pl.Series, pl.Series]:
    """The times with the day read first, and with the month read first. Null where a reading fails."""
    cell = pl.first().str.to_lowercase().str.replace(r"(\d)(st|nd|rd|th|er)\b", "${1}")
    cell = cell.str.replace_all(r"\s(of|de)\s", " ")
    cell = cell.str.replace(r"^((?:19|20)\d\d)(\d\d)(\d\d)t?(\d\d)(\d\d)(\d\d)(z?)$", "$1-$2-$3 $4:$5:$6")
    cell = cell.str.replace(r"^((?:19|20)\d\d)(\d\d)(\d\d)$", "$1-$2-$3")
    parts = (
        values.to_frame().lazy().select(cell.str.extract_groups(DATE + CLOCK).alias("parts"), count=counted())
    )

    def number(name: str) -> pl.Expr:
        return pl.col(name).cast(pl.Int64, strict=False)

    def month(name: str) -> pl.Expr:
        starts = (pl.col(name).str.head(length) for length in (4, 3))
        return pl.coalesce(
            start.replace_strict(MONTHS, default=None, return_dtype=pl.Int64) for start in starts
        )

    year_first = pl.col("a").str.contains(r"^\d{4}$")
    year = pl.when(year_first).then(number("a")).when(pl.col("c").str.len_chars() == 4).then(number("c"))
    year = year.when(pl.col("c").str.len_chars() == 2).then((number("c") + 30) % 100 + 1970)
    hour = number("hour").fill_null(0)
    hour = pl.when(pl.col("half").is_null()).then(hour).otherwise(hour % 12 + 12 * (pl.col("half") == "p"))
    ahead = (number("ahead") * 60 + number("past").fill_null(0)) * pl.when(sign="-").then(-1).otherwise(1)

    def reading(day_first: bool) -> pl.Expr:
        second_is_month = year_first | month("b").is_not_null() | (month("a").is_null() & day_first)
        text = pl.format(
            "{}-{}-{}T{}:{}:{}.{}",
            year,
            pl.when(second_is_month)
            .then(month("b").fill_null(number("b")))
            .otherwise(month("a").fill_null(number("a"))),
            pl.when(year_first).then("c").when(second_is_month).then("a").otherwise("b"),
            hour,
            *(pl.col(name).fill_null("00") for name in ("minute", "second", "part")),
        )
        local = text.str.to_datetime(ISO, time_unit="us", strict=False)
        time = (local - pl.duration(minutes=ahead.fill_null(0))).dt.replace_time_zone("UTC")
        return time.fill_null(pl.col("count")).alias(str(day_first))

    first, second = parts.unnest("parts").select(reading(True), reading(False)).collect(engine="streaming")
    return first.alias(values.name), second.alias(values.name)


def counted() -> pl.Expr:
    """Times written as Excel's days, or as Unix seconds or milliseconds. Their ranges do not overlap."""
    count = pl.first().str.replace(",", ".").cast(pl.Float64, strict=False)
    seconds = pl.coalesce(
        pl.when(count.is_between(20_000, 80_000)).then(((count - EXCEL_EPOCH) * 86_400).round()),
        pl.when(count.is_between(1e8, 5e9)).then(count),
        pl.when(count.is_between(1e11, 5e12)).then(count / 1000),
    )
    return (seconds * 1e6).round().cast(pl.Int64).cast(TIME)
