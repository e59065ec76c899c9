"""Which columns of a museum's own export play which role, as a small file that a person can edit."""

import json
import tomllib
from pathlib import Path
from typing import Annotated, Literal

import msgspec

from enfilade_cypher.errors import EnfiladeError, UnknownId
from enfilade_loader.files.delimited import as_utf8
from enfilade_loader.files.formats import main_sheet, read_sheets
from enfilade_loader.files.headers import HEADERS
from enfilade_loader.files.sheet import Sheet, plain, shorten
from enfilade_loader.files.values import as_text

SEVERAL = {"text", "themes", "room", "time", "visitor"}
SETTINGS = {
    "kind": '"catalogue" or "log"',
    "dates": '"day-first" or "month-first"',
    "decimal": '"point" or "comma"',
    "separator": "what stands between themes in one cell",
    "gap_minutes": "a handset that is idle for longer has a new visitor; 0 never splits",
    "scale": "of the ratings: 5, 3 or 2",
}


class Mapping(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """`columns` gives each role its headers. A column with no role stays as a property."""

    kind: Literal["catalogue", "log"]
    columns: dict[str, list[str]]
    dates: Literal["day-first", "month-first"] | None = None
    decimal: Literal["point", "comma"] | None = None
    separator: str | None = None
    gap_minutes: Annotated[float, msgspec.Meta(ge=0, le=1e6)] | None = None
    scale: Literal[5, 3, 2] | None = None

    def headers(self, sheet: Sheet) -> dict[str, list[str]]:
        """The filled roles with the sheet's own headers, which may have changed case since the mapping."""
        spelled = {plain(header): header for header in sheet.headers} | {one: one for one in sheet.headers}
        found = {}
        for role, wanted in self.columns.items():
            if role not in HEADERS[self.kind]:
                raise UnknownId("role in the mapping", role, HEADERS[self.kind])
            if len(wanted) > 1 and role not in SEVERAL:
                raise EnfiladeError(f"The mapping gives {len(wanted)} columns for {role}, which takes one.")
            for header in wanted:
                if header not in spelled and plain(header) not in spelled:
                    raise EnfiladeError(
                        f"{sheet.name} has no column {header!r}, which the mapping uses for {role}. "
                        f"Edit the mapping. The header is: {shorten(', '.join(sheet.headers), 300)}."
                    )
            if wanted:
                found[role] = [spelled.get(header) or spelled[plain(header)] for header in wanted]
        return found

    def rows(self, path: Path | str) -> list[dict[str, str]]:
        """The mapping for a person to check: each role, its columns, and a few of their values."""
        sheet = main_sheet(read_sheets(Path(path)))
        sheet.cells = sheet.cells.head(1000)

        def sample(header: str) -> str:
            values = as_text(sheet, sheet.column(header)).drop_nulls().unique(maintain_order=True)
            return " · ".join(shorten(" ".join(value.split()), 28) for value in values.head(3))

        found = self.headers(sheet)
        return [
            {"role": role, "columns": ", ".join(found[role]), "sample": "\n".join(map(sample, found[role]))}
            for role in HEADERS[self.kind]
            if role in found
        ]

    def dumps(self) -> str:
        def line(name: str, value: object) -> str:
            return f"{name} = {json.dumps(value, ensure_ascii=False)}"

        lines = [
            f"# {name}: {meaning}"
            if (value := getattr(self, name)) is None
            else f"{line(name, value)}  # {meaning}"
            for name, meaning in SETTINGS.items()
            if name not in (("separator",) if self.kind == "log" else ("gap_minutes", "scale"))
        ]
        several = ", ".join(role for role in HEADERS[self.kind] if role in SEVERAL)
        lines += ["", f"# The headers that fill each role. These take several: {several}.", "[columns]"]
        return "\n".join(
            [*lines, *(line(role, self.columns.get(role, [])) for role in HEADERS[self.kind]), ""]
        )

    @classmethod
    def loads(cls, text: str, name: str = "The mapping") -> "Mapping":
        try:
            settings = tomllib.loads(text)
            if isinstance(columns := settings.get("columns"), dict):
                settings["columns"] = {r: [h] if isinstance(h, str) else h for r, h in columns.items() if h}
            return msgspec.convert(settings, cls)
        except (tomllib.TOMLDecodeError, msgspec.ValidationError, RecursionError) as error:
            raise EnfiladeError(f"{name} has a mistake: {error}.") from None

    def save(self, path: Path | str) -> None:
        Path(path).write_text(self.dumps(), "utf-8")

    @classmethod
    def load(cls, path: Path | str) -> "Mapping":
        try:
            return cls.loads(as_utf8(Path(path).read_bytes()).decode(), str(path))
        except OSError as error:
            raise EnfiladeError(f"Cannot read the mapping {path}: {error.strerror}.") from None
