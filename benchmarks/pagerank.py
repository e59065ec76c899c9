"""One Personalized PageRank query on a held guide, beside other libraries at the same accuracy."""

from collections.abc import Callable
from functools import partial

import numpy as np
from threadpoolctl import threadpool_limits

from benchmarks.harness import Row, guide, median_seconds, queries, row, seconds
from benchmarks.peers import Peers, Solver
from enfilade.guide.models import Choice, fit
from enfilade.methods.gds import inside_neo4j
from enfilade.query import Request, checked, resolve
from enfilade.walk.restart import as_columns, restart

TARGETS = {"S": 10, "M": 500, "L": 10}
#: How many queries the agreement is measured on, and how many each peer is timed on.
CHECKED = {"S": 100, "M": 50, "L": 100}
TIMED = {"S": 50, "M": 5, "L": 20}
TOLERANCES = (1e-1, 3e-2, 1e-2, 3e-3, 1e-3, 3e-4, 1e-4, 3e-5, 1e-5, 1e-6, 1e-7)


def measure(size: str) -> list[Row]:
    held = guide(size)
    museum, asked = held.museum, queries(held.museum, 1000)
    works, sample = (
        len(museum.works),
        [resolve(museum, checked(keys, Request)) for keys in asked[: CHECKED[size]]],
    )
    plain = {steps: fit(museum, Choice("unified-graph", "general", steps)) for steps in ("converged", 6)}
    peers = Peers(plain[6].walks[0].graph)
    exact = plain["converged"].scores(sample)
    starts = list(
        as_columns([restart(museum, query) for query in sample[: TIMED[size]]], peers.step.shape[0]).T.copy()
    )

    def agreement(found: np.ndarray) -> float:
        """At L, the share of the top ten kept with popularity discounted; else the largest difference."""
        wanted = exact[: len(found)]
        if size != "L":
            return np.abs(found / found.sum(1, keepdims=True) - wanted / wanted.sum(1, keepdims=True)).max()
        tops = [(scores / (museum.popularity + 1)) for scores in (found, wanted)]
        for scores in tops:
            for number, query in enumerate(sample[: len(found)]):
                scores[number, query.works] = 0
        pairs = zip(*(np.argsort(-scores)[:, :10] for scores in tops), strict=True)
        return float(np.mean([len(set(one) & set(other)) for one, other in pairs])) / 10

    def top_ten(solve: Callable[[np.ndarray], np.ndarray]) -> float:
        with threadpool_limits(1):
            return median_seconds(lambda start: np.argpartition(solve(start)[:works], -10)[-10:], starts)

    def loosest(solve: Solver) -> float | None:
        for tolerance in TOLERANCES:
            found = agreement(np.array([solve(start, tolerance)[:works] for start in starts]))
            if found >= 0.99 if size == "L" else found <= 1e-6:
                return tolerance
        return None

    times, missed = {}, []
    for name, solve in peers.converged():
        # A peer that is far behind even at the loosest tolerance is not worth minutes of searching.
        roughest = seconds(partial(solve, starts[0], TOLERANCES[0]))
        if times and roughest > max(3 * min(times.values()), 0.1):
            times[f"{name} at least"] = roughest
        elif tolerance := loosest(solve):
            times[name] = top_ten(lambda start: solve(start, tolerance))
        else:
            missed.append(name)
    if size != "L":
        with inside_neo4j(held.database, held.home, plain["converged"]) as projected:
            one_call = partial(projected._page_rank, iterations=60)
            times["GDS"] = median_seconds(
                one_call, [(projected.numbers[query.works[0]],) for query in sample[:3]]
            )
    fastest = min(times, key=times.__getitem__)
    others = ", ".join(
        f"{name} {1000 * time:,.1f} ms" for name, time in sorted(times.items(), key=lambda t: t[1])[1:]
    )
    others += "".join(f"; {name} did not reach the accuracy" for name in missed)

    rows = []
    for steps, peer, theirs in (
        ("converged", fastest, times[fastest]),
        (6, "scipy", top_ten(peers.six_steps)),
    ):
        name = "Converged" if steps == "converged" else "Six-step"
        cold = median_seconds(lambda query: plain[steps].scores([query]), sample[:5])
        preparing = seconds(fit(museum, Choice("unified-graph", "general", steps)).prepare)
        held.prepare(steps=steps)
        ours = median_seconds(
            lambda keys: held.recommend(**keys, steps=steps), asked[: 20 if size == "L" else None]
        )
        fast = held.edition.scorer(Choice("unified-graph", "general", None if steps == 6 else steps))
        if steps == "converged":
            found = agreement(fast.scores(sample).astype(float))
            accuracy = f"{found:.1%} of the top ten" if size == "L" else f"within {found:.0e}"
            rows.append(
                row(f"{name} query", size, ours, peer, theirs, TARGETS[size], f"{accuracy}. Also {others}")
            )
        else:
            accuracy = f"within {np.abs(fast.scores(sample[:5]) - plain[6].scores(sample[:5])).max():.0e}"
            rows.append(
                row(f"{name} query", size, ours, peer, theirs, 200 if size == "M" else None, accuracy)
            )
        if steps == "converged" or size != "L":
            saved = 100 * (cold - ours)
            note = f"repaid after {preparing / (cold - ours):,.0f} queries"
            rows.append(
                row(f"{name} query: preparing", size, preparing, "what 100 queries save", saved, 1, note)
            )
            rows.append(row(f"{name} query, unprepared", size, cold, peer, theirs))
    return rows
