"""The visitor's side of an experiment: answers from their arm, and notes of what they did."""

import json
import time
from typing import Annotated, Any, get_args

from msgspec import Meta, Struct

from enfilade.experiments.design import IMPERSONAL, MOST_NOTED, Arm, Design, running
from enfilade.guide.answers import answers
from enfilade.guide.models import Choice, fitted_for
from enfilade.guide.serving import Serving
from enfilade.guide.visiting import UNKNOWN_TOKEN, LiveVisitor, Visiting
from enfilade.query import Answer, Mode, Request, checked, resolve
from enfilade.tours.shapes import Tour, TourRequest
from enfilade_cypher.errors import NotAllowed, UnknownId
from enfilade_cypher.values import hashed


class Opening(Struct, forbid_unknown_fields=True):
    presentation: str


class Closing(Struct, forbid_unknown_fields=True):
    answer: Annotated[int, Meta(ge=1, le=5)]


class Exposing(Visiting, Serving):
    """With no experiment running, it adds no round trip to an answer."""

    def recommend_to(self, visitor: LiveVisitor, request: Request) -> Answer:
        arm, design = self._arm_of(visitor)
        if arm is None:
            return super().recommend_to(visitor, request)
        edition, request, shown = self.edition, self.with_history(visitor, request), []
        try:
            query = resolve(edition.museum, request)
            scorer = edition.scorer(choice_of(arm, query.mode))
            (answer,) = answers(edition.museum, arm.method, scorer, [request], [query])
            shown = [item.id for item in answer.items] if request.rank == "presentation" else []
            return answer
        finally:
            self._expose(visitor, design, arm, shown)

    def tour_for(self, visitor: LiveVisitor, request: TourRequest) -> Tour:
        arm, design = self._arm_of(visitor)
        if arm is None:
            return super().tour_for(visitor, request)
        shown = []
        try:
            tour = self.plan_tour(arm.tour_request(self.with_history(visitor, request), self.fixed_tours()))
            shown = [stop.id for stop in tour.stops if stop.id not in request.include]
            return tour
        finally:
            self._expose(visitor, design, arm, shown)

    def record_opened(self, token: str, presentation: str) -> bool:
        """Note that a visitor opened a work's details, saying whether an experiment holds that."""
        found = self._note_outcome("opened", token, presentation=presentation, most=MOST_NOTED)
        if found["unknown"]:
            raise UnknownId("presentation", presentation, self.museum.works.ids)
        return found["stored"]

    def record_closing(self, token: str, answer: int) -> bool:
        """Keep a visitor's answer, from 1 to 5, to the closing question, saying whether an experiment holds it."""
        return self._note_outcome("closing", token, answer=checked({"answer": answer}, Closing).answer)[
            "stored"
        ]

    def warm(self) -> None:
        super().warm()
        if design := running(self.museum):
            for arm in design.arms:
                for mode in get_args(Mode):
                    self.edition.scorer(choice_of(arm, mode))

    def _arm_of(self, visitor: LiveVisitor) -> tuple[Arm | None, Design | None]:
        """The arm to answer by, and the experiment that counts it. Staff try an arm by giving its name as party."""
        design = running(self.museum)
        if design is None:
            return None, None
        if visitor.staff:
            return next((arm for arm in design.arms if arm.name == visitor.party), None), None
        if design.baseline and time.time() < design.begins:
            return IMPERSONAL, None
        return design.arms[design.assign(visitor.party or visitor.id)], design

    def _expose(self, visitor: LiveVisitor, design: Design | None, arm: Arm, works: list[str]) -> None:
        """Called after a refusal too, or an arm that refuses more often would lose its unluckiest visitors."""
        if design is not None:
            facts = {"visitor": visitor.id, "experiment": design.name, "arm": arm.name, "works": works}
            self.database.write("experiments/expose", most=MOST_NOTED, **facts)

    def _note_outcome(self, kind: str, token: str, **facts: Any) -> dict[str, Any]:
        design = running(self.museum)
        name = design.name if design else None
        found = self.database.write(f"experiments/{kind}", token=hashed(token), experiment=name, **facts)
        if not found:
            raise NotAllowed(UNKNOWN_TOKEN)
        return found[0]


def choice_of(arm: Arm, mode: Mode) -> Choice:
    return Choice(arm.method, fitted_for(arm.method, mode), None, json.dumps(arm.settings, sort_keys=True))
