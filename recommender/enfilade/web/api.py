"""The calls that a visitor's phone makes."""

from collections.abc import Callable
from typing import Any

from fastapi import APIRouter, HTTPException, Request, Response
from starlette.concurrency import run_in_threadpool

from enfilade import query
from enfilade.guide.visiting import Arrival, Event, LiveVisitor, Ticket
from enfilade.tours.interview_shapes import InterviewRequest, Step
from enfilade.tours.shapes import Tour, TourRequest
from enfilade.web.calls import bearer, body, described, guide, is_staff, reply, require_staff, visitor_token
from enfilade.web.limits import refuse_when_spent

#: The longest list that is given to anyone but staff.
LONGEST = 1000

router = APIRouter(prefix="/v1", tags=["guide"])


@router.post("/recommendations", **described(query.Request, query.Answer, token=False))
async def recommend(request: Request) -> Response:
    """What to see. With a visitor's token, their stored views come before those in the body."""
    asked, held = await _question(request, query.Request), guide(request)
    if bearer(request) is None and held.is_quick(asked):
        return reply(await request.app.state.gathering.answer(asked))
    return await _answered(request, asked, held.answer, held.recommend_to)


@router.post("/tours", **described(TourRequest, Tour, token=False))
async def tour(request: Request) -> Response:
    """Which works to see, in which order, and the way between them."""
    held = guide(request)
    return await _answered(request, await _question(request, TourRequest), held.plan_tour, held.tour_for)


@router.post("/interview", **described(InterviewRequest, Step, token=False))
async def interview(request: Request) -> Response:
    """The next question worth asking, given the answers so far. Nothing is stored."""
    held = guide(request)

    def for_visitor(visitor: LiveVisitor, asked: Any) -> Step:
        return held.next_question(held.with_history(visitor, asked))

    return await _answered(
        request, await _question(request, InterviewRequest), held.next_question, for_visitor
    )


@router.post("/visitors", **described(Arrival, Ticket, status=201, token=False))
async def arrive(request: Request) -> Response:
    """Make a pseudonym. With the staff token it is a trial, which nothing learns from."""
    arrival = await body(request, Arrival)
    refuse_when_spent(request.app.state.arrivals, request.scope)
    return reply(
        await run_in_threadpool(guide(request).new_visitor, arrival.party, staff=is_staff(request)), 201
    )


@router.post("/views", **described(Event, dict[str, bool], token=True))
async def view(request: Request) -> Response:
    """Record a view. The answer comes once it is committed; the same id again counts once."""
    token, event = visitor_token(request), await body(request, Event)
    return reply({"new": await run_in_threadpool(guide(request).record, token, event)})


@router.get("/visitor", **described(gives=dict[str, Any], token=True))
def held_on_me(request: Request) -> Response:
    """All that is held on this visitor."""
    held = guide(request)
    return reply(held.held_on(held.visitor(visitor_token(request)).id))


@router.delete("/visitor", **described(status=204, token=True))
def erase_me(request: Request) -> Response:
    """Erase this visitor for good."""
    held = guide(request)
    held.erase([held.visitor(visitor_token(request)).id], wait=False)
    return Response(status_code=204)


async def _question(request: Request, shape: type[Any]) -> Any:
    """The body, once the caller is known to be allowed what it asks."""
    asked = await body(request, shape)
    costly = isinstance(asked, query.Request) and (
        asked.engine == "gds" or asked.steps not in (None, 6, "converged")
    )
    if asked.visitor is not None or costly:
        await require_staff(request)
    if not isinstance(asked, query.Request) or is_staff(request):
        return asked
    guide(request).require_public_places(asked)
    if asked.top > LONGEST:
        asked.top = min(asked.top, len(guide(request).museum.works))
        if asked.top > LONGEST:
            raise HTTPException(422, f"`top` can be {LONGEST:,} at the most.")
    return asked


async def _answered(
    request: Request, asked: Any, anyone: Callable[[Any], Any], visitor: Callable[[LiveVisitor, Any], Any]
) -> Response:
    token = None if is_staff(request) else bearer(request)

    def answer() -> Any:
        return anyone(asked) if token is None else visitor(guide(request).visitor(token), asked)

    return reply(await run_in_threadpool(answer))
