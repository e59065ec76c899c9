"""Why a work suits a visitor's taste, in their words. Only plainly public properties are ever quoted."""

from collections.abc import Sequence

import numpy as np

from enfilade.methods.learned_walk.reasons import PUBLIC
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


def reasons(taste: Taste, query: Query, works: Sequence[int]) -> list[list[Reason]]:
    """For each work, what speaks for it: the visitor's own words first, and then other visitors'."""
    museum, belief = taste.museum, taste.belief(query)
    given = dict(zip(query.works, query.given, strict=True))
    liked = np.array([(given[work] or np.inf) > NEUTRAL for work in belief.works], bool)
    pulls = np.maximum(belief.pulls, 0) * liked
    themes = taste.on_theme[query.themes][:, list(works)].toarray().T
    found = []
    for work, on_theme in zip(works, themes, strict=True):
        gains = pulls * (belief.rows[:, work] - taste.likeness.general) * taste.spread[work]
        causes = [
            _like(taste, work, source, given[source], gain)
            for gain, source in sorted(zip(gains.tolist(), belief.works.tolist(), strict=True))[-MOST:]
            if gain > LEAST and source != work
        ]
        if on_theme.any():
            theme = query.themes[on_theme.argmax()]
            text = f"{'For' if on_theme.max() == 1 else 'Close to'} your interest in {museum.themes.names[theme]}"
            causes.append(
                Reason("chosen-theme", text, CHOSEN * on_theme.max().item(), museum.themes.ids[theme])
            )
        causes.sort(key=lambda cause: -cause.contribution)
        if (rating := given.get(work)) and rating > NEUTRAL:
            causes.insert(
                0, Reason("rated", f"You rated it {rating:g}", rating - NEUTRAL, museum.works.ids[work])
            )
        found.append(causes[:MOST] or [_for_anyone(taste, work)])
    return found


def _like(taste: Taste, work: int, source: int, rating: float | None, gain: float) -> Reason:
    """Name the part of the blend in which two works are most alike."""
    museum, likeness = taste.museum, taste.likeness
    shared = likeness.features[[work]] * likeness.features[[source]]
    parts = {"ratings": float(likeness.factors[work] @ likeness.factors[source])}
    for part, amount in zip(likeness.parts[shared.indices], shared.data.tolist(), strict=True):
        parts[part] = parts.get(part, 0) + amount
    kind, _, column = max(parts, key=parts.__getitem__).partition(":")
    sentence, value, via = SENTENCES[kind], "", []
    if kind == "themes":
        common = (museum.has_theme[[work]] * museum.has_theme[[source]]).indices
        theme = min(common, key=np.diff(taste.on_theme.indptr).__getitem__)
        kind, value, via = "theme", museum.themes.names[theme], [museum.themes.ids[theme]]
    elif column.lower() in PUBLIC:
        kind, value = column.lower(), str(museum.works.rows[work][column])
        sentence, via = PUBLIC[kind], [value]
    named = f"“{museum.works.names[source]}”"
    if rating and sentence.endswith("{source}"):
        named += f", which you rated {rating:g}"
    text = sentence.format(source=named, value=value)
    return Reason(kind, text, round(gain, 4), museum.works.ids[source], via)


def _for_anyone(taste: Taste, work: int) -> Reason:
    museum, above = taste.museum, float(taste.mean[work]) - PRIOR
    if above > LEAST and taste.mean[work] >= np.median(taste.mean):
        return Reason("popularity", "Popular with visitors", round(above, 4))
    themes = museum.has_theme[[work]].indices
    if len(themes):
        theme = max(themes, key=np.diff(taste.on_theme.indptr).__getitem__)
        text = f"An introduction to the theme {museum.themes.names[theme]}"
        return Reason("coverage", text, via=[museum.themes.ids[theme]])
    return Reason("coverage", "Adds variety to your tour")
