"""A fault is one message that says where it is, and input past a limit is refused."""

import gzip
import json

import pytest
import xlsxwriter

from enfilade_cypher.errors import EnfiladeError
from enfilade_loader.files import delimited, read

VIEWS = "visitor,presentation,rating,scale,time,seconds\n"
WALL = '{"features": [{"properties": %s, "geometry": {"type": "LineString", "coordinates": %s}}]}'


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("presentations.csv", 'id,title\na,"Two\nlines"\nb,"Open\nc,C\n', "line 4: a quote is not closed"),
        ("presentations.csv", 'id,title\na,"Open\nb,"B"\nc,C\n', "line 2: a quote is not closed"),
        (
            "presentations.csv",
            "id,title,text\na,A,x\n\nb,B\n",
            "line 4: the header has 3 cells and this row has 2",
        ),
        ("presentations.csv", "id,title\na,A\nb,B,C\n", "line 3: .* this row has 3"),
        (
            "presentations.csv",
            "id,title\na,A\nb,B\na ,C\n",
            "line 4, column 'id': 'a' is already the id on line 2",
        ),
        ("presentations.csv", "id,title\na,A\n,B\n", "line 3, column 'id': an empty cell"),
        ("presentations.csv", "id,title\na,\n", "line 2, column 'title': an empty cell"),
        ("presentations.csv", "id,text\na,A\n", "has no column 'title'"),
        ("presentations.csv", "id,title,Title\na,A,B\n", "two title columns"),
        ("presentations.csv", "id,title,k,k\na,A,1,2\n", "two columns named 'k'"),
        (
            "presentations.csv",
            "id,title,On View\na,A,maybe\n",
            "column 'On View': 'maybe' is neither yes nor no",
        ),
        ("presentations.csv", "id,title,x\na,A,NaN\n", "'NaN' is not a finite number"),
        ("presentations.csv", "id,title,x\na,A,1\nb,B,left\n", "line 3, column 'x': 'left' is not a number"),
        (
            "presentations.csv",
            "id,title,from,until\na,A,2025-02-01,2025-01-01\n",
            "column 'until'.* is before",
        ),
        ("presentations.csv", "", "is empty"),
        ("presentations.csv", b"\x89PNG\0\0\0", "is not text"),
        ("presentations.xlsx", "id,title\n", "cannot be read as a workbook"),
        ("presentations.parquet", "id,title\n", "cannot be read as Parquet"),
        ("presentations.csv.gz", gzip.compress(b"id,title\na,A\n")[:-9], "cannot be unpacked"),
        ("presentations.jsonl", '{"id": "a", "title": "A"}\n{"id": \n', "line 2, column 8: this is not JSON"),
        ("presentations.json", "[1]", "record 1: expected an object"),
        ("presentations.json", '[{"id": "\\ud800", "title": "A"}]', "half of a character"),
        ("positions.csv", "id,lat\na,91\n", "is above 90"),
        ("walkways.csv", "from,to,metres\na,b,-1\n", "line 2, column 'metres': '-1' is negative"),
        ("walkways.csv", "from,to,metres\na,b,inf\n", "is not a finite number"),
        ("views.csv", VIEWS + "v,a,5,,,\nv,a,6,,,\n", "line 3, column 'rating': '6' is off its scale"),
        ("views.csv", VIEWS + "v,a,4,3,,\n", "is off its scale"),
        ("views.csv", VIEWS + "v,a,4,10,,\n", "column 'scale': '10' is not a scale"),
        ("views.csv", VIEWS + "v,a,,,2025-02-30,\n", "'2025-02-30' is not a date"),
        ("views.csv", VIEWS + "v,a,,,13/01/2025,\nv,a,,,01/13/2025,\n", "line 3, column 'time'"),
        ("views.csv", VIEWS + "v,a,,,,-3\n", "is negative"),
        ("plan.geojson", WALL % ("{}", "[[0, 0], [1, 1]]"), "feature 1: the wall has no 'floor'"),
        ("plan.geojson", WALL % ('{"floor": 0}', "[[0, 0], [1, NaN]]"), "finite x and y"),
        ("plan.geojson", WALL % ('{"floor": 0}', "null"), "feature 1"),
        ("presentations.csv", "id,title\na," + "x" * 1_000_001, "line 2: a cell is longer than the limit"),
        ("presentations.json", json.dumps([{"id": "a", "title": "x" * 1_000_001}]), "longer than the limit"),
        ("presentations.csv", "id,title\n" + "x" * 1001 + ",A\n", "limit of 1,000 bytes"),
        ("presentations.csv", "id,title," + ",".join(map(str, range(2000))), "limit of 2,000 columns"),
        ("presentations.json", "[" * 70 + "]" * 70, "limit of 64 levels"),
        ("presentations.json", "[" * 100_000, "limit of 64 levels"),
    ],
    ids=lambda value: repr(value)[1:40],
)
def test_a_fault_names_its_file_and_place(put, name, content, message):
    with pytest.raises(EnfiladeError, match=message) as caught:
        read(put(name, content).parent)
    assert str(caught.value).startswith(name)


def test_a_walkway_must_end_at_a_known_position(put):
    folder = put("walkways.csv", "from,to\nhall,lift\nhall,lfit\n").parent
    assert len(read(folder).frames["walkways"]) == 2
    put("positions.csv", "id\nhall\nlift\n")
    with pytest.raises(EnfiladeError, match=r"walkways.csv, line 3, column 'to': 'lfit' is not in positions"):
        read(folder)


def test_ratings_of_every_scale_come_out_on_five_points(put):
    given = ["2,", "1,3", "2,3", "3,3", "0,2", "1,2", "Like,2", "dislike,", ",3"]
    views = read(put("views.csv", VIEWS + "".join(f"v,a,{one},,\n" for one in given))).frames["views"]
    assert views["rating"].to_list() == [2, 1, 3, 5, 1, 5, 5, 1, None]
    assert "scale" not in views


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("v,a\n", "line 150002: .* this row has 2"),
        ("v,a\nv,a,1,2\n", "line 150002: .* this row has 2"),
        ('v,"a,1"\n', "line 150002: .* this row has 2"),
        ('v,"a,1\nv,a,1\n', "line 150002: a quote is not closed"),
        ('v,a,"1\n', "line 150002: a quote is not closed"),
        ('"v","a","7"\n', "line 150002, column 'rating': '7'"),
        ("v,a,7\n", "line 150002, column 'rating': '7'"),
        (",,\nv,a,7\n", "line 150003, column 'rating': '7'"),
    ],
)
def test_a_long_log_is_checked_as_strictly_as_a_short_one(put, rows, message):
    with pytest.raises(EnfiladeError, match=message):
        read(put("views.csv", "visitor,presentation,rating\n" + "vv,aa,1\n" * 150_000 + rows))


def test_a_file_past_the_size_limit_is_refused_without_being_read(put):
    with put("views.csv", "").open("wb") as sparse:
        sparse.truncate(2**31 + 1)
    with pytest.raises(EnfiladeError, match="limit of 2,048 MB"):
        read(sparse.name)


def test_the_size_limit_counts_what_a_packed_file_unpacks_to(put, monkeypatch):
    monkeypatch.setattr(delimited, "TABLE_BYTES", 2**20)
    with pytest.raises(EnfiladeError, match="limit of 1 MB"):
        read(put("views.csv.gz", gzip.compress(b"a" * 2**22)))


def test_a_wrong_path_says_what_was_expected(put, tmp_path):
    with pytest.raises(EnfiladeError, match="No such file"):
        read(tmp_path / "missing.csv")
    with pytest.raises(EnfiladeError, match="not a kind of file"):
        read(put("report.pdf", "x"))
    with pytest.raises(EnfiladeError, match="holds no table"):
        read(tmp_path)
    put("views.csv", VIEWS), put("views.tsv", VIEWS)
    with pytest.raises(EnfiladeError, match="has both"):
        read(tmp_path)


def test_a_workbook_with_a_cell_in_the_far_corner_is_refused(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write("A1", "id"), sheet.write("XFD1048576", "x")
    with pytest.raises(EnfiladeError, match="reaches XFD1048576"):
        read(tmp_path / "a.xlsx")
