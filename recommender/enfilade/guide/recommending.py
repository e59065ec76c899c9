"""Recommending: for one query, for many, and for stored visitors with the scores written back."""

from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, cast

from msgspec.structs import replace

from enfilade.cluster import spread
from enfilade.guide.answers import answers
from enfilade.guide.core import Core, Edition
from enfilade.guide.models import Choice, fitted_for
from enfilade.methods import DEFAULT, GRAPHS, method
from enfilade.methods.pagerank import PageRank
from enfilade.methods.scorer import Scorer
from enfilade.museum import Museum
from enfilade.query import Answer, Mode, Query, Request, checked, resolve
from enfilade.store.scores import write_scores
from enfilade_cypher.errors import EnfiladeError
from enfilade_cypher.progress import track

#: Scores held at once, which bounds a batch's memory.
CELLS = 5_000_000


class Recommending(Core):
    def recommend(self, **keys: Any) -> Answer:
        """Answer one query. The keys are those of `Request`.

        >>> guide.recommend(views=[{"presentation": "p1", "rating": 5}], top=3).items[0].title  # doctest: +SKIP
        """
        return self.answer(checked(keys, Request))

    def answer(self, request: Request) -> Answer:
        edition = self._edition or self.edition
        query = resolve(edition.museum, request)
        choice = choose(edition.museum, request, query.mode)
        if request.engine == "gds":
            return self._answer_all(edition, [request], [query])[0]
        return answers(edition.museum, choice.method, edition.scorer(choice), [request], [query])[0]

    def answer_many(self, requests: list[Request]) -> list[Answer]:
        edition = self.edition
        return self._answer_all(edition, requests, [resolve(edition.museum, request) for request in requests])

    def recommend_many(self, batch: Iterable[Mapping[str, Any]]) -> list[Answer]:
        """Answer queries together, in their order. A mistake names the query, counting from 1."""
        edition, requests, queries = self.edition, [], []
        for number, keys in enumerate(batch, 1):
            try:
                requests.append(checked(keys, Request))
                queries.append(resolve(edition.museum, requests[-1]))
                choose(edition.museum, requests[-1], queries[-1].mode)
            except EnfiladeError as error:
                raise type(error)(f"Query {number}: {error}") from None
        return self._answer_all(edition, requests, queries)

    def prepare(self, **keys: Any) -> None:
        """Make queries with this `method`, `mode` and `steps` as quick as they can be, and wait until they are."""
        request, edition = checked(keys, Request), self.edition
        edition.scorer(choose(edition.museum, request, request.mode or "general")).prepare()

    def score(
        self, visitors: Sequence[str] | None = None, *, cluster: str | None = None, **keys: Any
    ) -> dict[str, Any]:
        """Write RECOMMENDED edges for some visitors or all, in place of their old ones.

        `cluster` is the address of a Dask scheduler that does the scoring.
        """
        self.refresh()
        edition = self.edition
        museum, request = edition.museum, checked({"explain": True, **keys}, Request)
        if request.rank != "presentation":
            raise EnfiladeError("Only presentations can be scored.")
        visitors = museum.visitors if visitors is None else list(dict.fromkeys(visitors))
        for visitor in visitors:
            museum.find_visitor(visitor)
        choice = choose(museum, request, resolve(museum, request).mode)
        if cluster and request.engine == "gds":
            raise EnfiladeError("The engine gds runs inside Neo4j, so it cannot use a cluster.")
        size, edges = _batch_size(museum), 0
        batches = [visitors[start : start + size] for start in range(0, len(visitors), size)]
        writing: deque[Future[int]] = deque()
        with self._scorer(edition, choice, request.engine, 0) as scorer, ThreadPoolExecutor(2) as pool:
            job = _Scoring(museum, choice.method, scorer, request, len(visitors))
            scored = track(spread(_Scoring.answers, job, batches, cluster), "Scoring visitors", len(batches))
            for found, batch in zip(scored, batches, strict=True):
                writing.append(pool.submit(write_scores, self.database, choice.method, batch, found))
                if len(writing) > 2:
                    edges += writing.popleft().result()
            edges += sum(write.result() for write in writing)
        return {"visitors": len(visitors), "recommendations": edges, "method": choice.method}

    def _answer_all(self, edition: Edition, requests: list[Request], queries: list[Query]) -> list[Answer]:
        museum, alike = edition.museum, defaultdict(list)
        for number, request in enumerate(requests):
            alike[choose(museum, request, queries[number].mode), request.engine, request.rank].append(number)
        found: dict[int, Answer] = {}
        for (choice, engine, _), numbers in alike.items():
            with self._scorer(edition, choice, engine, len(numbers)) as scorer:
                for start in range(0, len(numbers), _batch_size(museum)):
                    batch = numbers[start : start + _batch_size(museum)]
                    asked = [requests[number] for number in batch], [queries[number] for number in batch]
                    found.update(zip(batch, answers(museum, choice.method, scorer, *asked), strict=True))
        return [found[number] for number in range(len(requests))]

    @contextmanager
    def _scorer(self, edition: Edition, choice: Choice, engine: str | None, queries: int) -> Iterator[Scorer]:
        scorer = edition.scorer(choice)
        if engine == "gds":
            from enfilade.methods.gds import inside_neo4j

            with inside_neo4j(self.database, self.home, cast(PageRank, scorer)) as projected:
                yield projected
        else:
            scorer.expect(queries)
            yield scorer


def choose(museum: Museum, request: Request, mode: Mode) -> Choice:
    """The method that a request asks for, outright or by giving `steps` or `engine`."""
    name = request.method
    if name is None:
        walks = request.steps is not None or request.engine is not None
        name = "unified-graph" if walks else museum.settings.get("default_method", DEFAULT)
    if name in GRAPHS:
        usual = museum.tuned.get((name, mode), {}).get("steps", 6)
        return Choice(name, mode, None if request.steps == usual else request.steps)
    method(name)
    if request.steps is not None or request.engine == "gds":
        raise EnfiladeError(f"`steps` and the engine gds are for {', '.join(GRAPHS)}, not for {name}.")
    return Choice(name, fitted_for(name, mode))


@dataclass(frozen=True)
class _Scoring:
    """One request, to be answered for many stored visitors, here or on a cluster."""

    museum: Museum
    method: str
    scorer: Scorer
    request: Request
    visitors: int  # in all batches

    def answers(self, visitors: Sequence[str]) -> list[Answer]:
        self.scorer.expect(self.visitors)
        requests = [replace(self.request, visitor=visitor) for visitor in visitors]
        queries = [resolve(self.museum, request) for request in requests]
        return answers(self.museum, self.method, self.scorer, requests, queries)


def _batch_size(museum: Museum) -> int:
    return max(1, min(1000, CELLS // max(len(museum.works), 1)))
