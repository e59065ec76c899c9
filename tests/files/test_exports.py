"""Wide exports and visit logs."""

from datetime import UTC, datetime

import polars as pl
import pytest

from enfilade_cypher.errors import EnfiladeError
from enfilade_loader.files import Mapping, propose, read, rejoin, source_name

EXPORT = """\
Object ID,Object Number,Title,Artist,Label Text,Description,Classification,Subjects,Building,Floor,Gallery,Start Date
1,54.3,Tern,Ana,A seabird.,Oil.,Painting,Sea; Birds,Main,1,Lobby,1890-01-01
2,54.30,Gull,Ana,,Ink.,Drawing,Birds,Main,2,Lobby,1891-01-01
3,054.3,,Ben,,,Painting,,Main,1,In storage,1892-01-01
4,55,Net,Ben,,,,,,,Not on View,1893-01-01
5,56,Oar,Ben,,,,,Main,,,1894-01-01
6,57,Jar,Ben,,,,,Main,2,Open Storage,1895-01-01
"""
LOG = """\
Device ID;Date;Time;Stop No.;Duration (s);Language
H1;31/03/2025;10:05:00;012;1:30;fr
H2;31/03/2025;10:01:00;7;20;en
H1;31/03/2025;10:00:00;7;45;fr
H1;31/03/2025;10:50:00;9;5;fr
H1;31/03/2025;14:00:00;7;10;de
"""


def test_a_wide_export_gives_works_rooms_and_properties(put):
    tables = read(put("Objects 2025-03-31.csv", EXPORT))
    works = tables.frames["presentations"]
    assert tables.source == "objects"
    assert works["id"].to_list() == ["54.3", "54.30", "054.3", "55", "56", "57"]
    assert works["title"][2] == "Untitled"
    assert works["text"].to_list()[:3] == ["Oil.\n\nA seabird.", "Ink.", None]
    assert works["themes"].to_list()[:4] == [
        ["Sea", "Birds", "Painting"],
        ["Birds", "Drawing"],
        ["Painting"],
        [],
    ]
    assert works["on_view"].to_list() == [True, True, False, False, False, True]
    assert works["position"].to_list()[:5] == ["Main / 1 / Lobby", "Main / 2 / Lobby", None, None, None]
    assert works.select("artist", "object_id", "start_date").row(0) == ("Ana", "1", "1890-01-01")
    assert tables.frames["positions"].select("name", "building", "floor").rows() == [
        ("Lobby", "Main", 1),
        ("Lobby", "Main", 2),
        ("Open Storage", "Main", 2),
    ]


@pytest.mark.parametrize(
    "header",
    [
        "ObjectNumber,Title,Description,Classification,CurrentLocation,OnView",
        "TitAccessionNo,TitMainTitle,PhyDescription,SubSubjects_tab,LocCurrentLocationRef,LocOnDisplay",
        "ObjObjectNumberTxt,ObjTitleTxt,ObjDescriptionClb,ObjCategoryVoc,ObjCurrentLocationRef,On display?",
        "object_number,title,description,content.subject,current_location.name,on_show",
        "N° d'inventaire,Titre,Commentaire,Domaine,Salle,Exposé",
        "Inv.-Nr.,Titel,Beschreibung,Schlagworte,Aktueller Standort,Ausgestellt",
        "Objectnummer,Titel,Beschrijving,Trefwoorden,Zaal,Op zaal",
        "Nº de inventario,Título,Descripción,Temas,Sala,Expuesto",
    ],
)
def test_the_headers_of_common_systems_are_recognised(put, header):
    path = put(
        "export.csv",
        f"Previous Location,{header}\nAttic,1.1,Tern,A bird,Sea,East,1\nAttic,1.2,Oar,Ash,Sea,East,0\n",
    )
    roles = ("id", "title", "text", "themes", "room", "on_view")
    assert propose(path).columns == {
        role: [name] for role, name in zip(roles, header.split(","), strict=True)
    }


def test_unfamiliar_headers_are_proposed_from_their_values(put):
    story = "A long account of the work. " * 8
    path = put("export.csv", f"Tunnus,Nimi,Kuvaus\nA1,Tiira,{story}\nA2,Airo,{story}\n")
    assert propose(path).columns == {"id": ["Tunnus"], "title": ["Nimi"], "text": ["Kuvaus"]}


def test_two_records_with_one_number_are_refused_though_another_column_is_unique(put):
    with pytest.raises(
        EnfiladeError, match=r"line 3, column 'Object Number': '54.3' is already the id on line 2"
    ):
        read(put("export.csv", EXPORT.replace("54.30", "54.3")))


def test_a_ticked_flag_leaves_blank_rows_off_view_and_dates_of_display_are_kept(put):
    path = put("loans.csv", "Ref,Title,Room,On display,Opens\n1,A,East,x,31 May 2025\n2,B,East,,\n")
    works = read(path).frames["presentations"]
    assert works.select("on_view", "from").rows() == [
        (True, datetime(2025, 5, 31, tzinfo=UTC)),
        (False, None),
    ]


def test_an_export_without_locations_does_not_say_what_is_on_view(put):
    assert read(put("a.csv", "Ref,Name\n1,Tern\n")).frames["presentations"].to_dicts() == [
        {"id": "1", "title": "Tern"}
    ]


def test_clean_tables_need_no_mapping_and_keep_their_visitors(put):
    views = put("tuesday.csv", "visitor,presentation,time\nv,a,2025-01-01T10:00\nv,b,2025-06-01T10:00\n")
    works = put("loans.csv", "id,title,position,period\na,A,east,Edo\n")
    assert propose(views) is propose(works) is None
    assert read(views).frames["views"]["visitor"].to_list() == ["v", "v"]
    assert read(works).source == "loans"


def test_a_mapping_is_shown_saved_edited_and_used_again(put, tmp_path):
    path = put("export.csv", EXPORT)
    mapping = propose(path)
    assert mapping.rows(path)[0] == {
        "role": "id",
        "columns": "Object Number",
        "sample": "54.3 · 54.30 · 054.3",
    }
    mapping.save(tmp_path / "mapping.toml")
    assert Mapping.load(tmp_path / "mapping.toml") == mapping
    edited = Mapping.loads(mapping.dumps().replace('["Object Number"]', '"object id"'))
    assert read(path, mapping=edited).frames["presentations"]["id"][0] == "1"
    with pytest.raises(EnfiladeError, match="no column 'Gallery', which the mapping uses for room"):
        read(put("export.csv", EXPORT.replace("Gallery", "Hall")), mapping=mapping)
    with pytest.raises(EnfiladeError, match="Did you mean 'title'"):
        read(path, mapping=Mapping.loads(mapping.dumps().replace("title =", "titel =")))
    with pytest.raises(EnfiladeError, match="has a mistake"):
        Mapping.loads("kind = catalogue")


@pytest.mark.parametrize(
    "name",
    ["tms_export.csv", "TMS export 2025-03-31.xlsx", "tms-export (2).csv.gz", "20250331T0200Z_tms_export.csv",
     "tms export 3 March 2025.csv", "tms_export20250331.csv", "Copy of tms_export v2.csv"],
)  # fmt: skip
def test_nightly_files_are_one_source(name):
    assert source_name(name) == "tms-export"


def test_a_log_is_split_into_visits_and_keeps_its_order(put):
    tables = read(put("guide.csv", LOG))
    views = tables.frames["views"]
    assert (tables.by_label, tables.visit_gap) == (True, 3600)
    assert views.select("visitor", "presentation", "seconds", "language").rows() == [
        ("H1@20250331T100000", "012", 90, "fr"),
        ("H2@20250331T100100", "7", 20, "en"),
        ("H1@20250331T100000", "7", 45, "fr"),
        ("H1@20250331T100000", "9", 5, "fr"),
        ("H1@20250331T140000", "7", 10, "de"),
    ]
    assert views["time"][0] == datetime(2025, 3, 31, 10, 5, tzinfo=UTC)


def test_a_visit_cut_by_the_start_of_a_log_rejoins_its_visitor(put):
    header, *rows = LOG.splitlines(keepends=True)
    first = read(put("a.csv", "".join([header, *rows[:3]]))).frames["views"]
    known = first.group_by("visitor").agg(first=pl.min("time"), last=pl.max("time"))
    for overlap in ([rows[0]], []):
        second = read(put("b.csv", "".join([header, *overlap, *rows[3:]]))).frames["views"]
        visitors = rejoin(second, known, 3600)["visitor"].unique(maintain_order=True)
        assert visitors.to_list() == ["H1@20250331T100000", "H1@20250331T140000"]


def test_a_log_of_likes_is_read_on_the_binary_scale(put):
    tables = read(put("a.csv", "Session,Object Number,Liked\ns,54.30,1\ns,54.3,0\n"))
    assert tables.frames["views"].rows() == [("s", "54.30", 5), ("s", "54.3", 1)]
    assert not tables.by_label


def test_the_walters_export_loads_as_proposed(datasets):
    frames = read(datasets / "walters" / "on_view.csv").frames
    works, rooms = frames["presentations"], frames["positions"]
    assert works["id"].n_unique() == works["accession"].n_unique() == works["on_view"].sum() == 2271
    assert works["text"].count() == 2137
    assert not works["text"].str.contains("</").any()
    assert (len(rooms), (rooms["name"] == "Lobby").sum()) == (32, 3)


def test_the_teenie_harris_captions_load_packed(datasets):
    assert len(read(datasets / "teenie-harris" / "captions.csv.gz").frames["presentations"]) == 59_031


def test_rooms_and_themes_that_differ_only_in_case_or_spacing_are_one(put):
    path = put(
        "a.csv", "Ref,Title,Gallery,Tags\n1,A,East hall,Sea\n2,B,EAST\xa0 HALL,sea\n3,C,East hall,Sea;SEA\n"
    )
    assert (
        read(path).frames["presentations"].select("position", "themes").rows() == [("East hall", ["Sea"])] * 3
    )


def test_a_find_site_does_not_split_a_room(put):
    path = put("a.csv", "Ref,Title,Site,Gallery\n1,A,Ur,East\n2,B,Kish,East\n3,C,Uruk,East\n")
    assert read(path).frames["positions"]["id"].to_list() == ["East"]


def test_a_catalogue_that_mentions_the_audio_guide_is_not_a_log(put):
    path = put(
        "a.csv",
        "Object Number,Title,Gallery,Audio guide,Date\n1,A,East,yes,2020-01-31\n2,B,East,no,2021-01-31\n",
    )
    assert propose(path).kind == "catalogue"


def test_a_night_with_no_visitors_is_an_empty_log(put):
    assert read(put("a.csv", LOG.splitlines()[0])).frames["views"].is_empty()


def test_labels_saved_as_floats_are_labels_and_minutes_are_not_seconds(put):
    views = read(put("a.csv", "Handset,Stop,Duration (min)\nh,12.0,2\n")).frames["views"]
    assert views.to_dicts() == [{"visitor": "h", "presentation": "12", "duration_(min)": 2}]


def test_a_lone_table_is_known_by_its_name_and_never_taken_for_a_catalogue(put):
    assert list(read(put("Positions (2).csv", "id,name\nhall,Great hall\n")).frames) == ["positions"]
