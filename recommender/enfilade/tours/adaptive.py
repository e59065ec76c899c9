"""The online setting of Pechenizkiy and Calders: the rest of the tour is planned again after every stop."""

from msgspec.structs import replace

from enfilade.query import View
from enfilade.tours.shapes import Stop, TourRequest


def visited(request: TourRequest, stop: Stop, rating: float | None = None) -> TourRequest:
    """The request for the rest of the tour, once its first stop is made.

    The stop counts toward coverage, and its walking and viewing toward the time.
    """
    return replace(
        request,
        views=[*request.views, View(stop.id, rating)],
        done=[*request.done, stop.id],
        spent=request.spent + stop.arrival + stop.viewing,
        start=stop.position,
        at=None,
    )


def declined(request: TourRequest, stop: Stop) -> TourRequest:
    """The request for the rest of the tour, when the visitor will not go to a stop."""
    return replace(
        request, exclude=[*request.exclude, stop.id], include=[id for id in request.include if id != stop.id]
    )
