"""Visitors of the live guide: pseudonyms, their views, and answers from their own history."""

import secrets
from datetime import UTC, datetime
from typing import Annotated, Any, TypeVar

import msgspec
from msgspec import Meta, Struct

from enfilade.guide.touring import Touring
from enfilade.query import Answer, Request, View
from enfilade.tours.shapes import Tour, TourRequest
from enfilade_cypher.database import NO_MUSEUM
from enfilade_cypher.errors import EnfiladeError, NotAllowed, UnknownId
from enfilade_cypher.values import hashed, native

MOST_VIEWS = 5000
#: Letters and digits that are not mistaken for one another when a code is read out.
ALPHABET = "23456789ABCDEFGHJKMNPQRSTVWXYZ"
UNKNOWN_TOKEN = "This token belongs to no visitor. It may have been erased."

Text = Annotated[str, Meta(min_length=1, max_length=200)]
Asked = TypeVar("Asked", bound=Request)


class Arrival(Struct, forbid_unknown_fields=True):
    party: Text | None = None  # a code that companions share


class Ticket(Struct):
    visitor: str  # the code that staff can look up
    token: str  # shown once: only its hash is stored


class Event(Struct, forbid_unknown_fields=True):
    """A view, as a phone reports it."""

    id: Text | int  # chosen by the phone, so that sending it again is harmless
    presentation: str
    rating: Annotated[float, Meta(ge=1, le=5)] | None = None
    time: Annotated[datetime, Meta(tz=True)] | None = None  # for a view that waited in a queue
    seconds: Annotated[float, Meta(ge=0, le=86_400)] | None = None


class LiveVisitor(Struct):
    id: str
    party: str | None
    staff: bool
    views: list[View]


class Visiting(Touring):
    def new_visitor(self, party: str | None = None, *, staff: bool = False) -> Ticket:
        """Make a random pseudonym. Nothing is learned from a `staff` trial, and no experiment counts it."""
        code = "-".join("".join(secrets.choice(ALPHABET) for _ in range(4)) for _ in range(3))
        token = secrets.token_urlsafe(32)
        facts = {"id": code, "token": hashed(token), "party": party, "staff": staff or None}
        if not self.database.write("visitors/create", **facts):
            raise EnfiladeError(NO_MUSEUM)
        return Ticket(code, token)

    def visitor(self, token: str) -> LiveVisitor:
        """A token's visitor, straight from the graph, so that any worker knows their latest view."""
        found = self.database.read("visitors/by_token", token=hashed(token))
        if not found:
            raise NotAllowed(UNKNOWN_TOKEN)
        return msgspec.convert(found[0], LiveVisitor)

    def record(self, token: str, event: Event) -> bool:
        """Return once the view is committed, saying whether it was new."""
        rating = int(event.rating) if event.rating and event.rating % 1 == 0 else event.rating
        found = self.database.write(
            "visitors/add_view",
            token=hashed(token),
            event=str(event.id),
            presentation=event.presentation,
            rating=rating,
            time=event.time and datetime.fromtimestamp(min(max(event.time.timestamp(), 0), 2**35), UTC),
            seconds=event.seconds,
            most=MOST_VIEWS,
        )
        if not found:
            raise NotAllowed(UNKNOWN_TOKEN)
        if found[0]["repeated"]:
            return False
        if not found[0]["known"]:
            raise UnknownId("presentation", event.presentation, self.museum.works.ids)
        if found[0]["full"]:
            raise EnfiladeError(f"A visitor can have {MOST_VIEWS:,} views at the most.")
        return True

    def recommend_to(self, visitor: LiveVisitor, request: Request) -> Answer:
        return self.answer(self.with_history(visitor, request))

    def tour_for(self, visitor: LiveVisitor, request: TourRequest) -> Tour:
        return self.plan_tour(self.with_history(visitor, request))

    def with_history(self, visitor: LiveVisitor, request: Asked) -> Asked:
        """The request, after the visitor's stored views. A work too new for the snapshot is passed over."""
        known = self.museum.works.index
        stored = [view for view in visitor.views if view.presentation in known]
        return msgspec.structs.replace(request, views=[*stored, *request.views])

    def held_on(self, visitor: str) -> dict[str, Any]:
        """Everything stored about a visitor: `views` as they were posted, and each other kind of relationship."""
        found = self.database.read("visitors/held", id=visitor)
        if not found:
            raise UnknownId("visitor", visitor, self.museum.visitors[:10_000])
        hidden = ("id", "_token", "_revision")
        held: dict[str, Any] = {"visitor": visitor} | {
            name.lstrip("_"): native(value)
            for name, value in found[0]["properties"].items()
            if name not in hidden
        }
        held["views"] = []
        for edge in found[0]["edges"]:
            facts = {name: native(value) for name, value in edge["properties"].items() if name != "order"}
            if edge["type"] == "VIEWED":
                event = {"id": facts.pop("event")} if "event" in facts else {}
                held["views"].append(event | {"presentation": edge["other"]} | facts)
            else:
                held.setdefault(edge["type"].lower(), []).append({"id": edge["other"]} | facts)
        return held
