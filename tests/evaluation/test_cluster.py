import os
import sys

import psutil
import pytest
from distributed import LocalCluster

from enfilade import cluster
from enfilade.cluster import spread
from enfilade.evaluation import comparison, search
from enfilade.evaluation.search import Search
from enfilade.evaluation.tuning import tune
from enfilade_cypher.errors import EnfiladeError

LOOPBACK = {
    "host": "127.0.0.1",
    "dashboard_address": None,
    "scheduler_kwargs": {"dashboard_address": "127.0.0.1:0"},
}


@pytest.fixture(scope="module")
def workers():
    with LocalCluster(n_workers=2, threads_per_worker=1, memory_limit=0, **LOOPBACK) as running:
        yield running


def test_tuning_on_a_cluster_equals_tuning_here(workers, planted, monkeypatch):
    asked = {"search": Search("grid", 1), "methods": ["museum-graph", "ease"], "mode": "general"}
    whole = tune(planted, **asked)
    monkeypatch.setattr(search, "PIECE", 7)
    assert tune(planted, cluster=workers.scheduler_address, **asked) == whole


def test_evaluation_equals_the_local_one_though_a_worker_is_killed(workers, planted, monkeypatch):
    asked = {"methods": ["visitor-graph", "ease", "random"]}
    expected = comparison.compare(planted, "next", **asked).results
    victim = psutil.Process(workers.workers[0].pid)
    assert victim.ppid() == os.getpid()

    def with_a_death(outcomes, *_):
        yield next(outcomes)
        victim.kill()
        yield from outcomes

    monkeypatch.setattr(comparison, "track", with_a_death)
    assert comparison.compare(planted, "next", cluster=workers.scheduler_address, **asked).results == expected
    assert not victim.is_running() or victim.status() == psutil.STATUS_ZOMBIE


def test_a_cluster_with_no_workers_or_no_scheduler_is_reported(monkeypatch):
    monkeypatch.setattr(cluster, "PATIENCE", 1)
    with LocalCluster(n_workers=0, **LOOPBACK) as empty:
        address = empty.scheduler_address
        with pytest.raises(EnfiladeError, match="has no workers"):
            list(spread(pow, 2, [3], address))
    with pytest.raises(EnfiladeError, match="No Dask scheduler answers"):
        list(spread(pow, 2, [3], address))


def test_without_the_extra_only_a_cluster_is_refused(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    assert list(spread(pow, 2, [3, 4])) == [8, 16]
    with pytest.raises(EnfiladeError, match=r"enfilade\[cluster\]"):
        list(spread(pow, 2, [3], "unused"))


def test_scores_from_a_cluster_equal_local_ones(workers, sample_guide, cypher, monkeypatch):
    monkeypatch.setattr("enfilade.guide.recommending.CELLS", 309 * 50)
    written = "MATCH (v)-[r:RECOMMENDED]->(w) RETURN v.id, w.id, r.rank, r.reason ORDER BY v.id, r.rank"
    sample_guide.score(method="unified-graph")
    here = cypher(written)
    cypher("MATCH ()-[edge:RECOMMENDED]->() DELETE edge")
    sample_guide.score(method="unified-graph", cluster=workers.scheduler_address)
    assert len(here) == 2870
    assert cypher(written) == here
