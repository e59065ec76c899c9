"""The fitted method: shortlist, weigh, and add what the visitor asked for outright."""

from collections.abc import Sequence

import numpy as np

from enfilade.methods.learned_walk.batch import Batch, alike_in_length
from enfilade.methods.learned_walk.blend import Blend, softmax
from enfilade.methods.learned_walk.catalogue import families
from enfilade.methods.learned_walk.reasons import Reasons
from enfilade.methods.learned_walk.signals import SPATIAL, Signals
from enfilade.methods.scorer import Scorer
from enfilade.museum import Museum
from enfilade.query import Query, Reason

#: No visit shows what these should weigh, so they are fixed: a chosen theme, nearness, and likeness to a dislike.
THEME, NEARNESS, DISLIKE = 3.5, 1.5, 0.4
#: What is left of a work's score for each near-copy above it in a list, and works in reserve for that.
ECHO, SPARE = 0.4, 20


class LearnedWalk(Scorer):
    def __init__(self, museum: Museum, signals: Signals, blend: Blend) -> None:
        self.museum, self.signals, self.blend = museum, signals, blend
        # Where visits say nothing yet of a work's place, the catalogue's signals speak at their prior weights.
        unlearned = (*signals.catalogue.groups, "theme", "text", "distance")
        self.plain = np.array([weight * (kind in unlearned) for kind, weight in signals.priors()], np.float32)
        self.explainer, self.family = Reasons(museum, signals, blend, self.plain), families(museum)
        self.spare = SPARE if len(set(self.family)) < len(self.family) else 0
        alike = [kind not in (*SPATIAL, "exit", "regression") for kind in signals.kinds]
        self.aversion = DISLIKE * np.array(alike, np.float32)

    def scores(self, queries: Sequence[Query]) -> np.ndarray:
        catalogue = self.signals.catalogue
        if len(queries) == 1 and catalogue.works:
            return self._scores(Batch(catalogue, queries, self.signals.ordered))
        scores = np.empty((len(queries), catalogue.works), np.float32)
        for numbers in alike_in_length(queries, catalogue.stops) if catalogue.works else ():
            scores[numbers] = self._scores(
                Batch(catalogue, [queries[n] for n in numbers], self.signals.ordered)
            )
        return scores

    def _scores(self, batch: Batch) -> np.ndarray:
        rough = self.signals.rough(batch)
        # What cannot be in the answer must not crowd the shortlist.
        if len(withheld := self.museum.availability().withheld):
            rough[:, withheld] *= 1e-6
        wishes = {}
        for number, query in enumerate(batch.queries):
            if query.mode == "exhibit":
                rough[number, self.museum.exhibit_of == query.exhibit] *= 1e6
            if query.themes or query.at is not None:
                wishes[number] = np.add(*self.wishes(query))
                rough[number] *= np.exp(wishes[number])
        works = self.signals.shortlist(rough)
        measured, pairs = self.signals.measure(batch, works)
        listed = rough[batch.rows, works]
        fixed = (listed == 0) * np.float32(-1e4)
        for number, wish in wishes.items():
            fixed[number] += wish[works[number]]
        if np.count_nonzero(batch.dislike):
            likeness = (batch.dislike[:, None] @ pairs.reshape(*pairs.shape[:2], -1)).reshape(
                pairs[:, 0].shape
            )
            fixed -= self.aversion @ np.log1p(abs(likeness) * self.signals.rarity.take(works, axis=0).mT)
        chances = np.maximum(softmax(self.blend(measured) + fixed), 1e-20)
        if self.signals.ordered:
            novelty = self.signals.habits.novelty[works]
            if novelty.any():
                chances = np.maximum(chances, novelty * softmax(self.plain @ measured + fixed))
                chances /= chances.sum(axis=1, keepdims=True)
        # The other works follow the shortlist, in their rough order.
        rough *= chances.min(axis=1, keepdims=True) / (listed.min(axis=1, keepdims=True) + 1e-20)
        rough[batch.rows, works] = chances
        return rough

    def wishes(self, query: Query) -> tuple[np.ndarray, np.ndarray]:
        """What every work gains from the themes that the visitor chose, and from where they stand."""
        catalogue = self.signals.catalogue
        themed, near = np.zeros((2, catalogue.works), np.float32)
        for theme in query.themes:
            part = slice(*catalogue.on_theme.indptr[theme : theme + 2])
            np.maximum.at(themed, catalogue.on_theme.indices[part], THEME * catalogue.on_theme.data[part])
        if query.at is not None and not self.signals.ordered:
            near = NEARNESS * np.log1p(10 / (1 + catalogue.paces[query.at]))[self.museum.position_of]
        return themed, near

    def reasons(self, queries: Sequence[Query], works: Sequence[Sequence[int]]) -> list[list[list[Reason]]]:
        catalogue = self.signals.catalogue
        found: list[list[list[Reason]]] = [[] for _ in queries]
        for numbers in alike_in_length(queries, catalogue.stops):
            for count in {len(works[number]) for number in numbers} - {0}:
                chosen = [number for number in numbers if len(works[number]) == count]
                batch = Batch(catalogue, [queries[number] for number in chosen], self.signals.ordered)
                listed = np.array([works[number] for number in chosen])
                wishes = np.zeros((len(chosen), 2, count), np.float32)
                for row, query in enumerate(batch.queries):
                    if query.themes or query.at is not None:
                        wishes[row] = np.array(self.wishes(query))[:, listed[row]]
                for number, reasons in zip(chosen, self.explainer.of(batch, listed, wishes), strict=True):
                    found[number] = reasons
        return found

    def varied(self, works: list[int], scores: list[float], top: int) -> tuple[list[int], list[float]]:
        """Each near-copy higher up the list takes a share of a work's score."""
        copies: dict[int, int] = {}
        kept = []
        for work, score, family in zip(works, scores, self.family.take(works).tolist(), strict=True):
            if len(copies) == top:
                break
            earlier = copies[family] = copies.get(family, -1) + 1
            kept.append((-score * ECHO**earlier, work))
        kept = sorted(kept)[:top]
        return [work for _, work in kept], [-score for score, _ in kept]
