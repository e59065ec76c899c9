"""The task `adaptive`: a tour that starts knowing nothing and learns at each stop, against one planned blind."""

from collections.abc import Callable
from functools import cache

import numpy as np

from enfilade.evaluation.panel import STOPS, Heard, Panel, query
from enfilade.evaluation.study import Row, Study
from enfilade.museum import Museum
from enfilade.pages import Section, lines
from enfilade.query import Query
from enfilade.tours.coverage import choose, covered


def run(museum: Museum, *, seed: int = 0, sample: int | None = None) -> Study:
    panel = Panel(museum, seed, sample)
    taste = panel.taste
    hopes: dict[str, Callable[[Query], np.ndarray]] = {
        "planned-blind": lambda _: taste.mean,
        "adaptive-safe": lambda query: taste.belief(query).mean,
        "adaptive-exploring": taste.optimistic,
    }
    qualities = {name: _walked(panel, hope, name) for name, hope in hopes.items()}
    blind, safe, exploring = (quality[-1] for quality in qualities.values())
    rows = [
        {"method": name, "mode": "general", "quality": float(quality[-1].mean())}
        | panel.closed(quality[-1] - blind)
        for name, quality in qualities.items()
    ]
    added = panel.closed(exploring - safe)
    rows.append(
        {"method": "exploring-less-safe", "mode": "general", "quality": float(np.mean(exploring - safe))}
        | added
    )
    verdict = (
        f"Planning again after each stop closes {_share(rows[1])} of the gap to the all-knowing tour. "
        f"Exploring, instead of always taking the safe work, adds {_share(added)}."
    )
    notes = [*panel.notes(), "Each next stop is the one expected to add most. The building plays no part."]

    def sections() -> list[Section]:
        series = {
            name: dict(enumerate(quality.mean(axis=1).tolist(), 1)) for name, quality in qualities.items()
        }
        drawn = lines(series, xlabel="Stops made and rated", ylabel="Quality so far")
        return [Section("Quality against stops", rows=rows, plots=[drawn])]

    return Study(verdict, rows, sections, notes, ("method", "quality", "gap_closed", "low", "high"))


def _walked(panel: Panel, hope: Callable[[Query], np.ndarray], name: str) -> np.ndarray:
    """Stops by people: the true quality of each tour so far."""
    works = panel.works

    def stops(heard: Heard) -> np.ndarray:
        return np.searchsorted(works, [work for work, _ in heard])

    @cache
    def following(heard: Heard) -> int:
        (stop,) = choose(panel.similarity, hope(query(heard))[works], 1, stops(heard), swaps=False)
        return int(works[stop])

    tours = []
    for person in panel.people(f"Walking: {name}"):
        heard: Heard = ()
        for _ in range(STOPS):
            heard += ((following(heard), person.get(following(heard))),)
        tours.append(stops(heard))
    return np.array(
        [
            panel.judged(covered(panel.similarity, tour[:made]) for tour in tours)
            for made in range(1, STOPS + 1)
        ]
    )


def _share(row: Row) -> str:
    return f"{row['gap_closed']:.1%} ({row['low']:.1%} to {row['high']:.1%})"
