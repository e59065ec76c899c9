"""A tour drawn on the floors' plans: one floor for a phone, or a page with every floor and a legend."""

import math
from collections.abc import Mapping
from itertools import groupby, pairwise
from textwrap import shorten

import numpy as np

from enfilade.museum import Museum
from enfilade.tours.building import floor_name
from enfilade.tours.itinerary import clock, summary
from enfilade.tours.plan import FloorPlan
from enfilade.tours.shapes import Stop, Tour
from enfilade.tours.svg import (
    FAINT,
    INK,
    LETTER,
    PAPER,
    ROUTE,
    SOFT,
    Box,
    document,
    label,
    path,
    plain,
    tag,
    view_box,
)

#: The page, in its own units: as wide as A4 is in pixels.
WIDTH, MARGIN, ROW, TALLEST = 794.0, 40.0, 34.0, 560.0

#: The stops on one floor, and the metres across it, beyond which only the route's part of it is drawn.
CROWDED, LARGE = 12, 100

Numbered = list[tuple[int, Stop]]


def floor_map(
    museum: Museum,
    floor: str,
    pictures: Mapping[str, str],
    tour: Tour | None = None,
    *,
    names: Mapping[int, str] | None = None,
) -> str:
    """One floor in the plan's metres, with its part of a tour, or else with any `names` for its positions."""
    plan = FloorPlan(museum, floor, pictures.get(floor))
    if tour is None:
        return document(plan.view_box, plan.name or "Plan", "The plan of this floor.", plan.draw(names))
    box, drawing = _panel(plan, tour, 1.0)
    return document(box, plan.name or "Your tour", _in_words(_stops_on(tour, floor)), drawing)


def tour_map(museum: Museum, tour: Tour, pictures: Mapping[str, str]) -> str:
    """A page to hand to a visitor. Floors come in the order in which they are reached, each with its stops."""
    name, inner = str(museum.settings.get("name") or ""), WIDTH - 2 * MARGIN
    parts = [
        label(_cut(name.upper(), 75), MARGIN, 44, 12, fill=SOFT, letter_spacing=1.2),
        label("Your tour", MARGIN, 76, 32, font_family="Georgia, 'Times New Roman', serif"),
        label(summary(tour), WIDTH - MARGIN, 81, 15, text_anchor="end"),
    ]
    y = 108.0
    for floor in dict.fromkeys(line.floor for leg in tour.legs for line in leg.lines):
        plan = FloorPlan(museum, floor, pictures.get(floor))
        parts.append(path([[(MARGIN, y), (WIDTH - MARGIN, y)]], FAINT, 1))
        if plan.name:
            parts.append(label(_cut(plan.name, 60), MARGIN, y + 24, 18, font_weight=600))
            y += 26
        box, drawing = _panel(plan, tour, 0.62)
        height = box[3] * inner / box[2]
        width, height = (
            (inner * TALLEST / height, TALLEST) if plan.drawable and height > TALLEST else (inner, height)
        )
        frame = {"x": (WIDTH - width) / 2, "y": y + 12, "width": width, "height": height}
        parts.append(tag("svg", drawing, viewBox=view_box(box), class_="panel", data_floor=floor, **frame))
        y += height + 24
        stops = _stops_on(tour, floor)
        rows = math.ceil(len(stops) / 2)
        for index, (number, stop) in enumerate(stops):
            parts.append(
                _entry(number, stop, MARGIN + index // rows * (inner / 2 + 6), y + 12 + index % rows * ROW)
            )
        y += rows * ROW + 14
    for note in ["Times are counted from setting off.", *tour.notes]:
        parts.append(label(_cut(note, 125), MARGIN, y + 6, 11, fill=SOFT))
        y += 17
    words = f"{summary(tour)}. {_in_words(list(enumerate(tour.stops, 1)))}"
    return document((0, 0, WIDTH, y + 24), f"Your tour: {name}" if name else "Your tour", words, *parts)


def _stops_on(tour: Tour, floor: str) -> Numbered:
    return [(number, stop) for number, stop in enumerate(tour.stops, 1) if (stop.floor or "") == floor]


def _in_words(stops: Numbered) -> str:
    listed = (f"{number}: {stop.title}{f', in {stop.room}' if stop.room else ''}." for number, stop in stops)
    return " ".join(listed) or "There is no stop here."


def _cut(text: str, letters: int) -> str:
    whole_words = shorten(text, letters, placeholder="…")
    return (
        whole_words if len(whole_words) > letters / 2 or len(text) <= letters else f"{text[: letters - 1]}…"
    )


def _disc(number: int, stop: Stop, x: float, y: float, radius: float, class_: str | None = None) -> str:
    size = radius * (1.15 if number < 100 else 0.85)
    return tag(
        "g",
        tag("title", plain(stop.title)),
        tag("circle", cx=x, cy=y, r=radius, fill=ROUTE, stroke=PAPER, stroke_width=radius / 8),
        label(str(number), x, y, size, fill="#fff", font_weight=700, text_anchor="middle"),
        class_=class_,
        data_stop=class_ and number,
    )


def _entry(number: int, stop: Stop, x: float, y: float) -> str:
    details = [clock(stop.arrival), stop.room, stop.reason if stop.featured else None]
    return (
        _disc(number, stop, x + 11, y, 11)
        + label(_cut(stop.title, 42), x + 30, y - 6, 12.5, font_weight=600)
        + label(_cut(" · ".join(filter(None, details)), 56), x + 30, y + 8, 10.5, fill=SOFT)
    )


def _panel(plan: FloorPlan, tour: Tour, scale: float) -> tuple[Box, str]:
    """A floor with the tour on it. `scale` is the size of its lettering, 1 being right for a phone."""
    stops = _stops_on(tour, plan.floor)
    if not plan.drawable:
        return _rooms_in_order(stops, 320 / scale**1.7)
    _close_in(plan, tour, stops)
    plan.unit *= scale
    unit = plan.unit
    radius = unit * min(0.95, max(0.62, 4.2 / math.sqrt(len(stops) or 1)))
    legs, marks, leaders = [], [], []
    for number, leg in enumerate(tour.legs):
        lines = [line.points for line in leg.lines if line.floor == plan.floor and len(line.points) > 1]
        legs.append(path(lines, ROUTE, unit * 0.2, class_="leg", data_leg=number))
        legs += [_arrow(line, unit) for line in lines]
        plan.avoid(lines)
    for number, stop in stops:
        if stop.point:
            beside = _facing(stop.point, tour.legs[number - 1].lines[-1].points, 1.2 * radius)
            x, y = plan.place(*beside, 1.9 * radius, 1.9 * radius) or stop.point
            leaders.append([stop.point, (x, y)])
            marks.append(_disc(number, stop, x, y, radius, "stop"))
    for point, text in _signs(plan, tour).items():
        size = unit * 0.85
        width, height = (len(text) * LETTER + 1.2) * size, 1.6 * size
        x, y = plan.place(point[0], point[1] + height, width, height, shy=True) or point
        leaders.append([point, (x, y)])
        sign = tag(
            "rect", x=x - width / 2, y=y - height / 2, width=width, height=height, rx=height / 2, fill=INK
        )
        marks.append(
            tag("g", sign, label(text, x, y, size, fill="#fff", text_anchor="middle"), class_="sign")
        )
    pins = path(leaders, INK, unit * 0.06) + path(([point, point] for point, _ in leaders), INK, unit * 0.34)
    return plan.view_box, "".join([plan.fabric(), *legs, plan.room_names(), pins, *marks, _scale_bar(plan)])


def _close_in(plan: FloorPlan, tour: Tour, stops: Numbered) -> None:
    """A whole floor is easier to find oneself on, so only a large or crowded one is cut down to the route."""
    lines = [line.points for leg in tour.legs for line in leg.lines if line.floor == plan.floor]
    points = np.array(
        [*(stop.point for _, stop in stops if stop.point), *(point for line in lines for point in line)]
    )
    whole = max(plan.view_box[2:])
    if len(points) and (len(stops) > CROWDED or whole > LARGE):
        around = max(np.ptp(points, axis=0).max() / 12, 4)
        if np.ptp(points, axis=0).max() + 2 * around < 0.7 * whole:
            plan.frame(points.min(axis=0) - around, points.max(axis=0) + around)


def _facing(work: tuple[float, float], walk: list[tuple[float, float]], metres: float) -> tuple[float, float]:
    """A number goes on the side from which its work is seen, since one on the wall would not say which that is."""
    away = math.dist(work, walk[-1]) if walk else 0
    if not 0.01 < away < 1:
        return work
    return work[0] + (walk[-1][0] - work[0]) * metres / away, work[1] + (
        walk[-1][1] - work[1]
    ) * metres / away


def _arrow(line: list[tuple[float, float]], unit: float) -> str:
    """A chevron on a line's longest stretch, if there is room for one."""
    (x, y), (x2, y2) = max(pairwise(line), key=lambda pair: math.dist(*pair))
    length = math.dist((x, y), (x2, y2))
    if length < 3 * unit:
        return ""
    along, across = (x2 - x) / length * unit * 0.36, (y2 - y) / length * unit * 0.36
    x, y = x + (x2 - x) * 0.6, y + (y2 - y) * 0.6
    chevron = [(x - along - across, y - across + along), (x, y), (x - along + across, y - across - along)]
    return path([chevron], ROUTE, unit * 0.18)


def _signs(plan: FloorPlan, tour: Tour) -> dict[tuple[float, float], str]:
    """Where the tour starts, ends, leaves this floor and comes to it."""
    lines = [line for leg in tour.legs for line in leg.lines]
    found = [(lines[0], 0, "Start")] if lines else []
    for leg in tour.legs:
        for (leaving, reaching), means in zip(pairwise(leg.lines), leg.by, strict=True):
            left, reached = (
                _cut(floor_name(plan.museum, line.floor), 18) or "elsewhere" for line in (leaving, reaching)
            )
            found.append((leaving, -1, f"{'To' if means == 'unknown' else f'{means.title()} to'} {reached}"))
            found.append((reaching, 0, f"From {left}"))
    found += [(lines[-1], -1, "End")] if lines else []
    texts: dict[tuple[float, float], list[str]] = {}
    for line, index, text in found:
        if line.floor == plan.floor and line.points:
            texts.setdefault(line.points[index], []).append(text)
    signs = {}
    for point, said in texts.items():
        ways_out = [text for text in said if not text.startswith("From ")]
        signs[point] = " · ".join(dict.fromkeys(ways_out or said))
    return signs


def _scale_bar(plan: FloorPlan) -> str:
    left, top, width, height = plan.view_box
    power = 10 ** math.floor(math.log10(width / 6))
    metres = max(step * power for step in (1, 2, 5) if step * power <= width / 6)
    x, y, tick = left + width - plan.unit, top + height - plan.unit * 0.6, plan.unit * 0.25
    bar = path([[(x - metres, y - tick), (x - metres, y), (x, y), (x, y - tick)]], SOFT, plan.unit * 0.06)
    return bar + label(
        f"{metres:g} m", x - metres - 2 * tick, y - tick / 2, plan.unit * 0.7, fill=SOFT, text_anchor="end"
    )


def _rooms_in_order(stops: Numbered, width: float) -> tuple[Box, str]:
    """For a floor with no coordinates: its rooms from top to bottom, each with its stops."""
    parts, y, across = list[str](), 22.0, int(width - 24) // 27
    for room, group in groupby(stops, lambda numbered: numbered[1].room):
        here = list(group)
        height = 34.0 + 27 * math.ceil(len(here) / across)
        parts.append(path([[(24, y - 12), (24, y)]] if parts else [], ROUTE, 2.5))
        parts.append(tag("rect", x=1, y=y, width=width - 2, height=height, rx=5, fill="#fff", stroke=FAINT))
        parts.append(label(_cut(room or "In the museum", int(width / 7.6)), 12, y + 16, 13))
        for index, (number, stop) in enumerate(here):
            parts.append(
                _disc(number, stop, 24 + index % across * 27, y + 42 + index // across * 27, 11.5, "stop")
            )
        y += height + 12
    return (0, 0, width, y), label(
        "This floor has no plan. Its rooms, in order:", 1, 8, 11, fill=SOFT
    ) + "".join(parts)
