"""Reads visitors and their views, and folds a few changed visitors into what is already held."""

from bisect import bisect_left, bisect_right
from concurrent.futures import ThreadPoolExecutor
from dataclasses import fields, replace
from typing import Any

import numpy as np

from enfilade.museum import Museum, Row, Views
from enfilade.store.catalogue import indices
from enfilade_cypher.database import Database

#: Visitors in one reply, which bounds the memory on both sides.
CHUNK = 10_000


def read_visits(database: Database, found: Row, works: np.ndarray, incomplete: list[Row]) -> dict[str, Any]:
    """The museum's fields for the visitors found, given as columns of node numbers, ids and parties."""
    order = sorted(range(len(found["ids"])), key=found["ids"].__getitem__)
    nodes = np.array(found["nodes"], np.int64)[order]

    def read(start: int) -> Views:
        chunk = nodes[start : start + CHUNK]
        (row,) = database.read("snapshot/views", nodes=np.sort(chunk).tolist())
        visitor, work = indices(row["visitors"], chunk) + np.int32(start), indices(row["works"], works)
        time, stored = np.array(row["times"], float) / 1000, np.array(row["orders"], float)
        counts = work >= 0
        for load in incomplete:
            counts &= ~((load["first"] <= stored) & (stored <= load["last"]))
        rating = np.clip(np.array(row["ratings"], np.float32), 1, 5)
        views = Views(visitor, work, rating, time, np.array(row["seconds"], np.float32))
        ordered = np.lexsort((stored, time, visitor))
        return views[ordered[counts[ordered]]]

    with ThreadPoolExecutor(3) as pool:
        views = _joined(list(pool.map(read, range(0, max(len(nodes), 1), CHUNK))))
    return {
        "views": views,
        "visitors": [found["ids"][number] for number in order],
        "parties": [found["parties"][number] for number in order],
    }


def with_visits(museum: Museum, views: Views, visitors: list[str], parties: list[str]) -> Museum:
    """The museum with these visitors added, or put in place of their former selves."""
    all_visitors: list[str] = []
    all_parties: list[str] = []
    pieces: list[Views] = []

    def take(ids: list[str], their_parties: list[str], their_views: Views, start: int, end: int) -> None:
        piece = their_views[slice(*their_views.visitor.searchsorted(np.array([start, end], np.int32)))]
        shift = len(all_visitors) - start
        pieces.append(replace(piece, visitor=piece.visitor + shift) if shift else piece)
        all_visitors.extend(ids[start:end])
        all_parties.extend(their_parties[start:end])

    old, done = (museum.visitors, museum.parties, museum.views), 0
    for number, visitor in enumerate(visitors):
        take(*old, done, bisect_left(museum.visitors, visitor))
        take(visitors, parties, views, number, number + 1)
        done = bisect_right(museum.visitors, visitor)
    take(*old, done, len(museum.visitors))
    return museum.visited(views=_joined(pieces), visitors=all_visitors, parties=all_parties)


def _joined(pieces: list[Views]) -> Views:
    return Views(
        *(np.concatenate([getattr(piece, column.name) for piece in pieces]) for column in fields(Views))
    )
