"""Why a work scored as it did: what it would lose without each cause, and how to tell a visitor."""

from itertools import pairwise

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
#: Wordings kept for the next time they are needed.
REMEMBERED = 200_000

Wording = tuple[str, str, str | None, list[str]]  # a reason's kind, text, source and via


class Reasons:
    def __init__(self, museum: Museum, signals: Signals, blend: Blend, plain: np.ndarray) -> None:
        self.museum, self.signals, self.blend = museum, signals, blend
        merged = CAUSES if signals.ordered else CAUSES | {"beside": "co-visits"}
        named = [merged.get(kind, kind) for kind, _ in signals.priors()]
        learned = [cause for cause in dict.fromkeys(named) if cause]
        self.causes = [*learned, "chosen-theme", "at"]
        owned = np.array([[name == cause for name in named] for cause in learned], np.float32)
        self.blinded, self.plain = [blend.keeping(1 - mask) for mask in owned], owned * plain
        kinds = [merged.get(kind, kind) for kind in signals.kinds]
        self.paths = np.array([[kind == cause for kind in kinds] for cause in self.causes], np.float32)
        self.sourced = self.paths.any(axis=1, keepdims=True)
        self.needs_path = self.sourced & (np.array(self.causes) != "order")[:, None]
        self.wordings: dict[int, Wording] = {}

    def of(self, batch: Batch, works: np.ndarray, wishes: np.ndarray) -> list[list[list[Reason]]]:
        """`wishes` is queries by the two fixed causes by works."""
        catalogue = self.signals.catalogue
        gains, sources = self._gains(batch, works, wishes)
        causes = np.argsort(-gains, axis=2, kind="stable")[..., :MOST]
        gains, sources = (np.take_along_axis(array, causes, axis=2) for array in (gains, sources))
        told = gains > LEAST
        rows, columns, _ = told.nonzero()
        causes, sources, targets = causes[told], sources[told], works[rows, columns]
        themes = np.zeros(len(causes), int)
        if len(shared := np.flatnonzero(causes == self.causes.index("theme"))):
            common = catalogue.themes[sources[shared]] * catalogue.themes[targets[shared]]
            themes[shared] = catalogue.theme_ids[common.argmax(axis=1)]
        for number in np.flatnonzero(causes == self.causes.index("chosen-theme")):
            chosen = batch.queries[rows[number]].themes
            themes[number] = max(chosen, key=lambda theme: catalogue.on_theme[theme, targets[number]])
        here = catalogue.group[batch.stops[rows, 0], 1] == catalogue.group[targets, 1]
        keys = np.ravel_multi_index((causes, sources, themes, here & self.signals.ordered), self._shape)
        known = self.wordings
        if len(known) > REMEMBERED:
            known = self.wordings = {}
        keys = keys.tolist()
        known.update({key: self._word(key) for key in keys if key not in known})
        reasons = [
            Reason(kind, text, gain, source, via[:])
            for (kind, text, source, via), gain in zip(
                map(known.__getitem__, keys), gains[told].tolist(), strict=True
            )
        ]
        ends = pairwise([0, *np.cumsum(told.sum(axis=2)).tolist()])
        lists = [reasons[start:end] or [Reason("on-view", NOTHING)] for start, end in ends]
        return [lists[start : start + works.shape[1]] for start in range(0, works.size, works.shape[1])]

    def _gains(self, batch: Batch, works: np.ndarray, wishes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Queries by works by causes: what each cause adds, and the stop that does most for it."""
        signals, nowhere = self.signals, self.signals.catalogue.nowhere
        measured, pairs = signals.measure(batch, works)
        lost = self.blend(measured)[:, None] - np.stack([blind(measured) for blind in self.blinded], axis=1)
        if signals.ordered:
            lost = np.where(signals.habits.novelty[works][:, None] > 0.5, self.plain @ measured, lost)
        gains = np.concatenate([lost, wishes], axis=1)
        support = (self.paths @ pairs) * signals.lenses(batch).sum(axis=1)[..., None, None]
        # The blend can reward the lack of a path, which is no reason to claim one.
        gains[self.needs_path & (support.max(axis=1) <= 0)] = 0
        sources = batch.stops[batch.rows[:, None], support.argmax(axis=1)]
        sources[:, -1] = [
            [nowhere if q.at is None else signals.catalogue.works + q.at] for q in batch.queries
        ]
        # All that starts from where the visitor stands is one reason.
        standing = (sources >= signals.catalogue.works) & (sources < nowhere)
        standing &= self.sourced | np.isin(self.causes, ("distance", "at"))[:, None]
        together = (gains * standing).sum(axis=1)
        gains[standing] = 0
        gains[:, -1] = together
        return gains.mT.astype(float).round(4), sources.mT

    @property
    def _shape(self) -> tuple[int, int, int, int]:
        """A wording's key: its cause, its source, its theme, and whether the work is in the visitor's room."""
        return len(self.causes), self.signals.catalogue.stops, len(self.museum.themes) + 1, 2

    def _word(self, key: int) -> Wording:
        museum, works = self.museum, len(self.museum.works)
        cause, stop, theme, here = map(int, np.unravel_index(key, self._shape))
        kind, _, column = self.causes[cause].partition(":")
        sentence, value, via = SENTENCES[kind], "", []
        if kind in ("theme", "chosen-theme"):
            value, via = museum.themes.names[theme], [museum.themes.ids[theme]]
        if kind == "chosen-theme":
            return kind, sentence.format(value=value), via[0], []
        if kind == "popularity":
            return kind, sentence, None, []
        if kind == "at":
            return kind, sentence, museum.positions.ids[stop - works], []
        if stop >= works:
            return "start", START, None, []
        if column.lower() in PUBLIC:
            kind, value = column.lower(), str(museum.works.rows[stop][column])
            sentence, via = PUBLIC[kind], [value]
        if here and kind not in ("position", "room", "distance"):
            sentence += ", in this room"
        text = sentence.format(source=f"“{museum.works.names[stop]}”", value=value)
        return kind, text, museum.works.ids[stop], via
