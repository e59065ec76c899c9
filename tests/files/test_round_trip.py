"""What is written reads back equal, and no written cell is a formula."""

import csv
import tempfile
from datetime import UTC, datetime
from pathlib import Path

import polars as pl
from hypothesis import given, settings
from hypothesis import strategies as st
from polars.testing import assert_frame_equal

from enfilade_loader.files import read, write_folder
from enfilade_loader.tables import FLAG, NUMBER, TEXT, TIME, Tables

AWKWARD = [
    "=",
    "+",
    "-",
    "@",
    "'",
    '"',
    ",",
    ";",
    "|",
    "\\",
    "\n",
    "\r",
    "\t",
    " ",
    "<b>",
    "&amp;",
    "007",
    "1.0",
    "null",
]
texts = st.lists(st.sampled_from(AWKWARD) | st.characters(codec="utf-8"), min_size=1, max_size=4).map("".join)
ids = texts.filter(str.strip)
numbers = st.floats(allow_nan=False, allow_infinity=False)
times = st.datetimes(datetime(1000, 1, 1), timezones=st.just(UTC))


def frames(size, **columns):
    series = (
        st.lists(cells, min_size=size, max_size=size, unique=name == "id").map(
            lambda values, name=name, kind=kind: pl.Series(name, values, kind)
        )
        for name, (cells, kind) in columns.items()
    )
    return st.tuples(*series).map(pl.DataFrame)


def museums(size):
    return st.fixed_dictionaries(
        {
            "presentations": frames(
                size,
                id=(ids, TEXT),
                title=(texts, TEXT),
                themes=(st.lists(texts, unique=True, max_size=3), pl.List(TEXT)),
                on_view=(st.none() | st.booleans(), FLAG),
                x=(st.none() | numbers, NUMBER),
                Note=(st.none() | texts, TEXT),
                count=(st.none() | st.integers(-(2**63), 2**63 - 1), pl.Int64),
                weight=(st.none() | numbers, NUMBER),
                owners=(st.none() | st.lists(texts, max_size=2), pl.List(TEXT)),
                _retired=(st.none() | st.booleans(), FLAG),
                _moved=(st.none() | times, TIME),
            ),
            "views": frames(
                size,
                visitor=(ids, TEXT),
                presentation=(ids, TEXT),
                rating=(st.none() | st.floats(1, 5), NUMBER),
                time=(st.none() | times, TIME),
            ),
            "themes": frames(size, id=(ids, TEXT)),
            "walls": frames(
                size,
                floor=(st.sampled_from(["0", "-1", "01", "Attic"]), TEXT),
                xs=(st.lists(st.floats(-1e3, 1e3), min_size=2, max_size=2), pl.List(NUMBER)),
                ys=(st.lists(st.floats(-1e3, 1e3), min_size=2, max_size=2), pl.List(NUMBER)),
            ),
        }
    )


@settings(derandomize=True, max_examples=60, deadline=None, database=None)
@given(st.integers(0, 4).flatmap(museums), texts)
def test_any_tables_read_back_equal(written, name):
    with tempfile.TemporaryDirectory() as folder:
        write_folder(Tables(written, records={"settings": {"name": name, "similar_to": 0.2}}), folder)
        tables = read(folder)
        with Path(folder, "themes.csv").open(newline="", encoding="utf-8") as file:
            assert not any(row[0][0] in "=+-@\t\r" for row in csv.reader(file))
    assert tables.records == {"settings": {"name": name, "similar_to": 0.2}}
    assert tables.frames.keys() == written.keys()
    for table, frame in written.items():
        assert_frame_equal(tables.frames[table], frame, check_exact=True)


def test_formulas_are_guarded_and_negative_numbers_are_not(tmp_path):
    frame = pl.DataFrame(
        {"id": ["a"], "title": ["=1+1"], "themes": [["@home"]], "x": [-2.5], "=key": ["'=b"]}
    )
    write_folder(Tables({"presentations": frame}), tmp_path)
    assert (
        tmp_path / "presentations.csv"
    ).read_text() == "id,title,themes,x,'=key\na,'=1+1,'@home,-2.5,''=b\n"
    assert_frame_equal(read(tmp_path).frames["presentations"], frame)


def test_an_edited_export_is_cleaned_like_any_file_and_keeps_the_types_that_still_fit(tmp_path):
    frame = pl.DataFrame({"id": ["a"], "title": ["A"], "shelf": ["12"], "year": [1900], "_retired": [True]})
    write_folder(Tables({"presentations": frame}), tmp_path)
    (tmp_path / "presentations.csv").write_text(
        "id;title;shelf;year;_retired\na; <i>A</i> ;12;c. 1900;WAHR\n"
    )
    assert read(tmp_path).frames["presentations"].rows() == [("a", "A", "12", "c. 1900", True)]


def test_a_second_export_leaves_no_table_of_the_first(tmp_path):
    themes = pl.DataFrame({"id": ["Sea"]})
    write_folder(Tables({"themes": themes, "exhibits": themes}, records={"a": 1}), tmp_path)
    write_folder(Tables({"themes": themes}), tmp_path)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["columns.json", "themes.csv"]
