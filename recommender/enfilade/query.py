"""What is asked and what is answered. One shape serves Python, `--queries` and HTTP."""

from collections.abc import Iterable, Mapping
from typing import Annotated, Any, Literal, TypeVar

import msgspec
import numpy as np
from msgspec import Meta, Struct

from enfilade.museum import UNRATED, Museum
from enfilade_cypher.errors import EnfiladeError, UnknownId

Mode = Literal["general", "exhibit", "next"]
Rank = Literal["presentation", "position", "theme"]
Steps = Annotated[int, Meta(ge=1, le=1000)] | Literal["converged"]
Shape = TypeVar("Shape")


class View(Struct, forbid_unknown_fields=True, omit_defaults=True, gc=False):
    presentation: str
    rating: Annotated[float, Meta(ge=1, le=5)] | None = None
    # What the live guide records beside them, so that a visitor's history can be sent back as it came.
    id: str | None = None
    time: str | None = None
    seconds: float | None = None


class Request(Struct, forbid_unknown_fields=True, omit_defaults=True, kw_only=True):
    """A question, in ids. Every key is optional."""

    views: Annotated[list[View | str], Meta(max_length=10_000)] = []
    visitor: str | None = None
    themes: Annotated[list[str], Meta(max_length=1000)] = []
    at: str | None = None
    mode: Mode | None = None
    exhibit: str | None = None
    method: str | None = None
    top: Annotated[int, Meta(ge=0)] = 10
    rank: Rank = "presentation"
    explain: bool = False
    steps: Steps | None = None
    engine: Literal["python", "gds"] | None = None


class Reason(Struct, omit_defaults=True, gc=False):
    """One cause of a score. It names works, places, themes or properties, and never another visitor."""

    kind: str
    text: str  # as a visitor would be told
    contribution: float = 0.0  # to the item's score
    source: str | None = None  # the id of the viewed work, theme or position that it starts from
    via: list[str] = []


class Item(Struct, omit_defaults=True, gc=False):
    id: str
    title: str
    score: float
    reason: str | None = None
    reasons: list[Reason] | None = None
    featured: bool = False


class Answer(Struct, omit_defaults=True):
    items: list[Item]
    method: str
    fallback: str | None = None  # why the method asked for was not the one that answered


class Query(Struct, gc=False):
    """A question, in indices: what a method scores."""

    works: list[int] = []  # each once, oldest first
    given: list[float | None] = []  # the last rating given to each
    themes: list[int] = []
    at: int | None = None
    mode: Mode = "general"
    exhibit: int | None = None
    visitor: int | None = None  # set where these views are also among the museum's own

    @property
    def ratings(self) -> list[float]:
        return [rating or UNRATED for rating in self.given]


def checked(keys: Mapping[str, Any], shape: type[Shape]) -> Shape:
    try:
        return msgspec.convert(keys, shape)
    except msgspec.ValidationError as error:
        raise EnfiladeError(f"The query is not valid: {str(error).replace('`$.', '`')}.") from None


def resolve(museum: Museum, request: Request) -> Query:
    """Turn ids into indices. A stored visitor's views come before those in the request."""
    visitor = None if request.visitor is None else museum.find_visitor(request.visitor)
    seen = {} if visitor is None else history(museum, visitor)
    index = museum.works.index
    try:
        views = [
            (index[v], None) if isinstance(v, str) else (index[v.presentation], v.rating)
            for v in request.views
        ]
    except KeyError as error:
        raise UnknownId("presentation", error.args[0], museum.works.ids) from None
    _remember(seen, views)
    mode = request.mode or ("general" if request.exhibit is None else "exhibit")
    if mode == "exhibit" and request.exhibit is None:
        raise EnfiladeError("The mode 'exhibit' needs an exhibit: say which one the visitor is at.")
    return Query(
        list(seen),
        list(seen.values()),
        sorted({museum.themes.find(theme) for theme in request.themes}) if request.themes else [],
        None if request.at is None else museum.positions.find(request.at),
        mode,
        None if request.exhibit is None else museum.exhibits.find(request.exhibit),
        visitor,
    )


def history(museum: Museum, visitor: int) -> dict[int, float | None]:
    """A stored visitor's works and last ratings. The visit ends on its latest timed view."""
    part = slice(*museum.visit_starts[visitor : visitor + 2])
    works = museum.views.work[part].tolist()
    ratings = np.nan_to_num(museum.views.rating[part]).tolist()
    seen: dict[int, float | None] = {}
    _remember(seen, zip(works, ratings, strict=True))
    # Untimed views have the last word on a rating, but no place in the order of the visit.
    timed = int(np.isfinite(museum.views.time[part]).sum())
    if timed < len(works):
        _remember(seen, ((work, None) for work in works[:timed]))
    return seen


def _remember(seen: dict[int, float | None], views: Iterable[tuple[int, float | None]]) -> None:
    for work, rating in views:
        earlier = seen.pop(work, None)
        seen[work] = rating or earlier
