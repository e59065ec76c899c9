"""The public reads: the museum, its works on offer, its places and its floors."""

from collections.abc import Callable, Sequence
from itertools import compress

import numpy as np

from enfilade.guide import public
from enfilade.guide.erasing import Erasing
from enfilade.guide.public import Named, Place, Welcome, Works
from enfilade.guide.touring import Touring
from enfilade.query import Request
from enfilade.tours.building import floor_of
from enfilade.tours.shapes import TourRequest
from enfilade_cypher.errors import UnknownId

#: Themes that a visitor is offered to choose from.
THEMES = 10


class Catalogue(Touring, Erasing):
    def welcome(self, language: str | None = None) -> Welcome:
        """The museum's name, notice and languages, and what a visitor can choose from."""
        from stop_words import LANGUAGE_MAPPING

        museum, codes = self.museum, {name: code for code, name in LANGUAGE_MAPPING.items()}
        offered, finder, index = museum.availability().offered, public.finder(museum), museum.works.index
        own = codes.get(museum.settings.get("language"), "en")
        sizes, entrance = museum.has_theme.T @ offered, museum.entrance
        themes = np.sort(np.argsort(-sizes, kind="stable")[:THEMES])
        tours = {
            name: sum(bool(offered[index[id]]) for id in set(ids) if id in index)
            for name, ids in self.fixed_tours().items()
        }
        return Welcome(
            language=own,
            languages=sorted({own, *finder.languages}),
            retention_days=self.retention_days,
            entrance=entrance if entrance and self.place(entrance) else None,
            step_free=any(row.get("step_free") is True for row in (*museum.walkways, *museum.floors)),
            labels=bool(finder.labels),
            floors=self.public_floors(language),
            themes=[public.named(museum.themes.rows[theme], language) for theme in themes if sizes[theme]],
            fixed_tours={name: stops for name, stops in tours.items() if stops},
            **public.worded(museum.settings, language, name=None, notice=None),
        )

    def presentations(
        self,
        ids: Sequence[str] | None = None,
        *,
        label: str | None = None,
        position: str | None = None,
        exhibit: str | None = None,
        words: str | None = None,
        language: str | None = None,
        offset: int = 0,
        limit: int = 50,
    ) -> Works:
        """The works on offer that meet every condition, in order of id. An unknown id is as one off view."""
        museum = self.museum
        found = np.flatnonzero(museum.availability().offered)
        if ids is not None:
            found = found[np.isin(found, [museum.works.index.get(id, -1) for id in ids])]
        if label is not None:
            found = found[np.isin(found, public.finder(museum).labels.get(public.label_key(label), []))]
        if position is not None:
            found = found[museum.position_of[found] == museum.positions.index.get(position, -2)]
        if exhibit is not None:
            found = found[museum.exhibit_of[found] == museum.exhibits.index.get(exhibit, -2)]
        for word in set(public.folded(words or "").split()):
            titles = public.finder(museum).titles
            found = np.array([work for work in found.tolist() if word in titles[work]], int)
        return Works(public.works(museum, found[offset : offset + limit], language), len(found))

    def place(self, id: str, language: str | None = None) -> Place | None:
        """A position, if visitors go there."""
        museum = self.museum
        number = museum.positions.index.get(id)
        if number is None or not public.public_positions(museum)[number]:
            return None
        return public.place(museum.positions.rows[number], language)

    def require_public_places(self, request: Request) -> None:
        """Refuse a request that names a store, in the words that an unknown position gets."""
        museum = self.museum
        ends = (request.start, request.end) if isinstance(request, TourRequest) else ()
        for id in (request.at, *ends):
            if id is not None and public.stores(museum)[museum.positions.find(id)]:
                raise UnknownId("position", id)

    def places(self, language: str | None = None) -> list[Place]:
        """Every position where visitors go."""
        museum = self.museum
        return [
            public.place(row, language)
            for row in compress(museum.positions.rows, public.public_positions(museum))
        ]

    def public_floors(self, language: str | None = None) -> list[Named]:
        """The floors where visitors go, from the lowest. One with no name has its id for a name."""
        from enfilade.tours.plan import floors

        museum = self.museum
        visited = set(map(floor_of, compress(museum.positions.rows, public.public_positions(museum))))
        rows = {str(row["id"]): row for row in museum.floors}
        return [
            public.named(rows.get(id, {}) | {"id": id}, language) for id in floors(museum) if id in visited
        ]

    def public_map(self, floor: str, link: Callable[[str], str], language: str | None = None) -> str:
        """A floor as SVG, naming only the rooms where visitors go. `link` gives the address of its picture."""
        from enfilade.tours.map import floor_map

        museum, names = self.museum, {}
        for number in np.flatnonzero(public.public_positions(museum)).tolist():
            if floor_of(row := museum.positions.rows[number]) == floor:
                place = public.place(row, language)
                names[number] = place.room or place.name.replace("_", " ")
        return floor_map(museum, floor, self._pictures(museum, [floor], link), names=names)

    def floor_picture(self, floor: str) -> tuple[bytes, str] | None:
        """A floor's picture and its media type."""
        for row in self.database.read("building/pictures", floors=[floor]):
            if isinstance(row["picture"], bytes | bytearray):  # and not a loaded column of the same name
                return bytes(row["picture"]), row["type"]
        return None

    def qr_sheet(self, address: str | None = None, positions: Sequence[str] = ()) -> str:
        """A page to print, with a code for each of these positions, or else for all where visitors go."""
        from enfilade.guide.signs import sheet

        museum, known = self.museum, self.museum.positions
        places = [public.place(known.rows[known.find(id)], None) for id in positions] or self.places()
        return sheet(museum, address or museum.settings.get("public_url"), places, general=not positions)
