"""Who came in a period, and what they saw. The counts here are exact; the report decides which may be shown."""

import time
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from enfilade.curation.floors import Rooms, rooms
from enfilade.curation.traffic import FEWEST, in_person, people_in, views_between
from enfilade.museum import Museum, Views

#: A rating from here up is a like.
LIKE = 4


@dataclass(frozen=True)
class Attendance:
    museum: Museum
    start: float
    end: float

    @cached_property
    def recorded(self) -> Views:
        return views_between(self.museum, self.start, self.end)

    @cached_property
    def views(self) -> Views:
        return in_person(self.recorded)

    @cached_property
    def visitors(self) -> np.ndarray:
        return np.flatnonzero(np.bincount(self.views.visitor))

    @property
    def measured(self) -> bool:
        return len(self.visitors) >= FEWEST

    @cached_property
    def seen(self) -> np.ndarray:
        """Visitors to each work."""
        return self._per_work(self.views)

    @cached_property
    def liked(self) -> np.ndarray:
        return self._per_work(self.recorded[self.recorded.rating >= LIKE])

    @cached_property
    def known(self) -> np.ndarray:
        """Visitors who saw or rated each work."""
        return self.seen if self.views is self.recorded else self._per_work(self.recorded)

    @cached_property
    def rooms(self) -> Rooms:
        return rooms(self.museum, self.views)

    @cached_property
    def room_of(self) -> np.ndarray:
        """Each work's room, -1 where it has none."""
        return np.append(self.rooms.of, -1)[self.museum.position_of]

    @cached_property
    def on_view(self) -> np.ndarray:
        """Per work: whether it was on offer as the period ended."""
        return self.museum.availability(min(self.end - 1, time.time())).offered

    @cached_property
    def watched(self) -> np.ndarray:
        """Per work: whether its room (or the unplaced works) had enough visitors for silence to mean something."""
        unplaced = len(np.unique(self.views.visitor[self.room_of[self.views.work] < 0]))
        return (np.append(self.rooms.traffic.visitors, unplaced)[self.room_of] >= FEWEST) | (
            self.seen >= FEWEST
        )

    @cached_property
    def findings(self) -> dict[str, np.ndarray]:
        """The works on view, in four groups."""
        watched = self.on_view & self.watched
        return {
            "Seen by five or more": watched & (self.seen >= FEWEST),
            "Seen by fewer than five": watched & (self.seen > 0) & (self.seen < FEWEST),
            "Not seen": watched & (self.seen == 0),
            "Not measured": self.on_view & ~self.watched,
        }

    @cached_property
    def gems(self) -> np.ndarray:
        """Works that five or more liked, more often than is usual, with no more visitors than the middle such work."""
        judged = self.on_view & (self.liked >= FEWEST)
        if not judged.any():
            return np.zeros(0, int)
        usual = self.liked.sum() / self.known.sum()
        # As if five more visitors had liked it as often as usual, so that a lucky few do not lead.
        share = (self.liked + FEWEST * usual) / (self.known + FEWEST)
        found = np.flatnonzero(judged & (share > usual) & (self.seen <= np.median(self.seen[judged])))
        return found[np.argsort(-share[found], kind="stable")]

    def _per_work(self, views: Views) -> np.ndarray:
        return people_in(views.work, views.visitor, len(self.museum.works))
