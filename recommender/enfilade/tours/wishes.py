"""What the people on a tour would like, as one preference for each work."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from enfilade.methods.scorer import Scorer
from enfilade.museum import UNRATED, Museum
from enfilade.query import Query, Request, resolve
from enfilade.ranking import barred
from enfilade.tours.shapes import TourRequest


@dataclass
class Wishes:
    scorer: Scorer
    people: list[Query]
    each: np.ndarray  # people by works, from -2 to 2

    @property
    def preference(self) -> np.ndarray:
        """The mean, so that a group's quality is the mean of its members' own."""
        return self.each.mean(axis=0)

    def barred(self, museum: Museum) -> np.ndarray:
        return np.concatenate([barred(museum, person) for person in self.people]).astype(int)

    def reasons(self, works: Sequence[int]) -> list[str]:
        """Each stop's reason is that of the person who should like it most."""
        keenest = self.each[:, works].argmax(axis=0)
        shares = [np.array(works, int)[keenest == number].tolist() for number in range(len(self.people))]
        texts = {
            work: causes[0].text if causes else Scorer.why
            for share, found in zip(shares, self.scorer.reasons(self.people, shares), strict=True)
            for work, causes in zip(share, found, strict=True)
        }
        return [texts[work] for work in works]


def people(museum: Museum, request: TourRequest) -> list[Query]:
    """Whoever asks is one of a group only if they say something of their own taste."""
    asking = resolve(museum, request)
    others = [
        resolve(
            museum,
            Request(
                views=one.views, themes=one.themes, at=request.at, mode=asking.mode, exhibit=request.exhibit
            ),
        )
        for one in request.group
    ]
    return [asking, *others] if asking.works or asking.themes or not others else others


def as_preferences(scores: np.ndarray, person: Query) -> np.ndarray:
    """A method's scores on the scale of taste: unseen works span 0 to 2, and a seen one has its rating less 3."""
    known = np.isfinite(scores)
    known[person.works] = False
    preference = np.zeros(len(scores))
    if known.any():
        values = scores[known].astype(float)
        preference[known] = 2 * (values - values.min()) / np.ptp(values) if np.ptp(values) else 1
    preference[person.works] = np.array(person.ratings) - UNRATED
    return preference
