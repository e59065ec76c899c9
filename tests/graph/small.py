"""A museum small enough to work out by hand."""

from datetime import UTC, datetime, timedelta

import polars as pl

from enfilade_loader.tables import COLUMNS, Tables

NOON = datetime(2024, 5, 1, 12, tzinfo=UTC)

WORKS = [
    {
        "id": "a",
        "title": "The ship",
        "text": "and anchors",
        "position": "r0",
        "themes": ["Sea"],
        "label": "1",
    },
    {
        "id": "b",
        "title": "Ships",
        "text": "of the harbour",
        "position": "r1",
        "themes": ["Port"],
        "label": "2",
    },
    {"id": "c", "title": "Coin", "text": "A coin of a king", "position": "r2", "themes": ["Money"]},
    {"id": "d", "title": "Kings", "text": "Crown", "position": "r3", "themes": ["Rule"], "exhibit": "case"},
    {"id": "e", "title": "Loom", "position": "r4", "themes": ["Rule"], "exhibit": "case"},
]
ROOMS = [{"id": f"r{number}", "x": x, "y": 0.0, "floor": 0} for number, x in enumerate([0.0, 1, 3, 7, 15])]


def view(visitor, work, minute=None, **more):
    time = None if minute is None else NOON + timedelta(minutes=minute)
    return {"visitor": visitor, "presentation": work, "time": time, **more}


VIEWS = [
    view("v1", "a", 0, rating=5, party="family"),
    view("v2", "c"),
    view("v1", "b", 0, seconds=12.5),
    view("v2", "c"),
    view("v1", "a", 9, rating=2),
]


def tables(source="catalogue", records=None, **rows):
    frames = {}
    for table, found in rows.items():
        frame = pl.DataFrame(found, infer_schema_length=None)
        frames[table] = frame.cast({name: kind for name, kind in COLUMNS[table].items() if name in frame})
    return Tables(frames, source, records or {})


def museum(**changes):
    return tables(**{"presentations": WORKS, "positions": ROOMS, "views": VIEWS} | changes)


def edited(id, **cells):
    return [work | cells if work["id"] == id else work for work in WORKS]


def without(*ids):
    return [work for work in WORKS if work["id"] not in ids]


def mutual(*pairs):
    return {(one, other) for pair in pairs for one, other in (pair, pair[::-1])}
