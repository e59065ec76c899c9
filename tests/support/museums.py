"""Snapshots made by hand, for tests that need no server."""

import numpy as np
from scipy.sparse import csr_array

from enfilade.museum import Museum, Nodes, Views


def make_museum(
    works, views=(), *, positions=(), similar_to=(), similar_theme=(), nearby=(), parties=None, **more
):
    """A museum from ids.

    `works` are dicts with an `id`, and `position`, `exhibit`, `themes` or any property. `views` are tuples of
    visitor, work, and then rating, time and seconds if wanted. Links are directed pairs, with a similarity if
    wanted. `parties` maps visitors to parties. Anything else is passed to `Museum`.
    """
    works = sorted(({"title": work["id"], **work} for work in works), key=lambda work: work["id"])
    located = [(work["id"], work["position"]) for work in works if "position" in work]
    themed = [(work["id"], theme) for work in works for theme in work.get("themes", ())]
    about = [(work["id"], work.get("exhibit", work["id"])) for work in works]

    def named(kind, pairs, rows=()):
        found = {id: {"id": id} for _, id in pairs} | {row["id"]: row for row in rows}
        return Nodes(kind, [found[id] for id in sorted(found)])

    def matrix(pairs, starts, ends):
        edges = np.zeros((len(starts), len(ends)))
        for start, end, *value in pairs:
            edges[starts.index[start], ends.index[end]] = value[0] if value else 1
        return csr_array(edges)

    edges = ("position", "exhibit", "themes")
    nodes = Nodes(
        "presentation", [{key: value for key, value in w.items() if key not in edges} for w in works]
    )
    places, themes, exhibits = (
        named("position", located, positions),
        named("theme", themed),
        named("exhibit", about),
    )
    visitors = sorted({view[0] for view in views})
    number = {visitor: index for index, visitor in enumerate(visitors)}
    rows = [
        (number[visitor], nodes.index[work], *rest, None, None, None)[:5] for visitor, work, *rest in views
    ]
    columns = np.array(rows, float).reshape(-1, 5)
    columns = columns[np.lexsort((columns[:, 3], columns[:, 0]))].T
    kinds = (np.int32, np.int32, np.float32, np.float64, np.float32)
    return Museum(
        nodes,
        places,
        themes,
        exhibits,
        matrix(located, nodes, places),
        matrix(themed, nodes, themes),
        matrix(about, nodes, exhibits),
        matrix(similar_to, nodes, nodes),
        matrix(similar_theme, themes, themes),
        matrix(nearby, places, places),
        Views(*(column.astype(kind) for column, kind in zip(columns, kinds, strict=True))),
        visitors,
        [(parties or {}).get(visitor, visitor) for visitor in visitors],
        **more,
    )
