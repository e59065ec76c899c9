"""What an experiment is: its arms, and which of them a party meets."""

import hashlib
import json
from functools import lru_cache
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from enfilade.museum import Museum
from enfilade.tours.shapes import TourRequest

#: What can decide a test, and its name in a sentence. More is better for each.
OUTCOMES = {
    "works": "works viewed",
    "rating": "mean rating",
    "followed": "share of suggestions followed",
    "minutes": "minutes spent",
    "closing": "closing answer",
}
#: The works that are noted as shown to one visitor in one experiment, and likewise as opened.
MOST_NOTED = 1000
DAY = 86_400


class Arm(Struct, omit_defaults=True):
    name: str
    method: str  # makes the lists
    settings: dict[str, Any] = {}
    fixed: str | None = None  # a curators' tour, given in place of a planned one
    personal: bool = True  # whether tours are planned for the visitor's own taste
    levels: dict[str, str] = {}  # of each factor, in a multivariable test

    @property
    def lists(self) -> str:
        """The method and its settings, as they are typed."""
        settings = ",".join(f"{name}={json.dumps(value)}" for name, value in self.settings.items())
        return f"{self.method}:{settings}" if settings else self.method

    @property
    def tours(self) -> str:
        if self.fixed is not None:
            return f"fixed: {self.fixed}"
        return "personal" if self.personal else "the same for everyone"

    @property
    def adoption(self) -> str:
        """What adopting this arm does, and what it does not."""
        note = f"Recommendations now come from {self.lists}."
        if self.fixed is not None:
            return (
                f"{note} A fixed tour cannot be the default: tours are planned for each visitor again, "
                f"and “{self.fixed}” is given to those who ask for it by name."
            )
        if not self.personal:
            return f"{note} Tours have no such setting, and are planned for each visitor's taste again."
        return note

    def tour_request(self, request: TourRequest, published: dict[str, list[str]]) -> TourRequest:
        """What this arm makes of a request. A fixed tour that has been withdrawn gives way to a planned one."""
        fixed = self.fixed if self.fixed in published else request.fixed
        request = replace(request, method=None, steps=None, engine=None, fixed=fixed)
        if self.personal:
            return request
        views = [] if fixed else [*request.views, *(view for one in request.group for view in one.views)]
        seen = {view if isinstance(view, str) else view.presentation for view in views}
        exclude = [*request.exclude, *seen.difference(request.include)]
        return replace(
            request, views=[], visitor=None, themes=[], answers=[], group=[], explore=False, exclude=exclude
        )


IMPERSONAL = Arm("none", "popularity", personal=False)


class Design(Struct):
    """Fixed when the experiment is created. The first arm is the control."""

    name: str
    arms: list[Arm]
    primary: str
    planned: int  # parties in all, for which the intervals are made narrowest
    salt: str
    begins: float  # when the arms begin, in seconds since 1970
    baseline: float = 0.0  # the days before that, in which nobody gets personalisation

    def assign(self, party: str) -> int:
        digest = hashlib.sha256(f"{self.salt}:{party}".encode()).digest()
        return int.from_bytes(digest) % len(self.arms)


@lru_cache(8)
def stored(text: str) -> Design:
    return msgspec.json.decode(text, type=Design)


def running(museum: Museum) -> Design | None:
    text = museum.settings.get("_experiment")
    return stored(text) if text else None
