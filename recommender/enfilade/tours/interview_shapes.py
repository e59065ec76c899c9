"""One step of the interview, as it is asked and answered. One shape serves Python and HTTP."""

from typing import Annotated

from msgspec import Meta, Struct

from enfilade.query import View
from enfilade.tours.shapes import DEFAULT_STOPS, MOST_STOPS, Ids, Member

#: An interview ends after this many questions, whatever they cost.
MOST_QUESTIONS = 100

Cost = Annotated[float, Meta(ge=0, le=1e9)]


class InterviewRequest(Member, Struct, forbid_unknown_fields=True, omit_defaults=True, kw_only=True):
    """All that has been said so far, in ids. Every key is optional."""

    views: Annotated[list[View | str], Meta(max_length=10_000)] = []
    answers: Annotated[list[View], Meta(max_length=1000)] = []  # unlike `views`, these can still be stops
    skipped: Ids = []
    visitor: str | None = None
    stops: Annotated[int, Meta(ge=1, le=MOST_STOPS)] = DEFAULT_STOPS  # of the tour to come
    cost: Cost | None = None  # of the first question, in the units of a tour's quality
    rise: Cost | None = None  # what each question costs more than the one before


class Question(Struct):
    id: str
    title: str


class Step(Struct):
    """The next question, or the end."""

    done: bool
    question: Question | None
    gain: float  # the quality that the best question is expected to add
    cost: float  # of asking it
    asked: int  # questions so far, skipped ones included
    quality: float  # expected of the tour, were it planned now
    benefit: float  # that quality, less the cost of the questions so far
