"""From works in order to the tour that a visitor reads: legs, times and directions."""

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import Literal

import numpy as np

from enfilade.museum import Museum
from enfilade.query import Reason
from enfilade.tours.building import floor_name, floor_of, room_name
from enfilade.tours.coverage import quality
from enfilade.tours.outing import Outing, arrange
from enfilade.tours.paths import Network, Paths
from enfilade.tours.routing import route
from enfilade.tours.shapes import MOST_STOPS, Leg, Line, Stop, Tour, TourRequest
from enfilade.tours.wishes import Wishes

Means = Literal["stairs", "lift", "unknown"]
CLIMBS: dict[Means, str] = {"stairs": "take the stairs to", "lift": "take the lift to", "unknown": "go to"}


def plan(museum: Museum, paths: Paths, request: TourRequest, viewing: np.ndarray, wishes: Wishes) -> Tour:
    """The whole answer. Its quality is the expected one, even where it was planned to explore."""
    hopes = wishes.preference if wishes.hopes is None else wishes.hopes
    outing = arrange(museum, paths, request, viewing, wishes.party.barred, hopes)
    works = route(outing, wishes.similarity, hopes)
    expected = quality(wishes.similarity, wishes.preference, outing.done + works)
    return _itinerary(museum, outing, works, wishes.reasons(works), expected)


def _itinerary(
    museum: Museum, outing: Outing, works: list[int], reasons: Sequence[Reason], expected: float
) -> Tour:
    building, request = outing.network.building, outing.request
    places = building.place_of[works].tolist() + ([] if outing.end is None else [outing.end])
    first = places[:1] if outing.start is None else [outing.start]
    walks = [_leg(museum, outing.network, *pair, request.pace) for pair in pairwise(first + places)]
    legs = [leg for leg, _, _ in walks]
    stops, clock = [], 0.0
    for work, leg, reason in zip(works, legs, reasons, strict=False):
        position, viewing = int(museum.position_of[work]), float(outing.viewing[work])
        row = museum.positions.rows[position] if position >= 0 else {}
        x, y = building.marks[work].tolist()
        clock += leg.minutes
        featured = work in outing.featured
        if featured:
            reason = Reason("featured", "Chosen by the museum")
        elif work in outing.required:
            reason = Reason("included", "You asked to see this")
        elif outing.fixed is not None:
            reason = Reason("fixed", f"Part of the tour “{request.fixed}”", via=[str(request.fixed)])
        stops.append(
            Stop(
                museum.works.ids[work],
                museum.works.names[work],
                row.get("id"),
                room_name(museum, position) if row else None,
                floor_of(row) or None,
                None if np.isnan(x + y) else (x, y),
                round(clock, 6),
                round(viewing, 6),
                reason.text,
                featured,
                reason,
            )
        )
        clock += viewing
    path = [id for number, leg in enumerate(legs) for id in leg.path[number > 0 :]]
    ids = [*museum.positions.ids, None]
    start, end = (
        None if place is None else ids[building.position[place]] for place in (outing.start, outing.end)
    )
    estimated = any(guess for _, guess, _ in walks) or (building.guessed and not building.walled.any())
    notes = list(outing.notes)
    if estimated:
        notes.append(_estimates(outing.network, legs))
    minutes = sum(leg.minutes for leg in legs) + float(outing.viewing[works].sum())
    if outing.stops is None and outing.fixed is None and minutes < 0.8 * outing.minutes - 5 < math.inf:
        why = (
            f"it may have {MOST_STOPS} stops at most"
            if len(works) == MOST_STOPS
            else "no other work would add to it"
        )
        notes.append(f"The tour ends early: {why}.")
    metres = sum(leg.metres for leg in legs)
    for leg in legs:
        leg.minutes, leg.metres = round(leg.minutes, 6), round(leg.metres, 6)
    return Tour(
        stops,
        path or ([] if start is None else [start]),
        round(minutes, 9),
        round(metres, 9),
        round(expected, 9),
        bool(estimated),
        building.vouches and all(level for _, _, level in walks),
        legs,
        start,
        end,
        notes,
    )


def _estimates(network: Network, legs: list[Leg]) -> str:
    building = network.building
    if not building.guessed:
        return "Distances are estimates where a walkway has no length."
    if building.walled.any() and any(leg.by for leg in legs):
        return "Changes of floor are estimates: the plan does not say where the stairs and lifts are."
    if (building.position < 0).all() and np.isnan(building.points).all():
        return "Times are estimates and leave out walking: the museum has not said where its works are."
    return "Distances are estimates: the museum has given no walkways here."


def _leg(museum: Museum, network: Network, start: int, end: int, pace: float) -> tuple[Leg, bool, bool]:
    """The leg, whether it holds an estimate, and whether it is step-free."""
    building, steps = network.building, network.walk(start, end)
    nodes = [start, *(step.end for step in steps)]
    floors, points = building.floor[nodes].tolist(), building.points[nodes].tolist()
    lines, by = [Line(building.floors[floors[0]], [])], list[Means]()
    for number, (x, y) in enumerate(points):
        if number and floors[number] != floors[number - 1]:
            step = steps[number - 1]
            kind = museum.walkways[step.walkway].get("kind") if step.walkway >= 0 else None
            by.append(kind if kind in ("stairs", "lift") else "unknown")
            if number > 1 and floors[number - 1] != floors[number - 2] and by[-1] == by[-2]:
                del lines[-1], by[-1]  # a floor that is only passed, on the same stairs or in the lift
            lines.append(Line(building.floors[floors[number]], []))
        if math.isfinite(x + y):
            lines[-1].points.append((round(x, 3), round(y, 3)))
    # A derived path may touch the spot where one would stand for another position, without calling there.
    called = [
        node
        for node, arriving, leaving in zip(nodes, [None, *steps], [*steps, None], strict=True)
        if arriving is None or leaving is None or max(arriving.walkway, leaving.walkway) >= 0
    ]
    positions = [position for position in building.position[called].tolist() if position >= 0]
    positions = [
        position for number, position in enumerate(positions) if positions[number - 1 : number] != [position]
    ]
    metres = float(sum(step.metres for step in steps))
    leg = Leg(
        [museum.positions.ids[position] for position in positions],
        metres,
        metres / pace / 60,
        lines,
        _directions(museum, positions, lines, by, metres),
        by,
    )
    return leg, any(step.estimated for step in steps), all(step.step_free for step in steps)


def _directions(
    museum: Museum, positions: list[int], lines: list[Line], by: list[Means], metres: float
) -> str:
    if not positions:
        return ""
    rooms = list(dict.fromkeys(room_name(museum, position) for position in positions))
    last = room_name(museum, positions[-1])
    if len(rooms) == 1 and not by:
        return f"Stay in {last}." if metres else f"You are in {last}."
    climbs = [
        f"{CLIMBS[means]} {floor_name(museum, line.floor)}"
        for means, line in zip(by, lines[1:], strict=True)
        if line.floor
    ]
    passed = [room for room in rooms[1:] if room != last]
    through = f", by way of {', '.join(passed)}" if 0 < len(passed) <= 3 else ""
    text = ", then ".join([*climbs, f"{'on' if climbs else 'walk'} to {last}{through}"])
    return f"{text[0].upper()}{text[1:]}."


def clock(minutes: float) -> str:
    """Time from setting off, as hours and minutes."""
    return "{}:{:02}".format(*divmod(round(minutes), 60))


def summary(tour: Tour) -> str:
    about = "about " if tour.estimated else ""
    parts = [f"{len(tour.stops)} stop{'s' * (len(tour.stops) != 1)}", f"{about}{tour.minutes:.0f} min"]
    if tour.metres:
        parts.append(f"{about}{tour.metres:,.0f} m")
    return " · ".join(parts + ["step-free"] * tour.step_free)
