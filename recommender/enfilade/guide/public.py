"""What anyone may read of the catalogue. A column that is not named here never reaches a visitor."""

import re
import unicodedata
from collections import defaultdict
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
from msgspec import Struct

from enfilade.methods.shared import per_catalogue
from enfilade.museum import Museum, Row, Views

#: A work is marked once this many visitors have rated it, and their last ratings have this mean.
RATERS, HIGH = 5, 4.0
#: The works judged so far. Views change often in a live museum, so only those that are asked for are judged.
_MARKS: WeakKeyDictionary[Views, dict[int, bool]] = WeakKeyDictionary()

_VARIANT = re.compile(r"(?:title|text|name)_([a-z]{2})")
_WEB = re.compile(r"https?://[^\s/]", re.IGNORECASE)


class Named(Struct, omit_defaults=True):
    id: str
    name: str
    translated: list[str] = []  # the fields that are in the language asked for, and not the museum's own


class Place(Named, omit_defaults=True):
    room: str | None = None
    floor: str | None = None


class Work(Struct, omit_defaults=True):
    id: str
    title: str
    text: str | None = None
    label: str | None = None
    image: str | None = None
    audio: str | None = None
    seconds: float | None = None
    exhibit: Named | None = None
    themes: list[Named] = []
    position: Place | None = None
    highly_rated: bool = False
    translated: list[str] = []


class Works(Struct):
    items: list[Work]
    total: int  # before paging


class Welcome(Struct):
    """What a page needs before it asks anything else."""

    name: str | None
    language: str  # of the catalogue's own texts
    languages: list[str]  # in which it has any title, text or name
    notice: str | None
    translated: list[str]
    retention_days: float
    entrance: str | None
    step_free: bool  # whether any way is known to be so
    labels: bool  # whether any work has a label number
    floors: list[Named]
    themes: list[Named]  # those with the most works on offer
    fixed_tours: dict[str, int]  # the stops of each that are on offer


class Finder(Struct):
    languages: list[str]
    labels: dict[str, list[int]]
    titles: list[str]  # per work, in all its languages


@per_catalogue
def finder(museum: Museum) -> Finder:
    labels, rows = defaultdict(list), museum.works.rows
    for work, row in enumerate(rows):
        if label := written(row.get("label")):
            labels[label_key(label)].append(work)
    columns = set[str]().union(*rows, *museum.positions.rows, *museum.themes.rows, *museum.exhibits.rows)
    languages = sorted({match[1] for column in columns if (match := _VARIANT.fullmatch(column))})
    fields = ["title", *(f"title_{language}" for language in languages)]
    titles = [folded(" ".join(str(row.get(field, "")) for field in fields)) for row in rows]
    return Finder(languages, dict(labels), titles)


def folded(text: str) -> str:
    """Without case or accents.

    >>> folded("La Déesse")
    'la deesse'
    """
    return re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text.casefold()))


def label_key(label: str) -> str:
    return "".join(folded(label).split()).lstrip("0") or "0"


def written(value: Any) -> str | None:
    """A cell as text. A label such as 12 may have been loaded as a number."""
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return None if value is None else str(value).strip() or None


def worded(row: Row, language: str | None, **fields: str | None) -> dict[str, Any]:
    """Each field in the language if the row has it, else as the row has it, else as given here."""
    own = {field: text for field in fields if language and (text := written(row.get(f"{field}_{language}")))}
    found = {field: own.get(field) or written(row.get(field)) or last for field, last in fields.items()}
    return {**found, "translated": list(own)}


def named(row: Row, language: str | None) -> Named:
    return Named(row["id"], **worded(row, language, name=row["id"]))


def place(row: Row, language: str | None) -> Place:
    words = worded(row, language, name=row["id"], room=None)
    words["room"] = words["room"] and words["room"].replace("_", " ")
    return Place(row["id"], floor=written(row.get("floor")), **words)


def works(museum: Museum, chosen: np.ndarray, language: str | None) -> list[Work]:
    themes, found = museum.has_theme, []
    for work, marked in zip(chosen.tolist(), highly_rated(museum, chosen), strict=True):
        row, exhibit, position = museum.works.rows[work], museum.exhibit_of[work], museum.position_of[work]
        seconds = row.get("seconds")
        found.append(
            Work(
                row["id"],
                label=written(row.get("label")),
                image=_address(row.get("image")),
                audio=_address(row.get("audio")),
                seconds=seconds if isinstance(seconds, int | float) else None,
                exhibit=named(museum.exhibits.rows[exhibit], language) if exhibit >= 0 else None,
                themes=[
                    named(museum.themes.rows[theme], language)
                    for theme in themes.indices[themes.indptr[work] : themes.indptr[work + 1]]
                ],
                position=place(museum.positions.rows[position], language) if position >= 0 else None,
                highly_rated=marked,
                **worded(row, language, title=row["id"], text=None),
            )
        )
    return found


def highly_rated(museum: Museum, chosen: np.ndarray) -> list[bool]:
    """Each visitor counts once, and a view with no rating not at all."""
    views, size = museum.views, len(museum.works)
    marks = _MARKS.setdefault(views, {})
    if new := [work for work in chosen.tolist() if work not in marks]:
        found = np.flatnonzero(np.bincount(new, minlength=size).astype(bool).take(views.work))
        ratings = museum.with_views(found[~np.isnan(views.rating[found])]).ratings
        raters, total = (np.bincount(ratings.indices, weights, size)[new] for weights in (None, ratings.data))
        marks.update(zip(new, ((raters >= RATERS) & (total >= HIGH * raters)).tolist(), strict=True))
    return [marks[work] for work in chosen.tolist()]


def public_positions(museum: Museum) -> np.ndarray:
    """Per position: whether visitors go there today."""
    today = museum.availability()
    return today.open & ((museum.located_in.T @ today.offered > 0) | _passages(museum))


@per_catalogue
def stores(museum: Museum) -> np.ndarray:
    """Per position: whether it is never meant for visitors. A gallery that is closed for now is no store."""
    shown = [row.get("on_view") is not False and not row.get("_retired") for row in museum.works.rows]
    return (museum.located_in.T @ np.array(shown, bool) == 0) & ~_passages(museum)


@per_catalogue
def _passages(museum: Museum) -> np.ndarray:
    """Per position: whether it holds no work, and is the entrance or on a walkway."""
    ids = {row[end] for row in museum.walkways for end in ("from", "to")} | {museum.entrance}
    return museum.junctions & np.array([id in ids for id in museum.positions.ids], bool)


def _address(value: Any) -> str | None:
    return value if isinstance(value, str) and _WEB.match(value) else None
