"""The task `interview`: how much better a tour gets with each question, against simpler ways of asking."""

from collections.abc import Callable
from functools import cache

import numpy as np

from enfilade.evaluation.panel import STOPS, Heard, Panel, query
from enfilade.evaluation.study import Row, Study
from enfilade.museum import Museum
from enfilade.pages import Section, lines
from enfilade.tours.coverage import SLIGHT
from enfilade.tours.interview import best_question, total_cost, usual_cost

#: The numbers of questions that are reported.
COUNTS = (1, 3, 5, 10)
OURS, STOPPING = "value-of-information", "stops-by-itself"


def run(museum: Museum, *, seed: int = 0, sample: int | None = None) -> Study:
    panel = Panel(museum, seed, sample)
    cost = usual_cost(panel.taste, STOPS, panel.eligible)
    asked: dict[str, list[Heard]] = {OURS: []}
    stopped: list[Heard] = []
    interviewer, orders, random = _interviewer(panel), _orders(panel), np.random.default_rng(seed)
    for person in panel.people("Interviewing"):
        heard, enough = interviewer(person, cost)
        asked[OURS].append(heard)
        stopped.append(heard[:enough])
        for name, order in (orders | {"random": random.permutation(panel.works).tolist()}).items():
            asked.setdefault(name, []).append(tuple((work, person[work]) for work in order if work in person))

    def row(method: str, questions: float, heard: list[Heard]) -> Row:
        quality = panel.judged(map(panel.planned, heard))
        costs = [total_cost(len(one), cost, cost) for one in heard]
        return (
            {"method": method, "mode": "general", "questions": questions, "quality": float(quality.mean())}
            | panel.closed(quality - panel.blind)
            | {"benefit": float(np.mean(quality - costs))}
        )

    rows = [
        row(name, count, [one[:count] for one in heard]) for name, heard in asked.items() for count in COUNTS
    ]
    own = row(STOPPING, float(np.mean(list(map(len, stopped)))), stopped)
    unasked = row(OURS, 0, [()] * len(stopped))
    five = {row["method"]: row["gap_closed"] for row in rows if row["questions"] == 5}
    verdict = (
        f"Five questions close {five[OURS]:.1%} of the gap to the all-knowing tour, and five random ones "
        f"{five['random']:.1%}. Left to itself the interview asks {own['questions']:.1f} and closes "
        f"{own['gap_closed']:.1%}."
    )
    notes = [
        *panel.notes(),
        "After the questions, tours are chosen greedily and improved by swaps. With no question, the swaps "
        f"close {unasked['gap_closed']:.1%} of the gap.",
        f"People are asked only about works that they rated, and {COUNTS[-1]} at most. Benefit is quality less "
        f"the default cost, which here is {cost:.3f} times n for the nth question.",
    ]
    brief = ("method", "questions", "quality", "gap_closed", "low", "high", "benefit")
    return Study(verdict, [*rows, own], lambda: _sections(rows, unasked, own, cost), notes, brief)


def _interviewer(panel: Panel) -> Callable[[dict[int, float], float], tuple[Heard, int]]:
    """For a person and a cost: their answers, and how many they had given when the interview would have ended."""

    @cache
    def ask(heard: Heard, known: frozenset[int]) -> tuple[int, float, float]:
        askable = np.isin(np.arange(len(panel.eligible)), list(known))
        return best_question(panel.taste, query(heard), STOPS, panel.eligible, askable, [])

    def interview(person: dict[int, float], cost: float) -> tuple[Heard, int]:
        heard: Heard = ()
        known, enough = frozenset(person), COUNTS[-1]
        for number in range(COUNTS[-1]):
            work, gain, _ = ask(heard, known)
            if gain <= cost * (number + 1) + SLIGHT:
                enough = min(enough, number)
            heard += ((work, person[work]),)
        return heard, enough

    return interview


def _orders(panel: Panel) -> dict[str, list[int]]:
    """Two fixed orders: by the variance that each answer removes from all works, and by its own variance."""
    taste, works = panel.taste, panel.works
    spread = taste.spread[works]
    covariance, informative = taste.likeness.rows(works)[:, works] * np.outer(spread, spread), list[int]()
    for _ in works:
        shifts = covariance / np.sqrt(covariance.diagonal().clip(1e-9))
        removed = (shifts**2).sum(axis=0)
        removed[informative] = -1
        informative.append(int(removed.argmax()))
        covariance -= np.outer(shifts[:, informative[-1]], shifts[:, informative[-1]])
    return {
        "most-informative": works[informative].tolist(),
        "most-controversial": works[np.argsort(-spread)].tolist(),
    }


def _sections(rows: list[Row], unasked: Row, own: Row, cost: float) -> list[Section]:
    def plot(title: str, measure: str, value: Callable[[Row], float]) -> str:
        series: dict[str, dict[int, float]] = {}
        for row in rows:
            series.setdefault(row["method"], {0: value(unasked)})[row["questions"]] = value(row)
        return lines(series, title=title, xlabel="Questions", ylabel=measure)

    constant = cost * 3
    benefits = [
        plot("At the default, rising cost", "Benefit", lambda row: row["benefit"]),
        plot(
            f"At a constant cost of {constant:.2f}",
            "Benefit",
            lambda row: row["quality"] - total_cost(row["questions"], constant, 0),
        ),
    ]
    closed = plot("", "Share of the gap closed", lambda row: row["gap_closed"])
    return [
        Section(
            "Benefit against questions", "A tour's quality, less the cost of the questions.", plots=benefits
        ),
        Section("What the answers add", rows=[*rows, own], plots=[closed]),
    ]
