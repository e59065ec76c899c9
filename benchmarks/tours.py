"""Tours: how long a visitor waits, and the planner against PyVRP and OR-Tools where prizes simply add up."""

import os
import time
import warnings
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np
from scipy.sparse import eye_array

from benchmarks import harness
from enfilade import Guide
from enfilade.museum import Museum
from enfilade.tours import viewing
from enfilade.tours.coverage import Coverage
from enfilade.tours.outing import arrange
from enfilade.tours.paths import Paths
from enfilade.tours.planner import Planner, costs
from enfilade.tours.routing import CANDIDATES
from enfilade.tours.shapes import MOST_STOPS, TourRequest
from enfilade_cypher.database import Database
from enfilade_cypher.server import LocalServer
from enfilade_loader.datasets import convert

#: Seconds that each peer gets for each problem, and the share of the best prize that counts as getting there.
PATIENCE, NEAR = 5, 0.98

#: Each better route that a peer found: CPU seconds since it began, and the prize.
Progress = list[tuple[float, float]]


class Problem(NamedTuple):
    """Whole numbers, as the peers need. The last two nodes are the start and the end."""

    cost: np.ndarray  # tenths of a second, viewing included
    prizes: np.ndarray
    budget: int


def problem(museum: Museum, minutes: int, seed: int) -> Problem:
    """A round trip among at most 400 works, with prizes that follow popularity times a random liking."""
    random, start = np.random.default_rng(seed), museum.positions.ids[0]
    times, nothing = viewing.fit(museum).minutes, np.zeros(0, int)
    request = TourRequest(minutes=minutes, start=start, end=start)
    outing = arrange(museum, Paths(museum), request, times, nothing, np.ones(len(times)))
    works = np.sort(random.permutation(np.flatnonzero(outing.eligible))[:CANDIDATES])
    liking = np.sqrt(1 + museum.popularity[works]) * random.uniform(0.1, 1, len(works))
    cost = np.ceil(600 * costs(outing.walking(works), times[works])).astype(int)
    cost = np.maximum(cost, cost.T)  # rounding up can tell the two directions apart
    np.fill_diagonal(cost, 0)
    return Problem(cost, np.ceil(100 * liking / liking.max()).astype(int), 600 * minutes)


def ours(problem: Problem) -> tuple[float, float]:
    started, count = time.process_time(), len(problem.prizes)
    coverage = Coverage(eye_array(count, format="csr"), problem.prizes, np.arange(count))
    planner = Planner(coverage, problem.cost / 600, problem.budget / 600, MOST_STOPS, [])
    route = planner.plan(np.array([count, count + 1]))
    seconds = time.process_time() - started
    assert problem.cost[route[:-1], route[1:]].sum() <= problem.budget
    return seconds, float(problem.prizes[route[1:-1]].sum())


def with_pyvrp(problem: Problem, scale: int = 100) -> Progress:
    import pyvrp

    warnings.filterwarnings("ignore", category=pyvrp.exceptions.PenaltyBoundWarning)

    count, found = len(problem.prizes), []

    class Record(pyvrp.IteratedLocalSearchCallbacks):
        def on_best(self, best: pyvrp.Solution) -> None:
            if best.is_feasible():
                found.append((time.process_time() - started, best.prizes() / scale))

    data = pyvrp.ProblemData(
        [pyvrp.Location(0, 0) for _ in problem.cost],
        [pyvrp.Client(n, prize=int(prize) * scale, required=False) for n, prize in enumerate(problem.prizes)],
        [pyvrp.Depot(count), pyvrp.Depot(count + 1)],
        [pyvrp.VehicleType(end_depot=1, shift_duration=problem.budget)],
        [problem.cost],
        [problem.cost],
    )
    # Its default penalties start far above these prizes, and it then finds poorer routes, later.
    penalties = pyvrp.PenaltyParams(max_penalty=scale / 3, solutions_between_updates=50)
    search = pyvrp.IteratedLocalSearchParams(callbacks=Record())
    started = time.process_time()
    pyvrp.solve(
        data,
        lambda _: time.process_time() - started > PATIENCE,
        collect_stats=False,
        params=pyvrp.SolveParams(ils=search, penalty=penalties),
    )
    return found


def with_ortools(problem: Problem, scale: int = 100) -> Progress:
    from ortools.constraint_solver import pywrapcp, routing_enums_pb2

    count, found = len(problem.prizes), []
    nodes = pywrapcp.RoutingIndexManager(count + 2, 1, [count], [count + 1])
    model = pywrapcp.RoutingModel(nodes)
    transit = model.RegisterTransitMatrix(problem.cost.tolist())
    model.SetArcCostEvaluatorOfAllVehicles(transit)
    model.AddDimension(transit, 0, problem.budget, True, "time")
    for node, prize in enumerate(problem.prizes.tolist()):
        model.AddDisjunction([nodes.NodeToIndex(node)], prize * scale)

    def record() -> None:
        index, prize = model.NextVar(model.Start(0)).Value(), 0
        while not model.IsEnd(index):
            prize += problem.prizes[nodes.IndexToNode(index)]
            index = model.NextVar(index).Value()
        found.append((time.process_time() - started, float(prize)))

    model.AddAtSolutionCallback(record)
    settings = pywrapcp.DefaultRoutingSearchParameters()
    settings.local_search_metaheuristic = routing_enums_pb2.LocalSearchMetaheuristic.GUIDED_LOCAL_SEARCH
    settings.time_limit.seconds = PATIENCE
    started = time.process_time()
    model.SolveWithParameters(settings)
    return found


def race(name: str, size: str, museum: Museum) -> Iterator[harness.Row]:
    """The peer's time is that of the first of the two to come within 2% of the better one's final prize."""
    for minutes in (20, 60):
        case = problem(museum, minutes, harness.SEED + minutes)
        seconds, prize = min(ours(case) for _ in range(3))
        peers = {"PyVRP": with_pyvrp(case), "OR-Tools": with_ortools(case)}
        best = max(found for progress in peers.values() for _, found in progress)
        theirs, peer = min(
            (at, peer) for peer, progress in peers.items() for at, found in progress if found >= NEAR * best
        )
        note = f"CPU time; our prize is {prize / best:.1%} of the better peer's after {PATIENCE} s"
        note += "" if prize >= NEAR * best else ", which misses the 98% asked for"
        yield harness.row(
            f"{minutes}-minute route of {name}, additive prizes", size, seconds, peer, theirs, 2, note
        )


def waits(name: str, size: str, guide: Guide) -> Iterator[harness.Row]:
    """Whole answers from Python, for visitors who have each rated three works."""
    random, ids = np.random.default_rng(harness.SEED), guide.museum.works.ids
    visitors = [
        [{"presentation": ids[n], "rating": 5} for n in random.integers(len(ids), size=3)] for _ in range(9)
    ]
    for what, keys in (("8 stops", {"stops": 8}), ("60 minutes", {"minutes": 60})):
        guide.tour(**keys)
        seconds = harness.median_seconds(lambda views, keys=keys: guide.tour(views=views, **keys), visitors)
        yield harness.row(f"Tour of {name}, {what}", size, seconds, None, None)


def measure(size: str) -> list[harness.Row]:
    """Size S also takes in Nancy, where ENFILADE_DATASETS holds it."""
    guide = harness.guide(size)
    rows = [*waits("the simulated museum", size, guide), *race("the simulated museum", size, guide.museum)]
    if size == "S" and (datasets := os.environ.get("ENFILADE_DATASETS")):
        rows += _nancy(Path(datasets))
    return rows


def _nancy(datasets: Path) -> list[harness.Row]:
    with TemporaryDirectory() as folder:
        server = LocalServer(Path(folder))
        try:
            with Guide(Database(server.start()), Path(folder)) as guide:
                guide.load(convert("bird", datasets / "bird", report=lambda _: None))
                return [*waits("Nancy", "Nancy", guide), *race("Nancy", "Nancy", guide.museum)]
        finally:
            server.stop()
