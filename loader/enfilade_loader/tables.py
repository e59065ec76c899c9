"""A museum as checked tables: what every reader produces, and the graph takes and gives back."""

from dataclasses import dataclass, field
from typing import Any

import polars as pl

TEXT, NUMBER, FLAG = pl.String(), pl.Float64(), pl.Boolean()
TIME = pl.Datetime("us", "UTC")

#: The columns that Enfilade understands. A table holds only those that its file had, plus any others.
COLUMNS: dict[str, dict[str, pl.DataType]] = {
    "presentations": {
        "id": TEXT,
        "title": TEXT,
        "text": TEXT,
        "exhibit": TEXT,
        "position": TEXT,
        "x": NUMBER,
        "y": NUMBER,
        "themes": pl.List(TEXT),
        "seconds": NUMBER,
        "on_view": FLAG,
        "from": TIME,
        "until": TIME,
        "label": TEXT,
        "image": TEXT,
        "audio": TEXT,
    },
    "positions": {
        "id": TEXT,
        "name": TEXT,
        "x": NUMBER,
        "y": NUMBER,
        "lat": NUMBER,
        "lon": NUMBER,
        "open": FLAG,
        "ticket": TEXT,
    },
    "walkways": {"from": TEXT, "to": TEXT, "metres": NUMBER, "step_free": FLAG},
    "floors": {"id": TEXT, "name": TEXT, "step_free": FLAG},
    "exhibits": {"id": TEXT, "name": TEXT},
    "themes": {"id": TEXT, "name": TEXT},
    "views": {
        "visitor": TEXT,
        "presentation": TEXT,
        "rating": NUMBER,
        "time": TIME,
        "seconds": NUMBER,
        "party": TEXT,
    },
    "walls": {"floor": TEXT, "xs": pl.List(NUMBER), "ys": pl.List(NUMBER)},
}

REQUIRED: dict[str, tuple[str, ...]] = {
    "presentations": ("id", "title"),
    "positions": ("id",),
    "walkways": ("from", "to"),
    "floors": ("id",),
    "exhibits": ("id",),
    "themes": ("id",),
    "views": ("visitor", "presentation"),
    "walls": ("floor", "xs", "ys"),
}
#: An export's RECOMMENDED edges.
SCORES = pl.Schema(
    {
        "visitor": TEXT,
        "presentation": TEXT,
        "rank": pl.Int64(),
        "score": NUMBER,
        "method": pl.Categorical(),
        "reason": pl.Categorical(),
    }
)


@dataclass(frozen=True)
class Tables:
    """A table that is absent from `frames` leaves that part of the graph alone.

    Ratings are already on the five-point scale, null where none was given. Views are in the file's order.
    `records` is what only Enfilade writes (settings, corrections, experiments), as `export` saved it.
    `by_label` says that the views name works by label. `visit_gap` is the pause, in seconds, at which a
    log's handsets were split into visitors. `notes` tell the user what the reader decided or left out.
    """

    frames: dict[str, pl.DataFrame]
    source: str = "catalogue"
    records: dict[str, Any] = field(default_factory=dict)
    by_label: bool = False
    visit_gap: float | None = None
    notes: tuple[str, ...] = ()
    scores: pl.DataFrame = field(default_factory=SCORES.to_frame)
