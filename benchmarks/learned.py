"""The default method against implicit's ALS (64 factors, 15 iterations), with one thread each."""

import statistics
from functools import partial

import numpy as np
from implicit.als import AlternatingLeastSquares
from scipy.sparse import csr_matrix
from threadpoolctl import threadpool_limits

from benchmarks import harness
from benchmarks.harness import Row, row, seconds
from enfilade.guide.answers import answers
from enfilade.methods import learned_walk
from enfilade.methods.popularity import Popularity
from enfilade.methods.scorer import Scorer
from enfilade.museum import Museum
from enfilade.query import Mode, Request, resolve

PEER, ASKED = "implicit ALS", 500


def measure(size: str) -> list[Row]:
    museum = harness.museum(size)
    ratings = csr_matrix(museum.ratings, dtype=np.float32)
    visitors = np.random.default_rng(0).permutation(len(museum.visitors))[:ASKED]
    target, rows = 1 if size == "M" else None, []
    with threadpool_limits(1):
        peer = AlternatingLeastSquares(64, iterations=15, num_threads=1, random_state=0)
        peer_fit = seconds(partial(peer.fit, ratings, show_progress=False))
        theirs = [partial(peer.recommend, 0, ratings[one], recalculate_user=True) for one in visitors]
        mode: Mode
        for mode in ("general", "next"):
            fitted: list[Scorer] = []
            fit = seconds(lambda mode=mode, fitted=fitted: fitted.append(learned_walk.fit(museum, mode)))
            requests = [Request(visitor=museum.visitors[one], mode=mode) for one in visitors]
            ask = partial(answers, museum, "learned-walk", fitted[0])
            ours = [partial(ask, [request], [resolve(museum, request)]) for request in requests]
            times = [statistics.median(map(seconds, calls)) for calls in (ours, theirs)]
            note = f"{overlap(museum, fitted[0], requests):.0%} of a top ten is in the popularity list's"
            rows += [
                row(f"Fit learned-walk, {mode}", size, fit, PEER, peer_fit, target),
                row(f"One learned-walk query, {mode}", size, times[0], PEER, times[1], target, note),
            ]
    return rows


def overlap(museum: Museum, scorer: Scorer, requests: list[Request]) -> float:
    queries = [resolve(museum, request) for request in requests]
    ours, popular = (
        [{item.id for item in answer.items} for answer in answers(museum, "", one, requests, queries)]
        for one in (scorer, Popularity(museum.popularity))
    )
    return statistics.mean(len(a & b) / len(a) for a, b in zip(ours, popular, strict=True))
