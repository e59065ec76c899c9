"""Why a work suits a visitor's taste, in their words. Only plainly public properties are ever quoted."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from enfilade.methods.learned_walk.reasons import PUBLIC
from enfilade.methods.scorer import Scorer
from enfilade.query import Query, Reason
from enfilade.tours.blending import NEUTRAL, PRIOR
from enfilade.tours.taste import CHOSEN, Taste

#: Reasons given for a work at most, and the least contribution to its preference that is worth one.
MOST, LEAST = 3, 0.05
SENTENCES = {
    "text": "On a similar subject to {source}",
    "themes": "Shares the theme {value} with {source}",
    "exhibit": "More about the same exhibit as {source}",
    "ratings": "Enjoyed by visitors who liked {source}",
    "property": "Like {source}",
}


@dataclass
class Telling(Scorer):
    """A taste's scores, with their reasons."""

    taste: Taste

    def scores(self, queries: Sequence[Query]) -> np.ndarray:
        return self.taste.scores(queries)

    def reasons(self, queries: Sequence[Query], works: Sequence[Sequence[int]]) -> list[list[list[Reason]]]:
        return [reasons(self.taste, query, listed) for query, listed in zip(queries, works, strict=True)]


def reasons(taste: Taste, query: Query, works: Sequence[int]) -> list[list[Reason]]:
    """For each work, what speaks for it: the visitor's own words first, and then other visitors'."""
    museum, listed = taste.museum, np.array(works, int)
    given = dict(zip(query.works, query.given, strict=True))
    found: list[list[Reason]] = [[] for _ in works]
    for place, source, part, gain in _sources(taste, query, listed):
        found[place].append(_like(taste, works[place], source, given[source], part, gain))
    if query.themes:
        for causes, shares in zip(found, taste.on_theme[query.themes][:, listed].toarray().T, strict=True):
            if share := float(shares.max()):
                theme = query.themes[shares.argmax()]
                text = f"{'For' if share == 1 else 'Close to'} your interest in {museum.themes.names[theme]}"
                causes.append(
                    Reason("chosen-theme", text, round(CHOSEN * share, 4), museum.themes.ids[theme])
                )
    popular = max(PRIOR + LEAST, np.median(taste.mean)) if len(works) else 0
    for work, causes in zip(works, found, strict=True):
        causes.sort(key=lambda cause: -cause.contribution)
        if (rating := given.get(work)) and rating > NEUTRAL:
            text = f"You rated it {rating:g}"
            causes.insert(0, Reason("rated", text, rating - NEUTRAL, museum.works.ids[work]))
        if taste.mean[work] > popular:
            causes.append(
                Reason("popularity", "Popular with visitors", round(float(taste.mean[work]) - PRIOR, 4))
            )
        causes[:] = causes[:MOST] or [_for_coverage(taste, work)]
    return found


def _sources(taste: Taste, query: Query, works: np.ndarray) -> list[tuple[int, int, str, float]]:
    """The liked or viewed works that do most for each work: its place, the source, the part and the gain."""
    belief, general = taste.belief(query), taste.likeness.general
    disliked = [
        work for work, rating in zip(query.works, query.given, strict=True) if rating and rating <= NEUTRAL
    ]
    pulls = np.maximum(belief.pulls, 0) * ~np.isin(belief.works, disliked)
    alike = belief.rows[:, works].T - np.outer(general[works], general[belief.works])
    gains = alike * pulls * taste.spread[works, None] * (works[:, None] != belief.works)
    places, heard = np.nonzero((gains > LEAST) & ((-gains).argsort(axis=1).argsort(axis=1) < MOST))
    if not len(places):
        return []
    sources = belief.works[heard]
    parts = taste.likeness.closest_parts(works[places], sources)
    return list(zip(places.tolist(), sources.tolist(), parts, gains[places, heard].tolist(), strict=True))


def _like(taste: Taste, work: int, source: int, rating: float | None, part: str, gain: float) -> Reason:
    museum = taste.museum
    kind, _, column = part.partition(":")
    sentence, value, via = SENTENCES[kind], "", []
    if kind == "themes":
        theme = min(_themes(taste, work) & _themes(taste, source), key=lambda theme: _breadth(taste, theme))
        kind, value, via = "theme", museum.themes.names[theme], [museum.themes.ids[theme]]
    elif column.lower() in PUBLIC:
        kind, value = column.lower(), str(museum.works.rows[work][column])
        sentence, via = PUBLIC[kind], [value]
    named = f"“{museum.works.names[source]}”"
    if rating and sentence.endswith("{source}"):
        named += f", which you rated {rating:g}"
    text = sentence.format(source=named, value=value)
    return Reason(kind, text, round(gain, 4), museum.works.ids[source], via)


def _for_coverage(taste: Taste, work: int) -> Reason:
    if not (held := _themes(taste, work)):
        return Reason("coverage", "Adds variety to your tour")
    themes, theme = taste.museum.themes, max(held, key=lambda theme: _breadth(taste, theme))
    return Reason("coverage", f"An introduction to the theme {themes.names[theme]}", via=[themes.ids[theme]])


def _themes(taste: Taste, work: int) -> set[int]:
    edges = taste.museum.has_theme
    return set(edges.indices[edges.indptr[work] : edges.indptr[work + 1]].tolist())


def _breadth(taste: Taste, theme: int) -> int:
    return taste.on_theme.indptr[theme + 1] - taste.on_theme.indptr[theme]
