"""What is asked of a tour and what is answered. One shape serves Python, `--queries` and HTTP."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from enfilade.query import Reason, Request, View

MOST_STOPS, MOST_MINUTES, LARGEST_GROUP = 200, 720, 40
#: Metres a second.
PACE = 0.8
#: The length of a tour for which neither stops nor minutes are given.
DEFAULT_STOPS = 8
#: A `method` for tours alone: the way that past visitors took between the start and the end.
USUAL = "usual-route"

Ids = Annotated[list[str], Meta(max_length=10_000)]


class Member(Struct, forbid_unknown_fields=True, omit_defaults=True):
    """The taste of one more person on the tour."""

    views: Annotated[list[View | str], Meta(max_length=50)] = []
    themes: Annotated[list[str], Meta(max_length=1000)] = []


class TourRequest(Request, Struct, forbid_unknown_fields=True, omit_defaults=True, kw_only=True):
    """A question about a tour, in ids. Every key is optional."""

    stops: Annotated[int, Meta(ge=1, le=MOST_STOPS)] | None = None  # counting those `done`
    minutes: Annotated[float, Meta(gt=0, le=MOST_MINUTES)] | None = None  # counting those `spent`
    start: str | None = None
    end: str | None = None
    step_free: bool = False
    pace: Annotated[float, Meta(ge=0.1, le=10)] = PACE
    include: Annotated[list[str], Meta(max_length=MOST_STOPS)] = []
    exclude: Ids = []
    tickets: Annotated[list[str], Meta(max_length=100)] = []
    group: Annotated[list[Member], Meta(max_length=LARGEST_GROUP)] = []
    answers: Annotated[list[View], Meta(max_length=1000)] = []  # the interview's: rated, but not seen
    done: Annotated[list[str], Meta(max_length=1000)] = []
    spent: Annotated[float, Meta(ge=0, le=100_000)] = 0.0
    explore: bool = False
    fixed: str | None = None


class Line(Struct):
    """A stretch of the walk on one floor, in the plan's metres. Where a leg has several, it changes floor."""

    floor: str  # empty where the museum names none
    points: list[tuple[float, float]]


class Leg(Struct):
    """The walk to a stop, or from the last stop to the end."""

    path: list[str]  # the positions passed, both ends included
    metres: float
    minutes: float
    lines: list[Line]
    directions: str
    by: list[Literal["stairs", "lift", "unknown"]]  # for each change of floor


class Stop(Struct):
    id: str
    title: str
    position: str | None
    room: str | None
    floor: str | None
    point: tuple[float, float] | None  # where to mark it on the plan
    arrival: float  # minutes from setting off
    viewing: float  # minutes
    reason: str
    featured: bool
    cause: Reason  # the reason in parts, for a page that words it in another language


class Tour(Struct):
    """The stops still to make. `legs[n]` leads to `stops[n]`, and one more leads to the end, if there is one."""

    stops: list[Stop]
    path: list[str]
    minutes: float
    metres: float
    quality: float  # of these stops together with those done
    estimated: bool  # whether any distance is an estimate
    step_free: bool  # whether the museum has said so of the whole path
    legs: list[Leg]
    start: str | None
    end: str | None
    notes: list[str]  # what the visitor should know, in sentences
