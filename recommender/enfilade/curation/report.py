"""The director's report. No figure in it describes fewer than five visitors."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from datetime import UTC, datetime

import numpy as np
from matplotlib.axes import Axes
from matplotlib.dates import ConciseDateFormatter

from enfilade.curation.attendance import Attendance
from enfilade.curation.floors import LEGEND, traffic_map
from enfilade.curation.gaps import gaps
from enfilade.curation.traffic import FEWEST, people
from enfilade.museum import Row
from enfilade.pages import Section, bars, page, plot
from enfilade.tours.building import floor_name, plan_points
from enfilade.tours.plan import floors

#: Rows in a table of works or rooms, and floors drawn.
TOP = 12
TOO_FEW = "Not measured: fewer than five visitors were recorded."


def report(
    came: Attendance, users: int, experiments: Sequence[Row], suggested: Section, pictures: Mapping[str, str]
) -> str:
    """`users` took up the live guide in the period."""
    lacking = gaps(came.museum, came.on_view)
    sections = [
        _use(came, users),
        Section(
            "Did the guide help?",
            "Only an experiment can tell. Each verdict covers the experiment's whole run."
            if experiments
            else "Not measured: no experiment ran. Visitors who take up a guide differ from those who do not, so "
            "comparing them proves nothing. An experiment divides visitors at random, which does.",
            experiments,
        ),
        *_seen(came),
        _gems(came),
        *_rooms(came, pictures),
        suggested,
        Section(
            "Gaps in the catalogue", "Among the works on view." if lacking else "None was found.", lacking
        ),
        Section(
            "About these figures",
            "They count what was recorded, by the guide or in loaded logs, and not everyone who came. Staff are left "
            "out, days are in UTC, and no figure describes fewer than five visitors.",
        ),
    ]
    return page(f"{came.museum.settings.get('name') or 'The museum'}: {_period(came)}", _lead(came), sections)


def day(seconds: float) -> str:
    date = datetime.fromtimestamp(seconds, UTC)
    return f"{date.day} {date:%B %Y}"


def _period(came: Attendance) -> str:
    start = f"from {day(came.start)}" if math.isfinite(came.start) else ""
    end = f"until {day(came.end - 1)}" if math.isfinite(came.end) else ""
    return f"{start} {end}".strip() or "all dates"


def _lead(came: Attendance) -> str:
    works = f"Of {came.on_view.sum():,} works on view"
    if not came.measured:
        return (
            f"Fewer than five visitors were recorded. {works}, none can be called seen or unseen: "
            "they are not measured. What the guide would suggest, and gaps in the catalogue, are below."
        )
    seen, seldom, unseen, unknown = (int(mask.sum()) for mask in came.findings.values())
    return (
        f"{len(came.visitors):,} visitors were recorded. {works}, {seen:,} had five visitors or more, "
        f"{seldom:,} had fewer, and {unseen:,} had none"
        + (f"; {unknown:,} could not be measured." if unknown else ".")
    )


def _use(came: Attendance, users: int) -> Section:
    views, everyone = came.views, len(came.visitors)

    def share(count: int) -> str:
        """Neither the group nor the rest, which subtraction would give, may be under five."""
        if 0 < everyone - count < FEWEST <= count:
            return "nearly all"
        return f"{count:,}" if count == 0 or count >= FEWEST else "fewer than five"

    figures = {
        "Visitors with a recorded view": share(everyone),
        "Visitors who took up the live guide": share(users),
    }
    plots = []
    if came.measured:
        raters = np.unique(came.recorded.visitor[came.recorded.rating > 0])
        figures["Visitors who viewed and rated"] = share(np.isin(came.visitors, raters).sum())
        works = people(views.visitor, views.work)[1]
        figures["Works seen in a typical visit (median)"] = f"{np.median(works):.0f}"
        timed = views[np.isfinite(views.time)]
        first = np.flatnonzero(np.diff(timed.visitor, prepend=-1))
        if len(first) >= FEWEST:
            minutes = (np.maximum.reduceat(timed.time, first) - timed.time[first]) / 60
            figures["Minutes from first view to last (median)"] = f"{np.median(minutes):.0f}"
            plots = _over_time(timed.time, timed.visitor)
    text = ""
    if views is not came.recorded:
        text = "Most views have a time. The others count as ratings, toward hidden gems, and not as visits."
    elif views is not came.museum.views and np.isnan(came.museum.views.time).any():
        text = "Views with no time belong to no period, and are left out."
    return Section(
        "How many came",
        text,
        [{"Figure": name, "Value": value} for name, value in figures.items()],
        plots,
    )


def _over_time(times: np.ndarray, visitor: np.ndarray) -> list[str]:
    days = (times // 86400).astype(int)
    for name, length in ("day", 1), ("week", 7), ("four weeks", 28):
        title = f"Visitors per {name}, where there were five or more"
        bins, counts = people((days - 4) // length, visitor)  # day 4 of the count was a Monday
        if np.ptp(bins) < 100 and counts[counts >= FEWEST].sum() > 0.85 * counts.sum():
            break
    starts = (bins * length + 4).astype("datetime64[D]")[counts >= FEWEST]
    if len(starts) < 2:
        return []

    def draw(axes: Axes) -> None:
        axes.bar(starts, counts[counts >= FEWEST], 0.8 * length, align="edge")
        axes.xaxis.set_major_formatter(ConciseDateFormatter(axes.xaxis.get_major_locator()))

    return [plot(draw, 8, 2.4, title=title)]


def _works(came: Attendance, works: np.ndarray, **columns: Callable[[int], object]) -> list[Row]:
    names, rooms = came.museum.works, [*came.rooms.names, ""]
    return [
        {"Work": names.names[work], "Id": names.ids[work], "Room": rooms[came.room_of[work]]}
        | {name.replace("_", " "): value(work) for name, value in columns.items()}
        for work in works[:TOP]
    ]


def _seen(came: Attendance) -> Iterator[Section]:
    if not came.measured:
        yield Section("What visitors see and miss", TOO_FEW)
        return
    groups = came.findings
    yield Section(
        "What visitors see and miss",
        "A work is “not seen” where visitors were recorded in its room and none viewed it. It is “not measured” "
        "where too little was recorded in its room to say: nobody goes there, or nothing records them.",
        [{"Works on view": name, "How many": int(mask.sum())} for name, mask in groups.items()],
    )
    most = np.argsort(-came.seen, kind="stable")[: np.count_nonzero(came.seen >= FEWEST)]
    if len(most):
        yield Section("The most seen", rows=_works(came, most, Visitors=lambda work: int(came.seen[work])))
    if len(missed := np.flatnonzero(groups["Not seen"])):
        passing = np.append(came.rooms.traffic.visitors, 0)[came.room_of]
        yield Section(
            "Walked past",
            "Works that nobody viewed, in the busiest rooms first. Check their labels, light and sight lines.",
            _works(
                came,
                missed[np.argsort(-passing[missed], kind="stable")],
                Visitors_to_the_room=lambda work: int(passing[work]) or None,
            ),
        )


def _gems(came: Attendance) -> Section:
    if not (came.liked >= FEWEST).any():
        return Section("Hidden gems", "Not measured: no work was rated 4 or 5 by five visitors.")
    rows = _works(
        came,
        came.gems,
        Visitors=lambda work: int(came.seen[work]) if came.seen[work] >= FEWEST else "fewer than five",
        Share_who_liked_it=lambda work: f"{came.liked[work] / came.known[work]:.0%}",
    )
    text = (
        "Seldom seen, yet rated 4 or 5 by more of those who saw or rated them than the usual "
        f"{came.liked.sum() / came.known.sum():.0%}. Consider featuring them."
    )
    return Section("Hidden gems", text if rows else "No work is both well liked and seldom seen.", rows)


def _rooms(came: Attendance, pictures: Mapping[str, str]) -> Iterator[Section]:
    museum, rooms = came.museum, came.rooms
    visitors = rooms.traffic.visitors
    if not visitors.any():
        works = np.bincount(came.room_of[came.on_view & (came.room_of >= 0)])
        rows = [
            {"Room": rooms.names[room], "Floor": rooms.floors[room], "Works on view": int(works[room])}
            for room in np.argsort(-works, kind="stable")[: min(TOP, np.count_nonzero(works))]
        ]
        text = "Not measured: no room has five recorded visitors." + " These hold the most works." * bool(
            rows
        )
        yield Section("Where visitors go", text, rows)
        return
    names = [
        f"{name[:40]}, {floor_name(museum, floor)}" if rooms.names.count(name) > 1 else name[:40]
        for name, floor in zip(rooms.names, rooms.floors, strict=True)
    ]
    order = np.argsort(-visitors, kind="stable")[: np.count_nonzero(visitors)]
    shown = order if len(order) <= 2 * TOP else np.r_[order[:TOP], order[-TOP:]]
    silent = [
        names[room] for room in np.unique(came.room_of[came.on_view]) if room >= 0 and not visitors[room]
    ]
    text = (
        "" if len(order) <= 2 * TOP else f"The {TOP} busiest and the {TOP} quietest of {len(order)} rooms. "
    )
    if silent:
        text += f"Not measured: {', '.join(silent[:TOP])}" + (
            f" and {len(silent) - TOP} more." if silent[TOP:] else "."
        )
    yield Section(
        "Where visitors go",
        text,
        plots=[bars([names[room] for room in shown], visitors[shown].tolist(), xlabel="Visitors")],
    )
    if rows := [{"From": names[a], "To": names[b], "Visitors": n} for a, b, n in rooms.traffic.flows[:TOP]]:
        yield Section("The commonest moves", "From a view in one room to the next view in another.", rows)
    placed = rooms.of[np.isfinite(plan_points(museum)).all(axis=1)]
    busy = {rooms.floors[room] for room in placed if visitors[room]}
    for number, floor in enumerate([floor for floor in floors(museum) if floor in busy][:TOP]):
        drawing = traffic_map(museum, floor, rooms, pictures.get(floor))
        yield Section(floor_name(museum, floor) or "The plan", "" if number else LEGEND, plots=[drawing])
