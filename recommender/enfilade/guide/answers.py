"""From a scorer and some queries to the answers that a visitor gets."""

import math
from collections.abc import Sequence

import numpy as np

from enfilade.methods.pagerank import PageRank
from enfilade.methods.popularity import Popularity
from enfilade.methods.scorer import Scorer
from enfilade.museum import Museum
from enfilade.query import Answer, Item, Query, Reason, Request
from enfilade.ranking import barred, best
from enfilade.walk.graph import span

FALLBACK = "The method has nothing to go on for this query, so these are the most viewed."
FEATURED = Reason("featured", "Chosen by the museum")


def answers(
    museum: Museum, method: str, scorer: Scorer, requests: Sequence[Request], queries: Sequence[Query]
) -> list[Answer]:
    """Answer requests that all rank the same kind of node."""
    if requests[0].rank != "presentation":
        return [_groups(museum, method, scorer, *pair) for pair in zip(requests, queries, strict=True)]
    scores = scorer.scores(queries)
    ids, titles, featured = museum.works.ids, museum.works.names, museum.availability().featured
    found, explained = [], []
    for number, request in enumerate(requests):
        query, row, top = queries[number], scores[number], request.top
        excluded = barred(museum, query)
        works, values = best(row, excluded, top + scorer.spare)
        if values and values[0] == scorer.nothing and not isinstance(scorer, Popularity):
            (answer,) = answers(museum, method, Popularity(museum.popularity), [request], [query])
            found.append(Answer(answer.items, method, FALLBACK))
            continue
        if values and values[-1] == -math.inf:
            lowest = min([0.0, *(value for value in values if value > -math.inf)])
            values = [max(value, lowest) for value in values]
        if scorer.spare:
            works, values = scorer.varied(works, values, top)
        items = list(map(Item, map(ids.__getitem__, works), map(titles.__getitem__, works), values))
        if request.explain:
            explained.append((query, works, items))
        if featured and items:
            chosen = np.setdiff1d(featured, excluded)
            chosen = chosen[np.argsort(-row[chosen], kind="stable")][: max(1, top // 3)]
            first = [
                Item(ids[work], titles[work], values[0], FEATURED.text, [FEATURED], True) for work in chosen
            ]
            items = [*first, *(item for item, work in zip(items, works, strict=True) if work not in chosen)][
                :top
            ]
        found.append(Answer(items, method))
    if explained:
        _explain(museum, scorer, explained)
    return found


def _explain(museum: Museum, scorer: Scorer, explained: list[tuple[Query, list[int], list[Item]]]) -> None:
    queries, works, lists = zip(*explained, strict=True)
    for items, causes in zip(lists, scorer.told(museum, queries, works), strict=True):
        for item, reasons in zip(items, causes, strict=True):
            item.reasons = reasons
            item.reason = reasons[0].text if reasons else Scorer.why


def _groups(museum: Museum, method: str, scorer: Scorer, request: Request, query: Query) -> Answer:
    """Rank positions or themes that hold something on view: by the walk's probability, or by their best work."""
    kind = request.rank
    nodes, members = (
        (museum.positions, museum.located_in) if kind == "position" else (museum.themes, museum.has_theme)
    )
    eligible = members.T @ museum.availability().offered > 0
    if kind == "position" and query.mode == "next" and query.at is not None:
        eligible[query.at] = False
    if isinstance(scorer, PageRank):
        scores = scorer.node_scores([query])[0, span(museum, kind)]
    else:
        work_scores, (works, groups) = scorer.scores([query])[0], members.nonzero()
        work_scores.put(barred(museum, query), -np.inf)
        scores = np.full(len(nodes), -np.inf)
        np.maximum.at(scores, groups, work_scores[works])
    fallback = None if (scores[eligible] > scorer.nothing).any() else FALLBACK
    if fallback:
        scores = members.T.astype(bool) @ museum.popularity.astype(float)
    scores = np.maximum(scores, scores[np.isfinite(scores)].min(initial=0))
    listed, values = best(scores, np.flatnonzero(~eligible), request.top)
    reason = (
        ("Popular with visitors" if fallback else "Holds works that suit your visit")
        if request.explain
        else None
    )
    items = [
        Item(nodes.ids[node], nodes.names[node], value, reason)
        for node, value in zip(listed, values, strict=True)
    ]
    return Answer(items, method, fallback)
