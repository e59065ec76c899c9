"""However a spreadsheet saved a table, it reads as the clean one does."""

import csv
import gzip
import io
import json
from datetime import UTC, datetime

import polars as pl
import pytest
import xlsxwriter

from enfilade_cypher.errors import EnfiladeError
from enfilade_loader.files import read

HEADER = ["id", "title", "text", "themes", "x", "on_view", "from", "artist", "year"]
ROWS = [
    [
        "54.3",
        "Café à l’aube",
        "Oil, thinly laid.\nSigned.",
        "Sea|Night",
        "1.5",
        "true",
        "2025-03-31",
        "Émile",
        "1890",
    ],
    ["54.30", 'The "Tern"', "Rope & tar", "Sea", "20.25", "false", "2025-04-02", "Ana", "1901"],
    ["054.3", "Harbour", "", "Night|Trade", "", "", "", "", ""],
]
EXPECTED = {
    "id": ["54.3", "54.30", "054.3"],
    "title": ["Café à l’aube", 'The "Tern"', "Harbour"],
    "text": ["Oil, thinly laid.\nSigned.", "Rope & tar", None],
    "themes": [["Sea", "Night"], ["Sea"], ["Night", "Trade"]],
    "x": [1.5, 20.25, None],
    "on_view": [True, False, None],
    "from": [datetime(2025, 3, 31, tzinfo=UTC), datetime(2025, 4, 2, tzinfo=UTC), None],
    "artist": ["Émile", "Ana", None],
    "year": [1890, 1901, None],
}
RECORDS = [dict(zip(HEADER, row, strict=True)) for row in ROWS]


def table(rows=(HEADER, *ROWS), delimiter=",", **changes):
    rows = [list(row) for row in rows]
    for name, cells in changes.items():
        for row, cell in zip(rows[1:], cells, strict=False):
            row[HEADER.index(name.rstrip("_"))] = cell
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, lineterminator="\n").writerows(rows)
    return text.getvalue()


FORMS = {
    "clean": table(),
    "byte-order mark": table().encode("utf-8-sig"),
    "UTF-16 with tabs": table(delimiter="\t").encode("utf-16"),
    "Windows-1252": table().encode("cp1252"),
    "semicolons and decimal commas": table(delimiter=";", x=["1,5", "20,25"]),
    "Excel's sep line": "sep=;\n" + table(delimiter=";"),
    "CRLF": table().replace("\n", "\r\n"),
    "CR": table().replace("\n", "\r"),
    "no last line end": table().rstrip("\n"),
    "HTML": table(text=["<p>Oil, <em>thinly</em>&nbsp;laid.</p><p>Signed.</p>", "Rope &amp; tar<br/>"]),
    "upper-case headers": table([[f" {name.upper()} " for name in HEADER], *ROWS]),
    "headers with spaces": table([[name.replace("_", " ").title() for name in HEADER], *ROWS]),
    "a title above": "Collection report\nPrinted 3 May, by Ana\n\n" + table(),
    "a padded title above": table([["Collection report", *[""] * 8], HEADER, *ROWS]),
    "empty rows": table([HEADER, [], ROWS[0], [""] * 9, *ROWS[1:], [" "] * 9, []]),
    "a total below": table([HEADER, *ROWS, ["Total", "", "", "", "21.75", "", "", "", ""]]),
    "NUL padding": table(artist=["Émile\0\0", "Ana\0"]),
    "empty columns": table([[*row, "", ""] for row in (HEADER, *ROWS)]),
    "padded cells": table([HEADER, *([f" {cell}\xa0" for cell in row] for row in ROWS)]),
    **{
        f"flags {a}/{b}": table(on_view=[a, b])
        for a, b in [("YES", "no"), ("1", "0"), ("Y", "N"), ("WAHR", "FALSCH")]
    },
    "flags in words": table(on_view=["On view", "Not on view"]),
    **{
        f"lists split by {mark!r}": table(themes=[f"Sea{mark}Night", "Sea", f"Night{mark}Trade"])
        for mark in ("; ", ", ", "\n", " | ", "/")
    },
    **{
        f"dates as {dates[0]}": table(from_=dates)
        for dates in [
            ("31/03/2025", "02/04/2025"),
            ("3/31/25", "4/2/25"),
            ("31.03.2025 00:00", "2.4.2025 00:00"),
            ("31 March 2025", "2 April 2025"),
            ("Monday, March 31st, 2025", "Wednesday, April 2nd, 2025"),
            ("31-Mar-25", "02-Apr-25"),
            ("31 mars 2025", "2 avril 2025"),
            ("2025/03/31", "2025/04/02"),
            ("20250331", "20250402"),
            ("3/31/2025 12:00:00 AM", "4/2/2025 12:00:00 AM"),
            ("2025-03-31T02:00:00+02:00", "2025-04-01T19:00-05:00"),
            ("45747", "45749"),
            ("1743379200", "1743552000000"),
        ]
    },
}


def works(path, **options):
    return read(path, **options).frames["presentations"].to_dict(as_series=False)


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("name", ["presentations.csv", "export.csv"])
def test_each_way_of_saving_gives_the_clean_table(put, form, name):
    assert works(put(name, FORMS[form])) == EXPECTED


def test_packed_json_and_parquet_files_give_the_clean_table(put, tmp_path):
    typed = [record | {"themes": themes} for record, themes in zip(RECORDS, EXPECTED["themes"], strict=True)]
    assert works(put("a.csv.gz", gzip.compress(table().encode()))) == EXPECTED
    assert works(put("a.json", json.dumps({"count": 3, "objects": typed}))) == EXPECTED
    assert works(put("a.jsonl", "\n\n".join(map(json.dumps, RECORDS)))) == EXPECTED
    pl.DataFrame(EXPECTED).write_parquet(tmp_path / "a.parquet")
    assert works(tmp_path / "a.parquet") == EXPECTED


def test_a_json_id_keeps_the_digits_it_was_written_with(put):
    path = put("a.json", '[{"id": 54.3, "title": "A"}, {"id": 54.30, "title": "B"}]')
    assert works(path)["id"] == ["54.3", "54.30"]


def test_a_workbook_gives_a_table_for_each_sheet_and_names_rows_as_excel_does(tmp_path):
    def save(rating):
        with xlsxwriter.Workbook(
            tmp_path / "museum.xlsx", {"remove_timezone": True, "default_date_format": "dd/mm/yy"}
        ) as book:
            sheet = book.add_worksheet("Presentations")
            sheet.write(1, 0, "Collection report")
            for column, name in enumerate(HEADER):
                cells = [row[column] for row in ROWS] if name == "themes" else EXPECTED[name]
                sheet.write_column(3, column, [name, *cells])
            sheet = book.add_worksheet("views")
            sheet.write_row(2, 0, ["visitor", "presentation", "rating"])
            sheet.write_row(3, 0, [7, "54.30", rating])
            book.add_worksheet("Notes").write(0, 0, "Ask Ana")
        return tmp_path / "museum.xlsx"

    tables = read(save(4))
    assert tables.frames["presentations"].to_dict(as_series=False) == EXPECTED
    assert tables.frames["views"].rows() == [("7", "54.30", 4)]
    assert tables.source == "catalogue"
    assert "Notes" in tables.notes[0]
    with pytest.raises(EnfiladeError, match="sheet 'views', row 4, column 'rating'"):
        read(save(9))


def test_a_date_that_reads_two_ways_asks_and_is_settled(put):
    path = put("presentations.csv", table(from_=["01/01/2025", "02/04/2025"]))
    with pytest.raises(EnfiladeError, match=r"line 4, column 'from': '02/04/2025'.*--dates day-first"):
        read(path)
    assert works(path, dates="day-first")["from"][1] == datetime(2025, 4, 2, tzinfo=UTC)
    assert works(path, dates="month-first")["from"][1] == datetime(2025, 2, 4, tzinfo=UTC)


def test_a_number_that_reads_two_ways_asks_and_is_settled(put):
    path = put("presentations.csv", table(x=["1,250", "3"]))
    with pytest.raises(EnfiladeError, match=r"'1,250'.*--decimal point"):
        read(path)
    assert works(path, decimal="point")["x"][0] == 1250
    assert works(path, decimal="comma")["x"][0] == 1.25
    assert works(put("presentations.csv", table(x=["1,250", "3.5"])))["x"][0] == 1250


def test_a_comma_inside_a_name_does_not_split_it_unless_asked(put):
    path = put("presentations.csv", table(themes=["Gold, silver", "Glass", "Glass"]))
    assert works(path)["themes"][0] == ["Gold, silver"]
    assert "--separator ','" in read(path).notes[0]
    assert works(path, separator=",")["themes"][0] == ["Gold", "silver"]


@pytest.mark.parametrize(
    ("name", "cells", "expected"),
    [
        ("height", ["54.3", "-2"], [54.3, -2.0]),
        ("height", ["54.3", "54.30"], ["54.3", "54.30"]),
        ("case", ["007", "12"], ["007", "12"]),
        ("serial", ["12345678901234567891", "1"], ["12345678901234567891", "1"]),
        ("shelf", ["1e5", "nan"], ["1e5", "nan"]),
        ("accession", ["54.3", "54.4"], ["54.3", "54.4"]),
        ("CamelCase", ["a < b", "<untitled>"], ["a < b", "<untitled>"]),
    ],
)
def test_an_unknown_column_is_numbers_only_where_nothing_is_lost(put, name, cells, expected):
    path = put("presentations.csv", f"id,title,{name}\na,A,{cells[0]}\nb,B,{cells[1]}\n")
    assert works(path)[name] == expected


def test_a_title_loses_its_italics_but_none_of_its_words(tmp_path):
    titles = ["<i>Dawn</i>", "<script>alert(1)</script>", "<img src=x onerror=alert(1)>"]
    pl.DataFrame({"id": list("abc"), "title": titles}).write_csv(tmp_path / "presentations.csv")
    assert read(tmp_path).frames["presentations"]["title"].to_list() == ["Dawn", *titles[1:]]
