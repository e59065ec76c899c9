"""One wide export of a collections system, to presentations and their positions."""

from collections.abc import Collection

import polars as pl

from enfilade_cypher.errors import EnfiladeError
from enfilade_loader.files.checks import checked, parse, property_name
from enfilade_loader.files.proposal import PLACES
from enfilade_loader.files.sheet import Sheet
from enfilade_loader.files.values import as_found, as_list, as_prose, is_away, is_nothing, usual_spelling
from enfilade_loader.tables import COLUMNS, TEXT

UNTITLED = "Untitled"


def require(sheet: Sheet, roles: dict[str, list[str]], *needed: str) -> None:
    for role in needed:
        if role not in roles:
            raise EnfiladeError(
                f"{sheet.name}: cannot tell which column is the {role}. Name that column {role!r}, or give it "
                f"in a file for --mapping. The header is: {', '.join(sheet.headers)[:300]}."
            )


def other_columns(table: str, sheet: Sheet, used: Collection[str]) -> dict[str, pl.Series]:
    """The columns with no role, as properties. One that has a role's name gets a suffix."""
    columns: dict[str, pl.Series] = {}
    for header in sheet.headers:
        if header not in used:
            name = property_name(header).lstrip("_") or "column"
            while name in COLUMNS[table] or name in columns or name == "scale":
                name += "_original"
            columns[name] = parse(table, name, sheet, sheet.column(header))
    return columns


def read_wide(sheet: Sheet, roles: dict[str, list[str]]) -> dict[str, pl.DataFrame]:
    require(sheet, roles, "id", "title")
    columns = {
        role: parse("presentations", role, sheet, sheet.column(headers[0]))
        for role, headers in roles.items()
        if role not in (*PLACES, "text", "themes")
    }
    if untitled := columns["title"].null_count():
        sheet.notes.append(f"{sheet.name}: works with no title, loaded as {UNTITLED!r}: {untitled:,}.")
        columns["title"] = columns["title"].fill_null(UNTITLED)
    if "text" in roles:
        columns["text"] = joined(sheet, roles["text"], "\n\n")
    if "themes" in roles:
        lists = pl.DataFrame({header: as_list(sheet, sheet.column(header)) for header in roles["themes"]})
        themes = lists.select(pl.concat_list(pl.all())).to_series()
        usual = pl.element().replace(usual_spelling(themes.explode()))
        columns["themes"] = themes.list.eval(usual).list.unique(maintain_order=True)
    frames = {}
    if location := {role: joined(sheet, roles[role], ", ") for role in PLACES if role in roles}:
        columns["position"], frames["positions"] = locate(sheet, pl.DataFrame(location))
        placed = columns["position"].is_not_null()
        # A flag that is ticked or left blank has no "no": there, blank is it.
        flag = columns.get("on_view", placed)
        columns["on_view"] = placed & flag.fill_null(not is_tick(flag))
    elif "on_view" in columns and is_tick(columns["on_view"]):
        columns["on_view"] = columns["on_view"].fill_null(False)
    if "on_view" in columns and (hidden := (~columns["on_view"]).sum()):
        sheet.notes.append(f"{sheet.name}: {hidden:,} of {len(columns['id']):,} works are not on view.")
    columns |= other_columns("presentations", sheet, [header for one in roles.values() for header in one])
    return {"presentations": checked("presentations", sheet, columns), **frames}


def is_tick(flag: pl.Series) -> bool:
    return flag.any() and flag.all()


def joined(sheet: Sheet, headers: list[str], separator: str) -> pl.Series:
    parts = pl.DataFrame({header: as_prose(sheet, sheet.column(header)) for header in headers})
    distinct = pl.concat_list(pl.all()).list.drop_nulls().list.unique(maintain_order=True)
    return parts.select(distinct.list.join(separator).replace("", None)).to_series()


def locate(sheet: Sheet, location: pl.DataFrame) -> tuple[pl.Series, pl.DataFrame]:
    """Each work's position, and the positions. An id is the whole location, so that it never changes."""
    location = pl.DataFrame(part.replace(usual_spelling(part)) for part in location)
    away = pl.DataFrame(map(is_away, location)).select(pl.any_horizontal(pl.all())).to_series()
    location = pl.DataFrame(part.scatter((away | is_nothing(part)).arg_true(), None) for part in location)
    whole = pl.concat_str(pl.all(), separator=" / ", ignore_nulls=True)
    finest = pl.nth(location.width - 1)
    location = location.with_columns(id=pl.when(finest.is_not_null()).then(whole), name=finest)
    positions = location.drop_nulls("id").unique("id", keep="first", maintain_order=True)
    places = [as_found(sheet, positions[role]) for role in PLACES if role in positions]
    return location["id"].cast(TEXT), positions.select("id", "name", *places)
