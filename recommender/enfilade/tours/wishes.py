"""What the people on a tour would like, as one preference for each work."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from msgspec.structs import replace
from scipy.sparse import csr_array, eye_array

from enfilade.methods.scorer import Scorer
from enfilade.museum import UNRATED, Museum
from enfilade.query import Reason, Request, resolve
from enfilade.ranking import barred
from enfilade.tours.shapes import DEFAULT_STOPS, USUAL, TourRequest
from enfilade.tours.taste import Taste
from enfilade.tours.telling import Telling
from enfilade_cypher.errors import EnfiladeError

if TYPE_CHECKING:
    from enfilade.tours.usual import Usual


class Party:
    """The people on a tour. Whoever asks is one of a group only if they say something of their own taste."""

    def __init__(self, museum: Museum, request: TourRequest) -> None:
        self.museum, asking = museum, resolve(museum, request)
        shared = Request(at=request.at, mode=asking.mode, exhibit=request.exhibit)
        others = [
            resolve(museum, replace(shared, views=one.views, themes=one.themes)) for one in request.group
        ]
        self.barred = np.concatenate([barred(museum, person) for person in (asking, *others)]).astype(int)
        # An interview's answers speak for taste, but their works have not been seen and may still be stops.
        if answers := [answer for answer in request.answers if answer.rating]:
            asking = resolve(museum, replace(request, views=[*answers, *request.views]))
        self.people = [asking, *others] if asking.works or asking.themes or not others else others


@dataclass
class Wishes:
    party: Party
    scorer: Scorer  # gives the reasons
    similarity: csr_array
    each: np.ndarray  # people by works, from -2 to 2
    hopes: np.ndarray | None = None  # what to plan by, where that is not what is expected

    @property
    def preference(self) -> np.ndarray:
        return _shared(self.each)

    def reasons(self, works: Sequence[int]) -> list[Reason]:
        """Each stop's reason is that of the person who should like it most."""
        keenest = self.each[:, works].argmax(axis=0)
        speaking = np.unique(keenest).tolist()
        shares = [np.array(works)[keenest == number].tolist() for number in speaking]
        people = [self.party.people[number] for number in speaking]
        found = self.scorer.told(self.party.museum, people, shares) if works else []
        strongest = {
            work: causes[0] if causes else Reason("method", Scorer.why)
            for share, of_share in zip(shares, found, strict=True)
            for work, causes in zip(share, of_share, strict=True)
        }
        return [strongest[work] for work in works]


def _shared(each: np.ndarray) -> np.ndarray:
    """The keenest liking less the strongest dislike. In a mean, each member's own interests would fade away."""
    return (each.max(axis=0, initial=0) + each.min(axis=0, initial=0)).astype(float)


def by_taste(party: Party, taste: Taste, *, explore: bool = False) -> Wishes:
    hopes = _shared(np.array([taste.optimistic(person) for person in party.people])) if explore else None
    return Wishes(party, Telling(taste), taste.similarity, taste.scores(party.people), hopes)


def by_method(party: Party, scorer: Scorer, similarity: csr_array) -> Wishes:
    """A method's scores on the scale of taste: unseen works span 0 to 2, and a seen one has its rating less 3."""
    scores = scorer.scores(party.people).astype(float)
    each = np.zeros(scores.shape)
    for preference, row, person in zip(each, scores, party.people, strict=True):
        known = np.isfinite(row)
        known[person.works] = False
        if known.any():
            spread = np.ptp(row[known])
            preference[known] = 2 * (row[known] - row[known].min()) / spread if spread else 1
        preference[person.works] = np.array(person.ratings) - UNRATED
    return Wishes(party, scorer, similarity, each)


def by_custom(party: Party, usual: Usual, request: TourRequest) -> Wishes:
    """Prizes that add up to the number of positions that the tour should share with a usual visit."""
    start, end = request.start or request.at, request.end
    if start is None or end is None:
        raise EnfiladeError(
            f"The method {USUAL} finds the way between two positions. Give a start and an end."
        )
    find = usual.museum.positions.find
    prizes = usual.prizes(usual.chances(find(start), find(end), request.stops or DEFAULT_STOPS))
    return Wishes(party, usual, eye_array(len(prizes), format="csr"), prizes[None])
