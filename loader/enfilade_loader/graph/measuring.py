"""What the link scripts decide from: each work's and theme's most similar, and each position's nearest."""

from collections.abc import Iterator
from hashlib import sha256
from typing import Any

import msgspec
import numpy as np
from scipy import sparse

from enfilade_cypher.progress import track
from enfilade_loader.distances import walking_distances
from enfilade_loader.graph.catalogue import MUSEUM, Catalogue, Properties
from enfilade_loader.graph.schema import DEFAULTS, LEAST_COSINE, MOST_MEASURED
from enfilade_loader.text import greatest, most_similar, term_weights

HEAVIEST_TERMS = 30


def digest(value: Any) -> str:
    return sha256(msgspec.json.encode(value, enc_hook=str)).hexdigest()[:24]


def _measurement(kind: str, of: str, others: np.ndarray, values: np.ndarray, **more: Any) -> Properties:
    row = {"id": f"{kind}:{of}", "kind": kind, "of": of, "others": others.tolist(), "values": values.tolist()}
    return row | more | {"digest": digest([row, more])}


class Texts:
    """All that the similarities depend on."""

    def __init__(self, catalogue: Catalogue) -> None:
        works, themes = catalogue.works(), catalogue.ends("HAS_THEME")
        self.works = list(works)
        self.titles = [work.get("title") for work in works.values()]
        self.texts = [work.get("text") for work in works.values()]
        self.themes_of = [themes.get(id, []) for id in works]
        self.themes = sorted({theme for themes in self.themes_of for theme in themes}, key=str)
        self.language = catalogue.nodes[MUSEUM].get("language", DEFAULTS["language"])

    def digest(self) -> str:
        return digest([self.works, self.titles, self.texts, self.themes_of, self.language])

    def ids(self) -> set[str]:
        return {f"SIMILAR_TO:{id}" for id in self.works} | {f"SIMILAR_THEME:{id}" for id in self.themes}

    def measure(self) -> Iterator[Properties]:
        vectors, vocabulary = term_weights(self.titles, self.texts, self.language)
        works, words = np.array(self.works, object), np.array(vocabulary, object)
        similar = track(most_similar(vectors, MOST_MEASURED, LEAST_COSINE), "Comparing texts", len(works))
        for row, (others, cosines) in enumerate(similar):
            own = slice(vectors.indptr[row], vectors.indptr[row + 1])
            terms, weights = greatest(vectors.indices[own], vectors.data[own], HEAVIEST_TERMS)
            heaviest = {"terms": words[terms].tolist(), "weights": weights.tolist()}
            yield _measurement("SIMILAR_TO", works[row], works[others], cosines, **heaviest)
        themes = np.array(self.themes, object)
        for row, (others, cosines) in enumerate(
            most_similar(self._centroids(vectors), MOST_MEASURED, LEAST_COSINE)
        ):
            yield _measurement("SIMILAR_THEME", themes[row], themes[others], cosines)

    def _centroids(self, vectors: sparse.csr_array) -> sparse.csr_array:
        """Each theme's mean vector, scaled to length one."""
        number = {theme: row for row, theme in enumerate(self.themes)}
        members = [number[theme] for themes in self.themes_of for theme in themes]
        starts = np.cumsum([0, *map(len, self.themes_of)])
        shape = len(self.works), len(self.themes)
        sums = (
            sparse.csr_array((np.ones(len(members)), np.array(members, int), starts), shape).T.tocsr()
            @ vectors
        )
        lengths = np.sqrt(sums.multiply(sums).sum(axis=1))
        sums.data /= np.repeat(lengths, np.diff(sums.indptr))
        return sums


def measure_distances(catalogue: Catalogue) -> Iterator[Properties]:
    """Junctions carry the walk, and are neither measured nor anyone's nearest."""
    positions, places = catalogue.labelled("Position"), catalogue.ends("LOCATED_IN")
    occupied = {place for id in catalogue.works() for place in places.get(id, ())}
    stops = np.flatnonzero([id in occupied for id in positions])
    if not len(stops):
        return
    ids = np.array(list(positions), object)
    metres = walking_distances(list(positions.values()), list(catalogue.walkways().values()))
    for stop in stops:
        reachable = stops[np.isfinite(metres[stop, stops]) & (stops != stop)]
        nearest, closeness = greatest(reachable, -metres[stop, reachable], MOST_MEASURED)
        yield _measurement("NEARBY", ids[stop], ids[nearest], np.abs(closeness))
