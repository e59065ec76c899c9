"""A first mapping for a file, from its headers and a look at its values."""

import re
from collections.abc import Callable

import polars as pl

from enfilade_loader.files.headers import HEADERS
from enfilade_loader.files.mapping import Mapping
from enfilade_loader.files.sheet import Sheet, plain
from enfilade_loader.files.times import spelled_times
from enfilade_loader.files.values import as_text, flags, is_nothing
from enfilade_loader.tables import REQUIRED

SAMPLE = 20_000
GAP_MINUTES = 60
#: A header with one of these words is about something else, or is not for the public.
OTHER = (
    r"previous|former|last|normal|home|permanent|prior|origin|find|found|birth|death|creat|product|internal|private"
    r"|confiden|staff|condition|conserv|insur|valu|acqui|donor|lender|alt|other|artist|maker|image|photo|media|credit"
    r"|provenance|bibliog|exhibition|literat"
)
PLACES = ("building", "floor", "room")
WORK = ("presentation", "label")


class Columns:
    """The top of a sheet as text, and the headers that no role has taken yet."""

    def __init__(self, sheet: Sheet, kind: str) -> None:
        top = Sheet(sheet.name, sheet.cells.head(SAMPLE).collect().lazy(), sheet.places, sheet.unit)
        self.values = {header: as_text(top, top.column(header)) for header in sheet.headers}
        self.rows = min(len(sheet.places), SAMPLE)
        self.names = HEADERS[kind]
        self.roles: dict[str, list[str]] = {}

    def of(self, role: str) -> pl.Series:
        return self.values[self.roles[role][0]]

    def free(self) -> list[str]:
        return [header for header in self.values if not any(header in one for one in self.roles.values())]

    def named(self, role: str) -> list[str]:
        """The free headers that are a name for the role, likeliest first. A unit in brackets may follow."""
        names = self.names[role]
        ranks = {
            header: names.index(name)
            for header in self.free()
            for name in (plain(re.sub(r"\(.*\)$", "", header)), plain(header))
            if name in names and not header.startswith("_")
        }
        return sorted(ranks, key=ranks.__getitem__)

    def resembling(self, role: str) -> list[str]:
        """Those that start or end with a name, as `TitMainTitle` and `location.name` do."""
        ranks: dict[str, int] = {}
        for header in self.free():
            parts = [plain(part) for part in re.split(r"[\W_]+|(?<=[a-z])(?=[A-Z])", header) if part]
            while parts and re.fullmatch(r"tab|txt|clb|voc|ref|name|term|value|text|en|\d", parts[-1]):
                parts.pop()
            ends = {"".join(parts[start:]) for start in range(len(parts))}
            found = [rank for rank, name in enumerate(self.names[role]) if name in ends and len(name) > 3]
            if found and not any(re.match(OTHER, part) for part in parts):
                ranks[header] = found[0]
        return sorted(ranks, key=ranks.__getitem__)

    def fill(
        self, role: str, fits: Callable[[pl.Series], object] = len, most: int = 1, loose: bool = True
    ) -> None:
        """A column with the role's own name is taken as it is, so that its faults are reported."""
        named = self.named(role)
        if named and plain(named[0]) == plain(role):
            self.roles[role] = named[:1]
            return
        for headers in (named, self.resembling(role) if loose else []):
            if chosen := [one for one in headers if not self.rows or fits(self.values[one].drop_nulls())]:
                self.roles[role] = chosen[:most]
                return

    def best(self, role: str, score: Callable[[pl.Series], float]) -> None:
        """For a role that no header names: the first free column that scores highest, if any scores."""
        if role in self.roles:
            return
        scores = {one: score(self.values[one]) for one in self.free() if not re.search(OTHER, plain(one))}
        if any(scores.values()):
            self.roles[role] = [max(scores, key=scores.__getitem__)]


def length(values: pl.Series) -> float:
    return int(values.str.len_chars().sum()) / max(values.count(), 1)


def is_key(values: pl.Series) -> bool:
    return not values.has_nulls() and values.n_unique() == len(values) and length(values) < 40


def is_wordy(values: pl.Series) -> bool:
    return 2 * values.str.contains(r"\p{L}{2}").sum() > values.count()


def is_flag(values: pl.Series) -> bool:
    return flags(values).is_not_null().sum() * 2 > (~is_nothing(values)).sum()


def is_recent(values: pl.Series) -> bool:
    """Tells the dates of a display or a visit from those of a work's making."""
    day_first, month_first = spelled_times(values.head(200))
    years = day_first.fill_null(month_first).dt.year()
    return 2 * years.count() > len(years) and bool((years >= 1990).all())


def is_clock(values: pl.Series) -> bool:
    return (
        values.count() > 0
        and values.str.contains(r"(?i)^(1899-12-3\d )?\d\d?[:h]\d\d[\d:.]*\s*([ap]m|z)?$").all()
    )


def propose_catalogue(sheet: Sheet) -> Mapping:
    columns = Columns(sheet, "catalogue")
    columns.fill("title")
    # The likeliest id is kept although it repeats: taking a row number instead would hide the fault.
    columns.fill("id", lambda values: len(values) == columns.rows and 2 * values.n_unique() >= columns.rows)
    if "id" not in columns.roles:
        columns.fill("id")
    columns.fill("on_view", is_flag)
    columns.best("on_view", lambda values: "status" in plain(values.name) and is_flag(values))
    fill_location(columns)
    columns.fill("text", is_wordy, most=3)
    columns.fill("themes", lambda values: is_wordy(values) and length(values) < 500, most=3)
    for role in ("from", "until"):
        columns.fill(role, is_recent, loose=False)
    columns.fill("label", lambda values: 0 < length(values) < 16, loose=False)
    if "label" in columns.roles and length(columns.of("label")) > 40:
        columns.roles["text"] = [*columns.roles.get("text", []), *columns.roles.pop("label")]
    for role in ("exhibit", "image", "audio", "seconds", "x", "y"):
        columns.fill(role, loose=False)
    columns.best("id", lambda values: is_key(values) and values.str.contains(r"\d").all())
    columns.best(
        "title", lambda one: is_wordy(one) and length(one) < 120 and min(one.n_unique() / len(one), 0.5)
    )
    columns.best("text", lambda values: is_wordy(values) and length(values) > 150 and length(values))
    return Mapping("catalogue", columns.roles)


def fill_location(columns: Columns) -> None:
    for role in PLACES:
        columns.fill(role, loose=role != "building")
    # A "site" may be where a work was found, and a "level" its record's. A real one holds whole rooms.
    for role in ("building", "floor"):
        if role in columns.roles and plain(columns.of(role).name) in ("site", "level", "niveau", "ebene"):
            rooms = columns.of("room") if "room" in columns.roles else None
            if rooms is None or (rooms + columns.of(role)).drop_nulls().n_unique() > 2 * rooms.n_unique():
                del columns.roles[role]


def propose_log(sheet: Sheet) -> Columns:
    columns = Columns(sheet, "log")
    for loose in (False, True):
        if "visitor" not in columns.roles:
            columns.fill("visitor", loose=loose)
        for role in WORK:
            if not columns.roles.keys() & WORK:
                columns.fill(role, loose=loose)
    columns.fill("seconds", is_in_seconds, loose=False)
    fill_time(columns)
    for role in ("rating", "scale", "party"):
        columns.fill(role, loose=False)
    return columns


def is_in_seconds(values: pl.Series) -> bool:
    other_unit = re.search(r"(?i)\((m|min\w*|ms|milli\w*|h|%)\)", values.name)
    return not other_unit and values.str.contains(r"^\d").any()


def fill_time(columns: Columns) -> None:
    """A column of dates with their times, or else one of dates and one of times of day."""
    named = [*columns.named("time"), *columns.resembling("time")]
    unnamed = [
        header for header in columns.free() if not columns.values[header].str.contains(r"^[\d.]+$").all()
    ]
    candidates = [columns.values[header].drop_nulls() for header in dict.fromkeys(named + unnamed)]
    dated = [values for values in candidates if is_recent(values)]
    timed = [values for values in dated if values.str.contains(r"[1-9]\d?:|:\d?[1-9]|\d{9}").any()]
    if dated:
        clocks = list(filter(is_clock, candidates))
        columns.roles["time"] = [values.name for values in timed[:1] or dated[:1] + clocks[:1]]
    else:
        columns.fill("time")


def propose_for(sheet: Sheet) -> Mapping:
    """A log has a visitor and a work in each row. So may a catalogue, which then describes each work once."""
    catalogue, log = propose_catalogue(sheet), propose_log(sheet)
    work = next((role for role in WORK if role in log.roles), None)
    if not work or "visitor" not in log.roles:
        return catalogue
    describes = {"title", "id"} <= catalogue.columns.keys() and catalogue.columns.keys() & {
        "text",
        "room",
        "themes",
    }
    if describes and is_key(log.of(work)) and log.roles["visitor"] != ["visitor"]:
        return catalogue
    binary = (
        "rating" in log.roles
        and "scale" not in log.roles
        and set(log.of("rating").drop_nulls()) == {"0", "1"}
    )
    return Mapping("log", log.roles, gap_minutes=GAP_MINUTES, scale=2 if binary else None)


def clean_table(mapping: Mapping) -> str | None:
    """The table that a file already is, if its proposal renames nothing."""
    table = "views" if mapping.kind == "log" else "presentations"
    own = {role: plain(role) for role in HEADERS[mapping.kind] if role not in PLACES} | {"room": "position"}
    same = all(list(map(plain, headers)) == [own.get(role)] for role, headers in mapping.columns.items())
    return table if same and set(REQUIRED[table]) <= mapping.columns.keys() and not mapping.scale else None
