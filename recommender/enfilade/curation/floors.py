"""Traffic from room to room, and its drawing on a floor's plan."""

import math
from dataclasses import dataclass
from textwrap import shorten

import numpy as np

from enfilade.curation.traffic import FEWEST, Traffic, traffic
from enfilade.museum import Museum, Views
from enfilade.pages import COLOURS
from enfilade.tours.building import floor_of, room_name
from enfilade.tours.plan import FloorPlan
from enfilade.tours.svg import LETTER, PAPER, SOFT, document, label, path, plain, tag

LEGEND = (
    "A circle's number is the visitors to a room, and a dashed ring is a room with too few recorded. "
    "Arrows are the commonest moves from one room to the next: the wider, the more visitors."
)


@dataclass(frozen=True)
class Rooms:
    of: np.ndarray  # each position's room
    names: list[str]
    floors: list[str]
    traffic: Traffic


def rooms(museum: Museum, views: Views | None = None) -> Rooms:
    """A position that names no room is a room by itself."""
    keys = [
        (floor_of(row), row.get("building"), row.get("room") or (row["id"],)) for row in museum.positions.rows
    ]
    first = {key: position for position, key in reversed(list(enumerate(keys)))}
    heads, of = np.unique(np.array([first[key] for key in keys], int), return_inverse=True)
    names = [room_name(museum, position) for position in heads]
    return Rooms(of, names, [keys[position][0] for position in heads], traffic(museum, views, of))


def traffic_map(museum: Museum, floor: str, found: Rooms | None = None, picture: str | None = None) -> str:
    """A floor as SVG, by default with all its traffic. All floors share one scale."""
    plan = FloorPlan(museum, floor, picture)
    found = found or rooms(museum)
    here, points, visitors = found.of[plan.positions], plan.points[plan.positions], found.traffic.visitors
    middle = {
        room: (points[here == room].min(0) + points[here == room].max(0)) / 2 for room in set(here.tolist())
    }
    unit = plan.unit * min(1, 3.5 / math.sqrt(len(middle) or 1))
    radius = unit * (0.35 + 0.85 * np.sqrt(visitors / max(visitors.max(initial=0), 1)))

    arrows = []
    flows = [flow for flow in found.traffic.flows if middle.keys() >= set(flow[:2])]
    for a, b, count in flows[: 3 * len(middle) // 2 + 1]:
        width = unit * (0.03 + 0.2 * count / found.traffic.flows[0][2])
        arrows.append(_arrow(complex(*middle[a]), complex(*middle[b]), radius[a], radius[b], width, unit))

    marks = []
    for room in sorted(set(middle) & set(found.of[~museum.junctions].tolist())):
        (x, y), count, size = middle[room], int(visitors[room]), radius[room]
        plan.place(x, y, 2 * size, 2 * size, reach=0)
        said = tag(
            "title", plain(f"{found.names[room]}: {count or f'fewer than {FEWEST}'} visitors recorded")
        )
        if count:
            text = f"{count:,}"
            letters = min(unit * 0.6, 1.7 * size / (LETTER * len(text)))
            marks.append(tag("circle", said, cx=x, cy=y, r=size, fill=COLOURS[0]))
            marks.append(label(text, x, y, letters, fill=PAPER, text_anchor="middle", font_weight=600))
        else:
            ring = {"stroke": SOFT, "stroke_width": unit * 0.06, "stroke_dasharray": unit * 0.14}
            marks.append(tag("circle", said, cx=x, cy=y, r=size, fill=PAPER, **ring))
    names, size = [], unit * 0.5
    for room, (x, y) in () if plan.picture else middle.items():
        name = shorten(found.names[room], 24, placeholder="…")
        if spot := plan.place(x, y + radius[room] + 0.7 * size, len(name) * LETTER * size, 1.2 * size):
            names.append(label(name, *spot, size))
    halo = {"stroke": PAPER, "stroke_width": 3, "paint_order": "stroke", "text_anchor": "middle"}
    parts = plan.fabric(), *arrows, tag("g", *marks, class_="traffic"), tag("g", *names, **halo)
    return document(plan.view_box, plan.name or "Plan", LEGEND, *parts)


def _arrow(start: complex, end: complex, leave: float, arrive: float, width: float, unit: float) -> str:
    """From rim to rim, bowed to its right so that it clears the way back and the rooms between."""
    head = width + unit * 0.15
    if abs(end - start) < leave + arrive + head:
        return ""
    bend = (start + end) / 2 + (end - start) * 0.16j
    out, along = (bend - start) / abs(bend - start), (end - bend) / abs(end - bend)
    tail, tip, t = start + out * leave, end - along * (arrive + width), np.linspace(0, 1, 12)
    shaft = (1 - t) ** 2 * tail + 2 * t * (1 - t) * bend + t**2 * tip
    barbs = tip - along * head * np.array([1 + 0.6j, 0, 1 - 0.6j])
    lines = [zip(line.real, line.imag, strict=True) for line in (shaft, barbs)]
    return path(lines, COLOURS[1], width, opacity=0.75, class_="flow")
