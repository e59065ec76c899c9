"""From an outing and a visitor's preferences to the works to see, in order."""

import math

import numpy as np
from scipy.sparse import csr_array, eye_array

from enfilade.tours.coverage import SLIGHT, Coverage, choose
from enfilade.tours.ordering import length, shortest, with_stops
from enfilade.tours.outing import Outing
from enfilade.tours.planner import Planner, costs
from enfilade.tours.shapes import MOST_STOPS

#: The most works that the choice of a number of stops looks at, and that the search within a time does.
CHOICES, CANDIDATES = 3000, 400


def route(outing: Outing, similarity: csr_array, preference: np.ndarray) -> list[int]:
    """With a number of stops, the best such tour if it fits the time. Else the best that does fit."""
    if outing.fixed is not None:
        return _fixed(outing, outing.fixed)
    required, minutes = _ordered(outing, outing.required)
    if minutes > outing.minutes + SLIGHT and (required or (minutes and outing.done)):
        raise outing.too_short("Seeing the works to include" if required else "Walking to the end", minutes)
    if outing.stops == 0 or (outing.minutes < 0 and outing.done):
        return []
    required = _with_featured(outing, required, preference)
    appeal = np.where(outing.eligible, similarity @ preference, -np.inf)
    if outing.stops is not None:
        eligible = np.zeros(len(appeal), bool)
        eligible[_highest(appeal, CHOICES)] = True
        more = choose(
            similarity, preference, outing.stops - len(required), [*outing.done, *required], eligible
        )
        works, minutes = _ordered(outing, required + more)
        if minutes <= outing.minutes + SLIGHT:
            if len(works) < outing.stops:
                outing.notes.append(
                    f"Only {len(works)} of the {outing.stops} stops can be made: no more works are left."
                )
            return works
    return _within_time(outing, similarity, preference, required, appeal)


def _within_time(
    outing: Outing, similarity: csr_array, preference: np.ndarray, required: list[int], appeal: np.ndarray
) -> list[int]:
    alone = outing.minutes_from(outing.start) + outing.viewing + outing.minutes_from(outing.end)
    fitting = outing.eligible & (alone <= outing.minutes + SLIGHT)
    if not fitting.any() and not required:
        if outing.done:
            return []
        raise outing.too_short("The shortest tour, of one stop,", alone[outing.eligible].min())
    appeal = np.where(fitting, appeal, -np.inf)

    def search(known: list[int], *, count_first: bool = False, effort: float = 1) -> list[int]:
        """Improve on a route that fits."""
        works = _candidates(outing, similarity, preference, appeal, known)
        coverage = Coverage(similarity, preference, works, outing.done)
        cost = costs(outing.walking(works), outing.viewing[works])
        # A reward for each stop that outweighs any gain puts their number first.
        reward = 2 * float((similarity[works] @ np.abs(preference)).max()) + 1 if count_first else 0
        held = works.searchsorted(required).tolist()
        planner = Planner(coverage, cost, outing.minutes, outing.stops or MOST_STOPS, held, reward)
        found = planner.plan(np.array([len(works), *works.searchsorted(known), len(works) + 1]), effort)[1:-1]
        if (
            not len(found) and not outing.done
        ):  # every work is disliked, and a tour was asked for all the same
            found = coverage.gains(coverage.cover([])).argmax(axis=0, keepdims=True)
        return works[found].tolist()

    stops = outing.stops
    if stops is not None and np.sort(outing.viewing[fitting])[:stops].sum() <= outing.minutes:
        works = search(required, count_first=True)
        if len(works) == stops:
            return works
    works = search(required)
    if fitting.sum() > CANDIDATES:  # now that the way is known, look again among the works along it
        works = search(works, effort=0.3)
    if stops is not None and len(works) < stops:
        outing.notes.append(f"The time allows {len(works)} of the {stops} stops.")
    return works


def _candidates(
    outing: Outing, similarity: csr_array, preference: np.ndarray, appeal: np.ndarray, required: list[int]
) -> np.ndarray:
    """The works worth searching among: by turns those that add most, and most for the walk to them."""
    if np.isfinite(appeal).sum() <= CANDIDATES:
        return np.union1d(np.flatnonzero(np.isfinite(appeal)), required).astype(int)
    near = [place for place in (outing.start, outing.end) if place is not None]
    near += outing.network.building.place_of[required or ([] if near else [int(appeal.argmax())])].tolist()
    away = outing.minutes_from(*near)
    prices = [outing.viewing + 0.1 + share * np.where(outing.eligible, away, 0) for share in (0, 0.3, 3)]
    pool = np.unique([_highest(appeal / price, CHOICES // len(prices)) for price in prices])
    coverage = Coverage(similarity, preference, pool, [*outing.done, *required])
    cover, chosen = coverage.cover([]), np.zeros(len(pool), bool)
    for turn in range(12):
        gains = np.where(chosen, -np.inf, coverage.gains(cover))
        best = _highest(gains / prices[turn % len(prices)][pool], CANDIDATES // 12)
        chosen[best] = True
        for work in best[:3]:
            coverage.extend(cover, work)
    return np.union1d(pool[chosen], required).astype(int)


def _highest(values: np.ndarray, count: int) -> np.ndarray:
    """The indices of the highest finite values, highest first."""
    finite = np.flatnonzero(np.isfinite(values))
    if len(finite) > count:
        finite = finite[values[finite] >= np.partition(values[finite], -count)[-count]]
    return finite[np.argsort(-values[finite], kind="stable")[:count]]


def _ordered(outing: Outing, works: list[int], kicks: int = 12) -> tuple[list[int], float]:
    """These works in a short order, and the minutes that seeing them takes."""
    chosen = np.array(works, int)
    cost = costs(outing.walking(chosen), outing.viewing[chosen])
    ends = np.array([len(works), len(works) + 1])
    found = shortest(cost, with_stops(cost, ends, list(range(len(works)))), kicks)
    return chosen[found[1:-1]].tolist(), length(cost, found)


def _with_featured(outing: Outing, required: list[int], preference: np.ndarray) -> list[int]:
    """Featured works that the visitor does not dislike take up to a third of the stops, and half of the time."""
    offered = [
        w for w in outing.featured if outing.eligible[w] and w not in required and preference[w] > -0.5
    ]
    if not offered:
        return required
    stops = outing.stops or min(MOST_STOPS, outing.minutes / max(outing.viewing[offered].mean(), 0.1))
    share = max(1, int(stops + len(outing.done)) // 3) - len(set(outing.done).intersection(outing.featured))
    for work in sorted(offered, key=lambda work: -preference[work])[
        : max(min(share, int(stops) - len(required)), 0)
    ]:
        longer, minutes = _ordered(outing, [*required, work], kicks=0)
        if minutes <= outing.minutes / 2:
            required = longer
    return required


def _fixed(outing: Outing, fixed: list[int]) -> list[int]:
    """The curator's order. Where it is too long, the stops that cost most time go, whatever the visitor's taste."""
    listed = [work for work in fixed if outing.eligible[work]][:MOST_STOPS]
    works = np.array(listed + [work for work in outing.required if work not in listed], int)
    count = len(works)
    cost = costs(outing.walking(works), outing.viewing[works])
    whole = with_stops(
        cost, np.array([count, *range(len(listed)), count + 1]), list(range(len(listed), count))
    )
    earlier_first = Coverage(eye_array(count, format="csr"), 1 - np.arange(count) * 1e-4, np.arange(count))
    held = np.flatnonzero(np.isin(works, outing.required)).tolist()
    most = count if outing.stops is None else outing.stops
    found = Planner(earlier_first, cost, max(outing.minutes, 0), most, held).trimmed(whole)
    if (minutes := length(cost, found)) > max(outing.minutes, 0) + SLIGHT and (held or outing.done):
        raise outing.too_short("Seeing the works to include" if held else "Walking to the end", minutes)
    if len(found) == 2 and not outing.done:
        alone = cost[count, :count] + cost[count + 1, :count]
        if alone.min() > outing.minutes + SLIGHT:
            raise outing.too_short("The shortest tour, of one stop,", alone.min())
        found = np.insert(found, 1, alone.argmin())
    if len(found) < len(whole):
        outing.notes.append(
            f"Shortened to {len(found) - 2} of {count} stops. All would take {math.ceil(length(cost, whole))} minutes."
        )
    return works[found[1:-1]].tolist()
