"""A request's constraints, checked against the museum as it is today. What cannot be met says what would work."""

import math
from dataclasses import dataclass

import numpy as np

from enfilade.museum import Museum, period
from enfilade.tours.paths import Network, Paths, Rules
from enfilade.tours.shapes import DEFAULT_STOPS, MOST_STOPS, TourRequest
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

    def minutes_from(self, place: int | None) -> np.ndarray:
        """The walk between a place and each eligible work."""
        place_of = self.network.building.place_of
        if place is None:
            return np.zeros(len(place_of))
        return self.network.metres(np.array([place]), place_of)[0] / (60 * self.request.pace)

    def too_short(self, what: str, minutes: float) -> EnfiladeError:
        request = self.request
        left = f"{max(self.minutes, 0):.3g} {'are left' if request.spent else 'were asked for'}"
        needed = math.ceil(round(minutes + request.spent, 9))
        return EnfiladeError(f"{what} takes {minutes:.1f} minutes, and {left}. Allow {needed} minutes.")


def fixed_tours(museum: Museum) -> dict[str, list[str]]:
    """The curators' tours that are current, by name. Of two with one name, the later counts."""
    since = museum.availability().since
    return {
        str(row.get("name", row.get("id"))): list(row.get("targets", []))
        for row in museum.corrections
        if row.get("kind") == "tour" and period(row)[0] <= since < period(row)[1]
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
    building, today, find = paths.building, museum.availability(), museum.works.find
    done = list(dict.fromkeys(map(find, request.done)))
    required = [work for work in dict.fromkeys(map(find, request.include)) if work not in done]
    excluded = [find(id) for id in request.exclude]
    for work in required:
        if work in excluded:
            raise EnfiladeError(f"{_work(museum, work)} is both included and excluded. Drop one of the two.")
        if not today.offered[work]:
            raise EnfiladeError(f"{_work(museum, work)} cannot be seen today. Leave it out of `include`.")
        if building.place_of[work] < 0:
            raise EnfiladeError(
                f"{_work(museum, work)} has no position. Give it one, or leave it out of `include`."
            )
    fixed = None if request.fixed is None else _fixed(museum, request.fixed)
    wanted = today.offered.copy()
    if fixed is None:
        wanted[barred] = False
    else:
        wanted &= np.isin(np.arange(len(wanted)), fixed)
    wanted[[*excluded, *done]] = False
    wanted[required] = True

    start, end = (
        None if id is None else museum.positions.find(id) for id in (request.start or request.at, request.end)
    )
    last = int(building.place_of[done[-1]]) if done else -1
    rules = _rules(museum, request)
    network = paths.network(museum, rules)
    if last >= 0 and network.part[last] >= 0 and start in (None, building.position[last]):
        start = last
    if request.step_free and not (building.step_free.any() or building.edges.step_free.any()):
        raise EnfiladeError(
            "The museum has not said which ways are step-free, so no such route can be promised. Ask the staff, "
            "or plan without step-free. Staff can set `step_free` on walkways or on whole floors."
        )
    anchors = [
        (place, _place(museum, building.position[place])) for place in (start, end) if place is not None
    ]
    anchors += [(int(building.place_of[work]), _work(museum, work)) for work in required]
    for anchor in anchors:
        if not _joined(network, anchors[0][0], anchor[0]):
            raise EnfiladeError(_obstacle(museum, paths, rules, anchors[0], anchor))

    part = np.append(network.part, -1)[building.place_of]
    within = wanted & (part >= 0)
    if anchors:
        within &= part == network.part[anchors[0][0]]
    elif within.any():
        within &= part == np.bincount(part[within], np.maximum(appeal[within], 1e-6)).argmax()
    if not within.any() and not done:
        raise EnfiladeError(_nothing(request, anchors[0][1] if anchors else None, any_wanted=wanted.any()))

    notes = []
    if fixed is not None and (missing := [w for w in fixed if not within[w] and w not in (*done, *excluded)]):
        notes.append(
            f"Left out, as closed or out of reach: {', '.join(museum.works.names[w] for w in missing)}."
        )
    elif beyond := int((wanted & ~within).sum()):
        how = "without steps" if request.step_free else "on this tour"
        notes.append(
            f"{beyond:,} of {wanted.sum():,} works have no known way to them {how}, or need a ticket."
        )
    stops = request.stops
    if stops is None and request.minutes is None and fixed is None:
        stops = max(DEFAULT_STOPS, len(done) + len(required))
    if stops is not None:
        if required and len(required) + len(done) > stops:
            raise EnfiladeError(
                f"The works to include need {len(required) + len(done)} stops, and {stops} were asked for. "
                "Ask for that many, or include fewer."
            )
        stops = min(max(stops - len(done), 0), MOST_STOPS)
    minutes = math.inf if request.minutes is None else request.minutes - request.spent
    return Outing(
        request,
        network,
        start,
        end,
        stops,
        minutes,
        within,
        required,
        done,
        today.featured,
        fixed,
        viewing,
        notes,
    )


def _fixed(museum: Museum, name: str) -> list[int]:
    tours = fixed_tours(museum)
    if name not in tours:
        raise UnknownId("fixed tour", name, tours)
    return [museum.works.index[id] for id in dict.fromkeys(tours[name]) if id in museum.works.index]


def _rules(museum: Museum, request: TourRequest) -> Rules:
    today, needs = museum.availability(), _tickets(museum)
    for ticket in request.tickets:
        if ticket not in needs.values():
            raise UnknownId("ticket", ticket, needs.values())
    shut = {position for position, ticket in needs.items() if ticket not in request.tickets}
    shut.update(np.flatnonzero(~today.open).tolist())
    return Rules(request.step_free, tuple(sorted(shut)), today.closed_walkways)


def _tickets(museum: Museum) -> dict[int, str]:
    return {
        number: str(row["ticket"]) for number, row in enumerate(museum.positions.rows) if row.get("ticket")
    }


def _joined(network: Network, start: int, end: int) -> bool:
    return bool(network.part[start] == network.part[end] >= 0)


def _obstacle(
    museum: Museum, paths: Paths, rules: Rules, start: tuple[int, str], end: tuple[int, str]
) -> str:
    """Why there is no way between two named places, found by lifting one rule after another."""
    closed = tuple(np.flatnonzero(~museum.availability().open).tolist())
    if paths.building.position[end[0]] in closed:
        return f"{end[1]} is closed. Choose another position."
    way = f"to {end[1]}" if start == end else f"from {start[1]} to {end[1]}"
    ticketed = paths.network(museum, rules._replace(shut=closed))
    if _joined(ticketed, start[0], end[0]):
        position, needs = paths.building.position, _tickets(museum)
        nodes = [start[0], *(step.end for step in ticketed.walk(start[0], end[0]))]
        passed = {int(position[node]) for node in nodes if node < len(position)}.intersection(rules.shut)
        names = " and ".join(
            sorted({repr(needs[number]) for number in passed or set(rules.shut) - set(closed)})
        )
        return f"The way {way} needs the ticket {names}. Add it to `tickets`."
    if _joined(paths.network(museum, rules._replace(step_free=False, shut=closed)), start[0], end[0]):
        return f"No way {way} is known to be step-free. Choose another, or plan without step-free."
    if _joined(paths.network(museum, Rules()), start[0], end[0]):
        return f"Every way {way} is closed for now. Choose another, or come back when it opens."
    return f"The museum's plan has no way {way}. Choose another, or have staff add a walkway."


def _nothing(request: TourRequest, anchor: str | None, *, any_wanted: bool) -> str:
    if not any_wanted:
        return "Nothing is left to see: every work is viewed, excluded or off view. Use `include` to see one again."
    where = f" from {anchor}" if anchor else ""
    if request.step_free:
        return f"No work is known to be reachable{where} without steps. Start elsewhere, or plan without step-free."
    return f"No work can be reached{where}. Start elsewhere, or add the `tickets` that the galleries need."


def _work(museum: Museum, work: int) -> str:
    return f"“{museum.works.names[work]}” ({museum.works.ids[work]})"


def _place(museum: Museum, position: int) -> str:
    return f"“{museum.positions.names[position]}”" if position >= 0 else "the last stop"
