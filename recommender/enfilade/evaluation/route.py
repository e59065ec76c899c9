"""Routes: given where a real visit began and ended and how many stops it made, how much of it does a tour find?

The protocol is that of Chen, Ong and Xie (2016), with ten folds by party in place of leaving one route out.
"""

from collections.abc import Iterator, Sequence
from itertools import combinations

import numpy as np
from scipy.sparse import eye_array

from enfilade.evaluation.cases import next_cases
from enfilade.evaluation.measures import intervals
from enfilade.evaluation.study import Row, Study
from enfilade.museum import Museum
from enfilade.pages import Section, bars
from enfilade.query import Query
from enfilade.tours import taste, usual, viewing
from enfilade.tours.outing import arrange
from enfilade.tours.paths import Paths
from enfilade.tours.routing import route
from enfilade.tours.shapes import MOST_STOPS, USUAL, TourRequest
from enfilade.tours.wishes import Party, Wishes, by_custom, by_taste
from enfilade_cypher.errors import EnfiladeError

FOLDS, SAMPLE = 10, 1000
MEASURES = ("f1", "pairs_f1", "f1_without_ends")


def agreement(real: Sequence[int], planned: Sequence[int]) -> tuple[float, ...]:
    """F1 over positions, over ordered pairs of them, and over the positions between the two given ends.

    >>> agreement([0, 1, 2, 9], [0, 2, 3, 9])
    (0.75, 0.5, 0.5)
    """
    both = [(set(one), set(combinations(one, 2)), set(one[1:-1])) for one in (real, planned)]
    return tuple(2 * len(a & b) / (len(a) + len(b)) for a, b in zip(*both, strict=True))


def run(museum: Museum, *, seed: int = 0, sample: int | None = None) -> Study:
    cases, random = next_cases(museum), np.random.default_rng(seed)
    party = dict(zip(cases.visitors.tolist(), cases.parties.tolist(), strict=True))
    real = {who: called for who, called in usual.routes(museum).items() if 3 <= len(called) <= MOST_STOPS}
    if len({party[who] for who in real}) < FOLDS:
        raise EnfiladeError(
            f"Judging routes needs timed visits to three or more positions by at least {FOLDS} parties; "
            f"this museum has {len({party[who] for who in real})}. Load views with a `time`."
        )
    tested, paths = sorted(random.permutation(list(real))[: sample or SAMPLE].tolist()), Paths(museum)
    scores: dict[str, dict[int, tuple[float, ...]]] = {}
    for fold in range(FOLDS):
        visits = {who: real[who] for who in tested if party[who] % FOLDS == fold}
        for method, who, planned in _plans(
            cases.without_parties(cases.fold(fold, FOLDS)).museum, paths, visits
        ):
            scores.setdefault(method, {})[who] = agreement(real[who], planned)
    if not scores:
        raise EnfiladeError("No recorded visit can be walked today. Check the walkways and closed positions.")

    results = []
    for method, found in scores.items():
        values, parties = np.array(list(found.values())).T, np.array([party[who] for who in found])
        row: Row = {"method": method, "mode": "route", "routes": len(found)}
        for name, column, (low, high) in zip(
            MEASURES, values, intervals(values, parties, seed).tolist(), strict=True
        ):
            row |= {name: float(column.mean()), f"{name}_low": low, f"{name}_high": high}
        results.append(row)
    results.sort(key=lambda row: -row["f1"])
    brief = ("method", "routes", *MEASURES)

    def sections() -> list[Section]:
        plots = [
            bars(
                [row["method"] for row in results],
                [row[name] for row in results],
                [(row[f"{name}_low"], row[f"{name}_high"]) for row in results],
                title=title,
            )
            for name, title in (
                ("f1_without_ends", "Stops found between the ends (F1)"),
                ("pairs_f1", "Order found (pairs-F1)"),
            )
        ]
        return [
            Section(
                "Planned and real routes", rows=[{k: row[k] for k in brief} for row in results], plots=plots
            )
        ]

    return Study(
        f"Told only the start, the end and the length of {results[0]['routes']:,} real visits, {results[0]['method']} "
        f"comes closest: it finds {results[0]['f1_without_ends']:.0%} of the stops between the two ends.",
        results,
        sections,
        [
            f"Parties are dealt into {FOLDS} folds, and every count and weight comes from the other folds.",
            "Each method's stops are chosen and ordered by the planner that visitors get.",
            "F1 counts the two given ends as found, so it is also shown without them.",
            "The 95% intervals come from resampling parties.",
        ],
        brief,
    )


def _plans(
    museum: Museum, paths: Paths, visits: dict[int, list[int]]
) -> Iterator[tuple[str, int, list[int]]]:
    """Each method's positions for each visit that can be walked today, learning only from this museum."""
    custom, liking, times = usual.fit(museum), taste.fit(museum), viewing.fit(museum).minutes
    ids, alone = museum.positions.ids, eye_array(len(times), format="csr")
    tickets = sorted({str(row["ticket"]) for row in museum.positions.rows if row.get("ticket")})
    popular = custom.scores([Query()])
    for who, (start, *between, end) in visits.items():
        request = TourRequest(start=ids[start], end=ids[end], stops=len(between), tickets=tickets)
        party, at_ends = Party(museum, request), np.flatnonzero(np.isin(museum.position_of, (start, end)))
        try:
            outing = arrange(museum, paths, request, times, at_ends, popular[0])
        except EnfiladeError:
            continue
        on_the_way = np.nan_to_num(1 / (1 + museum.metres[start] + museum.metres[end]))
        for method, wishes in {
            USUAL: by_custom(party, custom, request),
            "coverage": by_taste(party, liking),
            "popularity": Wishes(party, custom, alone, popular),
            "least-detour": Wishes(party, custom, alone, custom.prizes(on_the_way)[None]),
        }.items():
            called = museum.position_of[route(outing, wishes.similarity, wishes.preference)]
            yield method, who, [start, *dict.fromkeys(called.tolist()), end]
