"""Visits: parties walk through the building together, and each member has their own taste."""

from datetime import UTC, datetime

import numpy as np
import polars as pl

from enfilade_loader.distances import walking_distances
from enfilade_loader.tables import TEXT, TIME

FIRST_OPENING, DAYS, ARRIVAL_HOURS = datetime(2026, 6, 1, 9, tzinfo=UTC), 212, 6
METRES_PER_SECOND = 0.8
#: The chances that a visitor begins a new party, and that a party goes round backward.
NEW_PARTY, BACKWARD = 0.6, 0.12
#: The chances that a stop follows a member's taste, and that it is one more at the exhibit of another stop.
BY_TASTE, LINGER = 0.55, 0.3
#: Stops drawn for each view wanted. Some are repeats, and each member skips some of the rest.
SURPLUS = 1.7
#: The shares of the ratings 1 to 5, and of views with none.
RATINGS, UNRATED = (0.03, 0.04, 0.11, 0.17, 0.65), 0.1


def simulate_visits(
    random: np.random.Generator, museum: dict[str, pl.DataFrame], visitors: int, views: int
) -> pl.DataFrame:
    works = museum["presentations"]
    theme = _numbered(works["themes"].list.first(), museum["themes"])
    quality = random.standard_normal(len(works), np.float32)
    party = np.r_[0, np.cumsum(random.random(visitors - 1) < NEW_PARTY)]
    taste = theme[random.integers(len(works), size=visitors)]

    stop_party, stop_work = _stops(random, works, theme, quality, party, taste, views / visitors)
    stop_time = _timetable(random, museum, stop_party, stop_work)
    visitor, stop = _attend(random, party, stop_party, theme[stop_work], taste, views)
    work = stop_work[stop]

    leniency = random.standard_normal(visitors, np.float32)
    liking = random.standard_normal(views, np.float32) + 0.5 * quality[work] + 0.5 * leniency[visitor]
    liking += 1.3 * (theme[work] == taste[visitor])
    rating = 1.0 + np.searchsorted(np.quantile(liking, np.cumsum(RATINGS)[:-1]), liking)
    seconds = np.rint(works["seconds"].to_numpy()[work] * np.clip(0.75 + 0.15 * liking, 0.1, 1))
    rating[random.random(views, np.float32) < UNRATED] = np.nan
    return pl.DataFrame(
        {
            "visitor": _ids("v", visitors).gather(visitor),
            "presentation": works["id"].gather(work),
            "rating": pl.Series(rating, nan_to_null=True),
            "time": pl.Series(stop_time[stop] * 1_000_000).cast(TIME),
            "seconds": seconds,
            "party": _ids("party", party[-1] + 1).gather(party).gather(visitor),
        }
    )


def _ids(prefix: str, count: int) -> pl.Series:
    return prefix + pl.int_range(1, count + 1, eager=True).cast(TEXT)


def _numbered(ids: pl.Series, table: pl.DataFrame) -> np.ndarray:
    return ids.cast(pl.Enum(table["id"])).to_physical().to_numpy().astype(np.int32)


def _draw(
    random: np.random.Generator, weights: np.ndarray, groups: np.ndarray, wanted: np.ndarray
) -> np.ndarray:
    """One item from each wanted group, in proportion to its weight, out of a drum of tickets."""
    order = np.argsort(groups, kind="stable").astype(np.int32)
    tickets = np.repeat(order, np.ceil(20 * weights[order] / weights.mean()).astype(int))
    sizes = np.bincount(groups[tickets]).astype(np.int32)
    return tickets[(np.cumsum(sizes) - sizes)[wanted] + random.integers(sizes[wanted], dtype=np.int32)]


def _stops(
    random: np.random.Generator,
    works: pl.DataFrame,
    theme: np.ndarray,
    quality: np.ndarray,
    party: np.ndarray,
    taste: np.ndarray,
    length: float,
) -> tuple[np.ndarray, np.ndarray]:
    """Each party's distinct stops in walking order. Early rooms and introductions draw the most."""
    count, members = len(works), np.bincount(party)
    exhibit = works["exhibit"].rle_id().to_numpy()
    fame = random.standard_normal(exhibit[-1] + 1)[exhibit]
    appeal = np.exp(0.7 * fame + 0.4 * quality - 1.8 * np.linspace(0, 1, count))
    appeal[works["exhibit"].is_first_distinct().to_numpy()] *= 2.5

    stamina = random.gamma(2.5, size=len(members))
    stops = 3 + np.rint(stamina / stamina[party].mean() * (SURPLUS * length - 3)).astype(int)
    owner = np.repeat(np.arange(len(members), dtype=np.int32), stops)
    chooser = (np.cumsum(members) - members)[owner] + random.integers(members[owner])
    anywhere = _draw(random, appeal, np.zeros(count, int), np.zeros_like(owner))
    work = np.where(
        random.random(len(owner)) < BY_TASTE, _draw(random, appeal, theme, taste[chooser]), anywhere
    )
    again = 1 + np.flatnonzero((random.random(len(owner) - 1) < LINGER) & (owner[1:] == owner[:-1]))
    work[again] = _draw(random, np.sqrt(appeal), exhibit, exhibit[work[again - 1]])

    backward = random.random(len(members)) < BACKWARD
    keys = np.sort(owner * np.int64(count) + np.where(backward[owner], count - 1 - work, work))
    owner, step = np.divmod(keys[np.r_[True, keys[1:] != keys[:-1]]], count)
    return owner.astype(np.int32), np.where(backward[owner], count - 1 - step, step).astype(np.int32)


def _timetable(
    random: np.random.Generator, museum: dict[str, pl.DataFrame], party: np.ndarray, work: np.ndarray
) -> np.ndarray:
    """When each stop begins, in seconds since 1970: after the last one has played, and the walk from it."""
    works, positions = museum["presentations"], museum["positions"]
    metres = walking_distances(positions.to_dicts(), museum["walkways"].to_dicts())
    place = _numbered(works["position"], positions)[work]
    gaps = metres[place[:-1], place[1:]] / METRES_PER_SECOND + works["seconds"].to_numpy()[work[:-1]]
    clock = np.r_[0, np.cumsum(np.ceil(gaps + random.exponential(40, len(gaps))).astype(np.int64))]
    first = np.flatnonzero(np.diff(party, prepend=-1))
    arrival = 86_400 * random.integers(DAYS, size=len(first)) + random.integers(
        ARRIVAL_HOURS * 3600, size=len(first)
    )
    return clock + (int(FIRST_OPENING.timestamp()) + np.sort(arrival) - clock[first])[party]


def _attend(
    random: np.random.Generator,
    party: np.ndarray,
    stop_party: np.ndarray,
    stop_theme: np.ndarray,
    taste: np.ndarray,
    views: int,
) -> tuple[np.ndarray, np.ndarray]:
    """The visitor and stop of exactly `views` views. Members skip some stops, but not their party's first."""
    stops = np.bincount(stop_party)
    offered = stops[party]
    first = np.cumsum(offered) - offered
    visitor = np.repeat(np.arange(len(party), dtype=np.int32), offered)
    stop = np.arange(len(visitor), dtype=np.int32)
    stop += ((np.cumsum(stops) - stops)[party] - first).astype(np.int32)[visitor]
    reluctance = random.random(len(visitor))
    reluctance[stop_theme[stop] == taste[visitor]] -= 0.3
    reluctance[first] = -1
    kept = reluctance <= np.partition(reluctance, views - 1)[views - 1]
    return visitor[kept], stop[kept]
