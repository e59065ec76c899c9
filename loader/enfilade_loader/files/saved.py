"""Tables to a folder that reads back equal, and the notes on types that make it so."""

import json
import zlib
from dataclasses import dataclass, field
from pathlib import Path

import msgspec
import polars as pl

from enfilade_cypher.errors import EnfiladeError
from enfilade_loader.cells import FORMULA, defuse
from enfilade_loader.files.limits import MEGABYTE
from enfilade_loader.files.plan import PLAN, write_plan
from enfilade_loader.files.times import ISO
from enfilade_loader.tables import COLUMNS, FLAG, NUMBER, TEXT, TIME, Tables

RECORDS, MANIFEST, SCORED = "enfilade.json", "columns.json", "enfilade-scores.parquet"
SCALARS: dict[str, pl.DataType] = {
    "text": TEXT,
    "integer": pl.Int64(),
    "number": NUMBER,
    "flag": FLAG,
    "time": TIME,
}
TYPES = SCALARS | {f"list of {name}": pl.List(kind) for name, kind in SCALARS.items() if kind != TIME}


@dataclass
class Written:
    """What CSV cannot say: its columns' types, and by the checksum whether anyone has edited it."""

    checksum: int | None = None
    types: dict[str, str] = field(default_factory=dict)


def write_folder(tables: Tables, folder: Path | str) -> None:
    """Replaces the tables of an earlier export. No file is replaced until all are written."""
    folder = Path(folder)
    names = [*(f"{table}.csv" for table in COLUMNS if table != "walls"), PLAN, RECORDS, MANIFEST, SCORED]
    drafts = {name: folder / f".{name}.partial" for name in names}
    try:
        folder.mkdir(parents=True, exist_ok=True)
        earlier = (folder / MANIFEST).exists()
        manifest = {}
        for table, frame in tables.frames.items():
            if table == "walls":
                write_plan(frame, drafts[PLAN])
            else:
                manifest[table] = vars(write_table(table, frame, drafts[f"{table}.csv"]))
        for name, content in ((RECORDS, tables.records), (MANIFEST, manifest)):
            if content:
                drafts[name].write_bytes(msgspec.json.format(msgspec.json.encode(content), indent=1) + b"\n")
        if len(tables.scores):
            tables.scores.write_parquet(drafts[SCORED])
        for name, draft in drafts.items():
            if draft.exists():
                draft.replace(folder / name)
            elif earlier:
                (folder / name).unlink(missing_ok=True)
    except OSError as error:
        raise EnfiladeError(f"Cannot write to {folder}: {error.strerror or error}.") from None
    finally:
        for draft in filter(Path.exists, drafts.values()):
            draft.unlink()


def write_table(table: str, frame: pl.DataFrame, path: Path) -> Written:
    types, cells = {}, []
    for at, (name, kind) in enumerate(frame.schema.items()):
        types[name], cell = type_name(kind), pl.nth(at)
        if (table, name) == ("presentations", "themes"):
            item = pl.element().cast(TEXT).str.replace_all(r"[|\\]", r"\${0}")
            cell = cell.list.eval(item).list.join("|")
        elif isinstance(kind, pl.List):
            cell = cell.map_elements(lambda items: json.dumps(items.to_list(), default=str), TEXT)
        if types[name] == "text" or isinstance(kind, pl.List):
            cell = cell.cast(TEXT).str.replace(f"^({FORMULA})", "'${1}").replace("", None)
        elif types[name] == "time":
            cell = cell.cast(pl.Datetime("us"))
        cells.append(cell.alias(defuse(name)))
    frame.lazy().select(cells).sink_csv(path, datetime_format=ISO + "Z")
    checksum = 0
    with path.open("rb") as file:
        while block := file.read(MEGABYTE):
            checksum = zlib.crc32(block, checksum)
    return Written(checksum, types)


def type_name(kind: pl.DataType) -> str:
    if isinstance(kind, pl.List):
        name = f"list of {type_name(kind.inner)}"  # type: ignore[arg-type]
        return name if name in TYPES else "list of text"
    if kind.is_numeric():
        return "integer" if kind.is_integer() else "number"
    return "flag" if kind == FLAG else "time" if kind in (pl.Datetime, pl.Date) else "text"
