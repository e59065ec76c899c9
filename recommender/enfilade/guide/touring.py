"""Planning tours, and drawing them."""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING, Any, cast

from enfilade.guide.core import Edition
from enfilade.guide.models import Choice
from enfilade.guide.recommending import Recommending, choose
from enfilade.museum import Museum
from enfilade.query import Query, checked
from enfilade.tours.shapes import USUAL, Tour, TourRequest
from enfilade_cypher.errors import EnfiladeError

if TYPE_CHECKING:
    from enfilade.tours.paths import Paths
    from enfilade.tours.taste import Taste
    from enfilade.tours.usual import Usual

TASTE, VIEWING, CUSTOM = (
    Choice(f"enfilade.tours.{name}", "general") for name in ("taste", "viewing", "usual")
)

_surveying = threading.Lock()


class Touring(Recommending):
    _surveyed: tuple[list[object], Paths] | None = None

    def tour(self, **keys: Any) -> Tour:
        """Plan one tour. The keys are those of `TourRequest`.

        >>> guide.tour(minutes=45, start="entrance", step_free=True).stops[0].title  # doctest: +SKIP
        """
        return self.plan_tour(checked(keys, TourRequest))

    def plan_tour(self, request: TourRequest) -> Tour:
        return self._plan(self.edition, request)

    def tour_many(self, batch: Iterable[Mapping[str, Any]]) -> list[Tour]:
        """Plan tours in their order. A mistake names the query, counting from 1."""
        edition, tours = self.edition, []
        for number, keys in enumerate(batch, 1):
            try:
                tours.append(self._plan(edition, checked(keys, TourRequest)))
            except EnfiladeError as error:
                raise type(error)(f"Query {number}: {error}") from None
        return tours

    def fixed_tours(self) -> dict[str, list[str]]:
        """The works of each tour that curators have published, by its name."""
        from enfilade.tours.outing import fixed_tours

        return fixed_tours(self.museum)

    def tour_map(self, tour: Tour, floor: str | None = None, link: Callable[[str], str] | None = None) -> str:
        """An SVG page with the whole tour and its legend, or one floor of it alone, drawn for a phone.

        Floor pictures are embedded, unless `link` gives the address of a floor's picture.
        """
        from enfilade.tours.map import floor_map, tour_map

        museum = self.museum
        if floor is not None:
            return floor_map(museum, floor, self._pictures(museum, [floor], link), tour)
        floors = {line.floor for leg in tour.legs for line in leg.lines}
        return tour_map(museum, tour, self._pictures(museum, floors, link))

    def floor_map(self, floor: str, link: Callable[[str], str] | None = None) -> str:
        """One floor as SVG, with no tour on it."""
        from enfilade.tours.map import floor_map

        museum = self.museum
        return floor_map(museum, floor, self._pictures(museum, [floor], link))

    def _pictures(
        self, museum: Museum, floors: Iterable[str], link: Callable[[str], str] | None
    ) -> dict[str, str]:
        from base64 import b64encode

        pictured = {str(row["id"]) for row in museum.floors if "picture_type" in row}.intersection(floors)
        if link or not pictured:
            return {floor: link(floor) for floor in pictured} if link else {}
        return {
            row["floor"]: f"data:{row['type']};base64,{b64encode(row['picture']).decode()}"
            for row in self.database.read("building/pictures", floors=sorted(pictured))
        }

    def _plan(self, edition: Edition, request: TourRequest) -> Tour:
        from enfilade.tours.itinerary import plan
        from enfilade.tours.wishes import Party, by_custom, by_method, by_taste

        museum, paths = edition.museum, self._paths(edition)
        party, viewing = Party(museum, request), edition.scorer(VIEWING).scores([Query()])[0]
        if request.method == USUAL:
            return plan(
                museum,
                paths,
                request,
                viewing,
                by_custom(party, cast("Usual", edition.scorer(CUSTOM)), request),
            )
        taste = cast("Taste", edition.scorer(TASTE))
        if not (request.method or request.steps or request.engine):
            return plan(museum, paths, request, viewing, by_taste(party, taste, explore=request.explore))
        with self._scorer(
            edition, choose(museum, request, party.people[0].mode), request.engine, 1
        ) as scorer:
            return plan(museum, paths, request, viewing, by_method(party, scorer, taste.similarity))

    def _paths(self, edition: Edition) -> Paths:
        """The building's paths, which outlast any change to the visits."""
        from enfilade.tours.paths import kept_paths

        museum = edition.museum
        parts = [
            museum.works,
            museum.positions,
            museum.located_in,
            museum.walkways,
            museum.walls,
            museum.floors,
        ]
        with _surveying:
            if self._surveyed is None or any(
                a is not b for a, b in zip(parts, self._surveyed[0], strict=True)
            ):
                self._surveyed = parts, kept_paths(museum, edition.folder / "building")
            return self._surveyed[1]
