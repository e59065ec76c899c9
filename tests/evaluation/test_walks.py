import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from enfilade.evaluation import exams
from enfilade.evaluation.cases import next_cases, paper_cases
from enfilade.evaluation.exams import Exam
from enfilade.evaluation.ranks import Ranks, judge
from enfilade.evaluation.search import Search
from enfilade.evaluation.weights import Trial, grid
from enfilade.methods import GRAPHS, method
from enfilade.walk import leave_out, plain
from enfilade.walk.graph import EDGE_TYPES, Graph
from enfilade.walk.leave_out import Powers, Steps
from enfilade.walk.restart import as_columns, restart
from tests.support.museums import make_museum


def rebuilt(cases, name):
    each = (cases[number : number + 1] for number in range(len(cases)))
    return Ranks.pooled([judge(method(name).fit(one.without_hidden(), cases.mode), one) for one in each])


@settings(max_examples=12)
@given(
    st.integers(0, 999), st.integers(1, 7), st.lists(st.sampled_from([0, 0, 0.3, 2]), min_size=5, max_size=5)
)
def test_both_ways_of_leaving_out_equal_rebuilding_the_graph(make, seed, steps, values):
    museum, weights = make(seed, visitors=6, lengths=(3, 7)), dict(zip(EDGE_TYPES, [*values, 1], strict=True))
    cases, graph = paper_cases(museum), Graph.of(museum, weights)
    hidden = cases.left_out
    start = as_columns([restart(museum, query) for query in cases.queries()], len(graph))
    expected = np.hstack(
        [
            plain.walk(Graph.of(cases[[n]].without_hidden(), weights), start[:, [n]], steps)
            for n in range(len(cases))
        ]
    )
    assert Steps(graph, hidden).walk(start, steps)[0] == pytest.approx(expected, abs=1e-13)
    assert Powers(graph, 24, steps).walk(start, hidden) == pytest.approx(expected[:24].T, abs=1e-13)


@pytest.mark.parametrize("powers", [0, 100])
@pytest.mark.parametrize("name", [*GRAPHS, "popularity"])
def test_ranks_and_failed_tests_equal_those_of_refitting_for_each_query(make, monkeypatch, name, powers):
    monkeypatch.setattr(exams, "POWERS", powers)
    cases = paper_cases(make(visitors=8), "exhibit" if powers else "general")
    ours, expected = Exam(cases, leave_out=True).sit(name, {}), rebuilt(cases, name)
    assert ours.rank.tolist() == expected.rank.tolist()
    assert ours.failed.tolist() == expected.failed.tolist()


@pytest.mark.parametrize("small", [0, 1000])
def test_rounding_gives_no_score_to_a_work_that_only_the_hidden_view_led_to(monkeypatch, small):
    monkeypatch.setattr(leave_out, "SMALL", small)
    own = [(f"v{v}", f"w{v}-{w}", 3 + (v * w) % 3) for v in range(12) for w in range(v + 2)]
    shared = [(f"v{v}", "hall", 2) for v in range(12)]
    museum = make_museum([{"id": id} for id in {view[1] for view in own + shared}], own + shared)
    assert Exam(paper_cases(museum), leave_out=True).sit("visitor-graph", {}).failed.all()


@pytest.mark.parametrize("name", ["museum-graph", "unified-graph", "combined-graphs"])
@pytest.mark.parametrize("protocol", [paper_cases, next_cases])
def test_the_adjoint_gradient_equals_finite_differences(planted, name, protocol):
    trial = Trial(Exam(protocol(planted)[:40], leave_out=protocol is paper_cases), name)
    point = dict(zip(trial.names, np.linspace(0.3, 0.9, len(trial.names)), strict=True))
    _, slopes, by_sharpness = trial.loss(point, 1.3)

    def nudged(key, by):
        return trial.loss(point | {key: point[key] + by}, 1.3)[0]

    assert slopes == pytest.approx(
        [(nudged(k, 1e-5) - nudged(k, -1e-5)) / 2e-5 for k in point], rel=1e-4, abs=1e-5
    )
    assert by_sharpness == pytest.approx(
        (trial.loss(point, 1.301)[0] - trial.loss(point, 1.299)[0]) / 0.002, 1e-4
    )
    assert trial.ranks(point).rank.tolist() == trial.exam.sit(name, point).rank.tolist()


def test_the_papers_grid_has_every_weight_and_beta_in_tenths(planted):
    points = grid(Exam(paper_cases(planted)), "combined-graphs", 0.1)
    assert [next(points)["beta"] for _ in range(11)] == [tenths / 10 for tenths in range(11)]
    assert len(list(grid(Exam(paper_cases(planted)), "unified-graph", 0.5))) == 3**5


@pytest.mark.parametrize("search", [Search("gradient"), Search("grid", 1)])
def test_both_searches_find_that_these_visitors_follow_themes(planted, make, search):
    found = search.best([Exam(paper_cases(planted), leave_out=True)], "museum-graph")
    assert found["has_theme"] > found["similar_to"]
    fresh = Exam(paper_cases(make(seed=1, tastes=3)), leave_out=True)
    assert fresh.sit("museum-graph", found).mrr > 1.3 * fresh.sit("museum-graph", {}).mrr
