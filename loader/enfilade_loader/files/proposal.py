"""A first mapping for a file, from its headers and a look at its values."""

import re
from collections.abc import Callable

import polars as pl

from enfilade_loader.files.headers import HEADERS
from enfilade_loader.files.mapping import Mapping
from enfilade_loader.files.sheet import Sheet, plain
from enfilade_loader.files.times import spelled_times
from enfilade_loader.files.values import as_text, flags, is_nothing

SAMPLE = 20_000
GAP_MINUTES = 60
#: A header with one of these words is about something else, or is not for the public.
OTHER = (
    r"previous|former|last|normal|home|permanent|prior|origin|find|found|birth|death|creat|product|internal|private"
    r"|confiden|staff|condition|conserv|insur|valu|acqui|donor|lender|alt|other|artist|maker|image|photo|media|credit"
)
PLACES = ("building", "floor", "room")


class Columns:
    """The top of a sheet as text, and the headers that no role has taken yet."""

    def __init__(self, sheet: Sheet, kind: str) -> None:
        top = Sheet(sheet.name, sheet.cells.head(SAMPLE).collect().lazy(), sheet.places, sheet.unit)
        self.values = {header: as_text(top, top.column(header)) for header in sheet.headers}
        self.names = HEADERS[kind]
        self.roles: dict[str, list[str]] = {}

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
            if chosen := [header for header in headers if fits(self.values[header].drop_nulls())][:most]:
                self.roles[role] = chosen
                return

    def best(self, role: str, score: Callable[[pl.Series], float]) -> None:
        """For a role that no header names: the first free column that scores highest, if any scores."""
        scores = {header: score(self.values[header]) for header in self.free()}
        if role not in self.roles and any(scores.values()):
            self.roles[role] = [max(scores, key=scores.__getitem__)]


def length(values: pl.Series) -> float:
    return values.str.len_chars().sum() / max(values.count(), 1)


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


def is_numeric(values: pl.Series) -> bool:
    return 2 * values.str.contains(r"^[\d.,: -]+$").sum() > len(values)


def propose_catalogue(sheet: Sheet) -> Mapping:
    columns = Columns(sheet, "catalogue")
    columns.fill("title")
    # The likeliest id is kept although it repeats: taking a row number instead would hide the fault.
    rows = len(next(iter(columns.values.values())))
    columns.fill("id", lambda values: len(values) == rows and 2 * values.n_unique() > rows)
    if "id" not in columns.roles:
        columns.fill("id")
    columns.fill("on_view", is_flag)
    if "on_view" not in columns.roles:
        columns.best("on_view", lambda values: "status" in plain(values.name) and is_flag(values))
    for role in PLACES:
        columns.fill(role, loose=role != "building")
    if "room" not in columns.roles:
        # With no rooms beside it, a "site" is where a work was found and a "level" is its record's.
        for role in {"building", "floor"} & columns.roles.keys():
            if plain(columns.roles[role][0]) in ("site", "level", "niveau", "ebene"):
                del columns.roles[role]
    columns.fill("text", is_wordy, most=3)
    columns.fill("themes", lambda values: is_wordy(values) and length(values) < 500, most=3)
    for role in ("from", "until"):
        columns.fill(role, is_recent, loose=False)
    columns.fill("label", lambda values: 0 < length(values) < 16, loose=False)
    if "label" in columns.roles and length(columns.values[columns.roles["label"][0]]) > 40:
        columns.roles["text"] = [*columns.roles.get("text", []), *columns.roles.pop("label")]
    for role in ("exhibit", "image", "audio", "seconds", "x", "y"):
        columns.fill(role, loose=False)
    columns.best("id", lambda values: is_key(values) and values.str.contains(r"\d").all())
    columns.best("title", lambda v: is_wordy(v) and length(v) < 120 and min(v.n_unique() / len(v), 0.5))
    columns.best(
        "text",
        lambda v: (
            is_wordy(v)
            and length(v) > 150
            and not re.search(OTHER + "|prov|bibl|exhib|lit|note", plain(v.name))
            and length(v)
        ),
    )
    return Mapping("catalogue", columns.roles)


def propose_log(sheet: Sheet) -> Mapping:
    columns = Columns(sheet, "log")
    for loose in (False, True):
        if "visitor" not in columns.roles:
            columns.fill("visitor", loose=loose)
        for role in ("presentation", "label"):
            if not {"presentation", "label"} & columns.roles.keys():
                columns.fill(role, loose=loose)
    stamps = [*columns.named("time"), *columns.resembling("time"), *columns.free()]
    if dated := [
        header
        for header in stamps
        if is_recent(columns.values[header].drop_nulls())
        and (header in columns.named("time") or not columns.values[header].str.contains(r"^\d+$").all())
    ]:
        timed = [
            header for header in dated if columns.values[header].str.contains(r"[1-9]\d?:|:\d?[1-9]").any()
        ]
        clocks = [
            header
            for header in stamps
            if is_clock(columns.values[header]) and header not in columns.named("seconds")
        ]
        columns.roles["time"] = timed[:1] or [dated[0], *clocks[:1]]
    else:
        columns.fill("time")
    columns.fill("seconds", is_numeric, loose=False)
    columns.fill("rating", loose=False)
    columns.fill("scale", loose=False)
    columns.fill("party", loose=False)
    binary = False
    if "rating" in columns.roles and "scale" not in columns.roles:
        binary = set(columns.values[columns.roles["rating"][0]].drop_nulls()) == {"0", "1"}
    return Mapping("log", columns.roles, gap_minutes=GAP_MINUTES, scale=2 if binary else None)


def propose_for(sheet: Sheet) -> Mapping:
    log = propose_log(sheet)
    if "visitor" in log.columns and {"presentation", "label"} & log.columns.keys():
        titled = any(plain(header) in HEADERS["catalogue"]["title"] for header in sheet.headers)
        if "time" in log.columns or "rating" in log.columns or not titled:
            return log
    return propose_catalogue(sheet)


def clean_table(mapping: Mapping) -> str | None:
    """The table that a file already is, if its proposal renames nothing."""
    table, needed = (
        ("views", {"visitor", "presentation"})
        if mapping.kind == "log"
        else ("presentations", {"id", "title"})
    )
    own = {role: plain(role) for role in HEADERS[mapping.kind] if role not in PLACES} | {"room": "position"}
    same = all(
        [plain(header) for header in headers] == [own.get(role)] for role, headers in mapping.columns.items()
    )
    return table if same and needed <= mapping.columns.keys() and not mapping.scale else None
