"""Exact leave-one-out against rebuilding the graph, and the gradient against the paper's grid."""

import time
from collections.abc import Callable
from typing import Any

from threadpoolctl import threadpool_limits

from benchmarks import harness
from benchmarks.harness import Row, row
from enfilade.evaluation.cases import paper_cases
from enfilade.evaluation.exams import Without
from enfilade.evaluation.plans import leave_one_out
from enfilade.evaluation.ranks import judge
from enfilade.evaluation.search import Search
from enfilade.methods import unified_graph
from enfilade.museum import Museum

#: The most queries that are timed. The time for all of them is in proportion.
TIMED, REBUILT = 30_000, {"S": 200, "M": 10}
TARGETS = {"S": 10, "M": 1000}
#: That of the paper's grid, which takes minutes.
STEP = 0.1


def timed(work: Callable[[], Any]) -> tuple[Any, float]:
    """The result and the processor time, which other programs disturb less than the clock's."""
    started = time.process_time()
    return work(), time.process_time() - started


@threadpool_limits.wrap(1)  # a second thread would spin while it waits, and count as processor time
def leaving_out(museum: Museum, size: str) -> Row:
    cases = paper_cases(museum)
    first, few = cases[:TIMED], cases[: REBUILT[size]]
    without, preparing = timed(lambda: Without(unified_graph.fit(museum, "general"), cases))
    ranks, walking = timed(lambda: without.ranks(first))
    each = [few[[number]] for number in range(len(few))]
    slow, rebuilding = timed(
        lambda: [judge(unified_graph.fit(one.without_hidden(), "general"), one) for one in each]
    )
    assert all(abs(ours - one.rank[0]) <= 0.01 * ours for ours, one in zip(ranks.rank, slow, strict=False))
    return row(
        "Exact leave-one-out, a query",
        size,
        preparing / len(cases) + walking / len(first),
        "rebuilding the graph",
        rebuilding / len(few),
        TARGETS[size],
        f"Processor time, one thread. Preparing takes {preparing:.2g} s, "
        f"which is shared among all {len(cases):,} queries.",
    )


def tuning(museum: Museum, size: str, name: str = "unified-graph") -> Row:
    (stage,) = leave_one_out(paper_cases(museum), None, 0)
    learned, ours = timed(lambda: Search("gradient").best(stage.tuning, name))
    searched, theirs = timed(lambda: Search("grid", STEP).best(stage.tuning, name))
    untuned, gradient, grid = (stage.test.sit(name, settings).mrr for settings in ({}, learned, searched))
    note = f"Processor time. Held-out MRR: {gradient:.4f} by gradient, {grid:.4f} by grid, {untuned:.4f} untuned."
    return row("Tuning the edge weights", size, ours, "the paper's grid", theirs, 100, note)


def measure(size: str) -> list[Row]:
    if size not in TARGETS:
        return []
    museum = harness.museum(size)
    return [leaving_out(museum, size), *([tuning(museum, size)] if size == "S" else [])]
