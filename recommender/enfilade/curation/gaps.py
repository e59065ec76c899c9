"""What the catalogue lacks, and what to do about it."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from enfilade.museum import Museum, Nodes, Row
from enfilade.tours.building import plan_points


def gaps(museum: Museum, on_view: np.ndarray) -> list[Row]:
    """One row for each kind of gap among the works on view and their positions, the most harmful first."""
    return [
        {
            "Gap": gap,
            "How many": int(lacking.sum()),
            "Such as": "; ".join(nodes.ids[node] for node in np.flatnonzero(lacking)[:3]),
            "What to do": advice,
        }
        for gap, nodes, lacking, advice in _checks(museum, on_view)
        if lacking.any()
    ]


def _checks(museum: Museum, on_view: np.ndarray) -> Iterator[tuple[str, Nodes, np.ndarray, str]]:
    works, positions = museum.works, museum.positions
    used = np.isin(np.arange(len(positions)), museum.position_of[on_view])
    joined = {row[end] for row in museum.walkways for end in ("from", "to")}
    titles = Counter(zip(works.names, museum.position_of.tolist(), on_view.tolist(), strict=True))

    def without(column: str) -> np.ndarray:
        return on_view & np.array([row.get(column) in (None, "") for row in works.rows], bool)

    yield (
        "Works with no position",
        works,
        on_view & (museum.position_of < 0),
        "Fill in their position, so that the guide can say where they are.",
    )
    yield (
        "Positions that no walkway reaches",
        positions,
        used & np.array([bool(joined) and id not in joined for id in positions.ids], bool),
        "Join them to their neighbours in the studio. Until then, tours cannot reach their works.",
    )
    yield (
        "Positions with no coordinates",
        positions,
        used & ~np.isfinite(plan_points(museum)).all(axis=1),
        "Place them on a picture of the floor in the studio, so that tours are measured and drawn.",
    )
    yield (
        "Works with no text",
        works,
        without("text"),
        "Add a few sentences. Without them, a work is compared by its title alone.",
    )
    yield (
        "Works with no theme",
        works,
        on_view & (np.diff(museum.has_theme.indptr) == 0),
        "Give each a theme or two, so that visitors who choose by theme find them.",
    )
    yield (
        "Works linked to no similar work",
        works,
        on_view & ((museum.similar_to + museum.similar_to.T).sum(axis=1) == 0),
        "Write a fuller text, or link them to a related work in the studio.",
    )
    yield (
        "Works that share a title and a position",
        works,
        on_view
        & np.array(
            [titles[*key, True] > 1 for key in zip(works.names, museum.position_of, strict=True)], bool
        ),
        "Make the titles differ, or visitors cannot tell which one is meant.",
    )
    yield (
        "Works with no label number",
        works,
        without("label"),
        "Add the number that visitors see on the wall.",
    )
    yield (
        "Works with no image",
        works,
        without("image"),
        "Add a picture's address: it helps visitors find a work.",
    )
