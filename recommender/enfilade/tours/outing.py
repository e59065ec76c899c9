"""A request's constraints, checked against the museum as it is today. What cannot be met says what would work."""

import math
import time
from dataclasses import dataclass

import numpy as np

from enfilade.museum import Museum, period
from enfilade.tours.access import check_access, rules_of
from enfilade.tours.building import Building
from enfilade.tours.paths import Network, Paths
from enfilade.tours.shapes import DEFAULT_STOPS, TourRequest
from enfilade_cypher.errors import EnfiladeError, UnknownId


@dataclass
class Outing:
    """What is left of a visit, in indices. `start` and `end` are places of the building."""

    request: TourRequest
    network: Network
    start: int | None
    end: int | None
    stops: int | None
    minutes: float
    eligible: np.ndarray  # per work
    required: list[int]
    done: list[int]
    featured: list[int]
    fixed: list[int] | None  # a curator's tour, in its order
    viewing: np.ndarray  # minutes per work
    notes: list[str]

    def walking(self, works: np.ndarray) -> np.ndarray:
        """Minutes between these works, the start and the end. An end that is left open is no distance away."""
        ends = np.array([self.start, self.end], float)
        known = np.append(np.ones(len(works), bool), ~np.isnan(ends))
        places = np.append(self.network.building.place_of[works], np.nan_to_num(ends).astype(int))
        return np.where(known[:, None] & known, self.network.metres(places, places), 0) / (
            60 * self.request.pace
        )

    def minutes_from(self, *places: int | None) -> np.ndarray:
        """The walk to each eligible work from the nearest of some places; none from an end that is left open."""
        building = self.network.building
        if None in places:
            return np.zeros(len(building.place_of))
        metres = self.network.metres(np.array(places), np.arange(len(building.places))).min(axis=0)
        return metres[building.place_of] / (60 * self.request.pace)

    def too_short(self, what: str, minutes: float) -> EnfiladeError:
        request = self.request
        left = f"{max(self.minutes, 0):.3g} {'are left' if request.spent else 'were asked for'}"
        needed = math.ceil(round(minutes + request.spent, 9))
        return EnfiladeError(f"{what} takes {minutes:.1f} minutes, and {left}. Allow {needed} minutes.")


def fixed_tours(museum: Museum) -> dict[str, list[str]]:
    """The curators' tours that are current, by name. Of two with one name, the later counts."""
    now = time.time()
    return {
        str(row.get("name", row.get("id"))): list(row.get("targets", []))
        for row in museum.corrections
        if row.get("kind") == "tour" and period(row)[0] <= now < period(row)[1]
    }


def arrange(
    museum: Museum,
    paths: Paths,
    request: TourRequest,
    viewing: np.ndarray,
    barred: np.ndarray,
    appeal: np.ndarray,
) -> Outing:
    """`barred` works are left out unless asked for. With no place given, `appeal` picks the part of the building."""
    building, rules = paths.building, rules_of(museum, request)
    done = list(dict.fromkeys(map(museum.works.find, request.done)))
    required, excluded = (
        _required(museum, building, request, done),
        list(map(museum.works.find, request.exclude)),
    )
    fixed = None if request.fixed is None else _fixed(museum, request.fixed)
    wanted = museum.availability().offered.copy()
    if fixed is None:
        wanted[barred] = False
    else:
        wanted &= np.isin(np.arange(len(wanted)), fixed)
    wanted[[*excluded, *done]] = False
    wanted[required] = True

    network = paths.network(museum, rules)
    start, end = (
        None if id is None else museum.positions.find(id) for id in (request.start or request.at, request.end)
    )
    # A work that is not on offer may be in a store, which no tour should set out from or name.
    last = int(building.place_of[done[-1]]) if done and museum.availability().offered[done[-1]] else -1
    if last >= 0 and network.part[last] >= 0 and start in (None, building.position[last]):
        start = last
    anchors = [
        (place, _place(museum, building.position[place])) for place in (start, end) if place is not None
    ]
    anchors += [(int(building.place_of[work]), _work(museum, work)) for work in required]
    check_access(museum, paths, rules, anchors)
    within = _within_reach(museum, network, wanted, anchors[0][0] if anchors else None, appeal)
    if not within.any() and not done:
        raise EnfiladeError(
            _nothing(request, anchors[0][1] if anchors else None, any_wanted=bool(wanted.any()))
        )

    notes = []
    if fixed is not None and (missing := [w for w in fixed if not within[w] and w not in (*done, *excluded)]):
        names = [
            museum.works.names[w] if museum.availability().offered[w] else museum.works.ids[w]
            for w in missing
        ]
        notes.append(f"Left out, as closed or out of reach: {', '.join(names)}.")
    elif beyond := int((wanted & ~within).sum()):
        way = "step-free way" if request.step_free else "way"
        ticket = ", or a ticket is needed" if len(rules.shut) > (~museum.availability().open).sum() else ""
        notes.append(f"Out of reach: {beyond:,} of {wanted.sum():,} works. No open {way} is known{ticket}.")
    minutes = math.inf if request.minutes is None else request.minutes - request.spent
    stops = _stops_left(request, len(required), len(done))
    featured = museum.availability().featured
    return Outing(
        request, network, start, end, stops, minutes, within, required, done, featured, fixed, viewing, notes
    )


def _required(museum: Museum, building: Building, request: TourRequest, done: list[int]) -> list[int]:
    required = [work for work in dict.fromkeys(map(museum.works.find, request.include)) if work not in done]
    for work in required:
        if museum.works.ids[work] in request.exclude:
            raise EnfiladeError(f"{_work(museum, work)} is both included and excluded. Drop one of the two.")
        if not museum.availability().offered[work]:
            raise EnfiladeError(f"{_work(museum, work)} cannot be seen today. Leave it out of `include`.")
        if building.place_of[work] < 0:
            raise EnfiladeError(
                f"{_work(museum, work)} has no position. Give it one, or leave it out of `include`."
            )
    return required


def _within_reach(
    museum: Museum, network: Network, wanted: np.ndarray, place: int | None, appeal: np.ndarray
) -> np.ndarray:
    """The wanted works in one part of the building: that of a place, else the entrance's, else the most appealing."""
    part = np.append(network.part, -1)[network.building.place_of]
    within = wanted & (part >= 0)
    entrance = museum.positions.index.get(museum.entrance or "")
    if place is None and entrance is not None and (within & (part == network.part[entrance])).any():
        place = entrance
    if place is not None:
        return within & (part == network.part[place])
    return within & (part == np.bincount(part[within], np.maximum(appeal[within], 1e-6), 1).argmax())


def _stops_left(request: TourRequest, required: int, done: int) -> int | None:
    if request.stops is None:
        open_ended = request.minutes is not None or request.fixed is not None
        return None if open_ended else max(DEFAULT_STOPS - done, required)
    if required and required + done > request.stops:
        raise EnfiladeError(
            f"The works to include need {required + done} stops, and {request.stops} were asked for. "
            "Ask for that many, or include fewer."
        )
    return max(request.stops - done, 0)


def _fixed(museum: Museum, name: str) -> list[int]:
    tours = fixed_tours(museum)
    if name not in tours:
        raise UnknownId("fixed tour", name, tours)
    return [museum.works.index[id] for id in dict.fromkeys(tours[name]) if id in museum.works.index]


def _nothing(request: TourRequest, anchor: str | None, *, any_wanted: bool) -> str:
    if not any_wanted:
        return "Nothing is left to see: every work is viewed, excluded or off view. Use `include` to see one again."
    where = f" from {anchor}" if anchor else ""
    if request.step_free:
        return f"No work is known to be reachable{where} without steps. Start elsewhere, or plan without step-free."
    return f"No work can be reached{where}. Start elsewhere, or add the `tickets` that the galleries need."


def _work(museum: Museum, work: int) -> str:
    """Anyone can ask for a tour, so a work that is not on offer goes by its id alone."""
    id = museum.works.ids[work]
    return f"“{museum.works.names[work]}” ({id})" if museum.availability().offered[work] else f"The work {id}"


def _place(museum: Museum, position: int) -> str:
    return f"“{museum.positions.names[position]}”" if position >= 0 else "the last stop"
