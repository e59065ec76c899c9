"""Why a work scored as it did: what it would lose without each cause, and how to tell a visitor."""

import numpy as np

from enfilade.methods.learned_walk.batch import Batch
from enfilade.methods.learned_walk.blend import Blend
from enfilade.methods.learned_walk.catalogue import MAKERS
from enfilade.methods.learned_walk.signals import Signals
from enfilade.museum import Museum
from enfilade.query import Reason

#: Reasons given for a work at most, and the least contribution that is worth one.
MOST, LEAST = 3, 0.02
#: Kinds of path that a visitor would take for one cause.
CAUSES = {"regression": "co-visits", "beside": "order", "exit": "order", "after": "order", "before": "order"}
SENTENCES = {
    "text": "On a similar subject to {source}",
    "co-visits": "Visitors who chose {source} also chose this",
    "order": "A natural next stop after {source}",
    "position": "In the same spot as {source}",
    "room": "In the same room as {source}",
    "exhibit": "More about the same exhibit as {source}",
    "theme": "Shares the theme {value} with {source}",
    "property": "Has something in common with {source}",
    "distance": "Near {source}",
    "popularity": "Popular with visitors",
    "chosen-theme": "For your interest in {value}",
    "at": "Near where you are",
}
#: Properties that are plainly public. The name or value of any other is never given.
PUBLIC = {
    **dict.fromkeys(MAKERS, "Also by {value}"),
    **dict.fromkeys(("period", "century", "dynasty"), "From the same period as {source} ({value})"),
    "culture": "From the same culture as {source} ({value})",
    **dict.fromkeys(("material", "medium"), "In the same material as {source} ({value})"),
    **dict.fromkeys(("type", "classification"), "The same kind of work as {source} ({value})"),
}
START = "A good place to start"
NOTHING = "On view now"


class Reasons:
    def __init__(self, museum: Museum, signals: Signals, blend: Blend) -> None:
        self.museum, self.signals, self.blend = museum, signals, blend
        merged = CAUSES if signals.ordered else CAUSES | {"beside": "co-visits"}
        named = [merged.get(kind, kind) for kind, _ in signals.priors()]
        learned = [cause for cause in dict.fromkeys(named) if cause.partition(":")[0] in SENTENCES]
        self.causes = [*learned, "chosen-theme", "at"]
        self.others = np.array([[name != cause for name in named] for cause in learned], np.float32)
        kinds = [merged.get(kind, kind) for kind in signals.kinds]
        self.paths = np.array([[kind == cause for kind in kinds] for cause in self.causes], np.float32)

    def of(self, batch: Batch, works: np.ndarray, wishes: np.ndarray) -> list[list[list[Reason]]]:
        """`wishes` is queries by the two fixed causes by works."""
        measured, pairs = self.signals.measure(batch, works)
        whole = self.blend(measured)
        lost = np.stack([whole - self.blend.keeping(others)(measured) for others in self.others], axis=1)
        gains = np.concatenate([lost, wishes], axis=1)
        causes = np.argsort(-gains, axis=1, kind="stable")[:, :MOST]
        gains = np.take_along_axis(gains, causes, axis=1)
        # A reason's source is the stop that does most for its cause, or else the last.
        support = (self.paths @ pairs) * self.signals.lenses(batch).sum(axis=1)[..., None, None]
        ages = np.take_along_axis(support.argmax(axis=1), causes, axis=1)
        sources = batch.stops[batch.rows[:, None], ages]
        columns = [array.mT.tolist() for array in (causes, sources, gains.astype(float).round(4))]
        return [
            [
                [
                    self._reason(query.themes, query.at, work, *one)
                    for one in zip(*found, strict=False)
                    if one[2] > LEAST
                ]
                or [Reason("on-view", NOTHING)]
                for work, *found in zip(*lists, strict=True)
            ]
            for query, *lists in zip(batch.queries, works.tolist(), *columns, strict=True)
        ]

    def _reason(
        self, themes: list[int], at: int | None, work: int, cause: int, stop: int, gain: float
    ) -> Reason:
        museum, catalogue = self.museum, self.signals.catalogue
        kind, _, column = self.causes[cause].partition(":")
        sentence = SENTENCES[kind]
        if kind == "popularity":
            return Reason(kind, sentence, gain)
        if kind == "chosen-theme":
            theme = max(themes, key=lambda theme: catalogue.on_theme[theme, work])
            return Reason(
                kind, sentence.format(value=museum.themes.names[theme]), gain, museum.themes.ids[theme]
            )
        if at is not None and (kind == "at" or catalogue.works <= stop < catalogue.nowhere):
            return Reason("at", SENTENCES["at"], gain, museum.positions.ids[at])
        if stop == catalogue.nowhere:
            return Reason("start", START, gain)
        value, via = "", []
        if kind == "theme":
            theme = catalogue.theme_ids[(catalogue.themes[stop] * catalogue.themes[work]).argmax()]
            value, via = museum.themes.names[theme], [museum.themes.ids[theme]]
        elif column.lower() in PUBLIC:
            sentence, value = PUBLIC[column.lower()], str(museum.works.rows[work][column])
            kind, via = column.lower(), [value]
        text = sentence.format(source=f"“{museum.works.names[stop]}”", value=value)
        return Reason(kind, text, gain, museum.works.ids[stop], via)
