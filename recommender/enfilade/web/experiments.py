"""What a phone reports for experiments, and what staff can read of them."""

from typing import Any, Literal

from fastapi import APIRouter, Depends, Request, Response
from fastapi.responses import HTMLResponse
from starlette.concurrency import run_in_threadpool

from enfilade.guide.exposing import Closing, Opening
from enfilade.web.calls import body, described, guide, reply, require_staff, visitor_token

router = APIRouter(prefix="/v1", tags=["experiments"])

STAFF = [Depends(require_staff)]


@router.post("/opened", **described(Opening, dict[str, bool], token=True))
async def opened(request: Request) -> Response:
    """The visitor opened a work's details, which is not a view. It is stored only in an experiment, and once."""
    token, opening = visitor_token(request), await body(request, Opening)
    return reply(
        {"stored": await run_in_threadpool(guide(request).record_opened, token, opening.presentation)}
    )


@router.post("/closing", **described(Closing, dict[str, bool], token=True))
async def closing(request: Request) -> Response:
    """The answer to the closing question. It is stored only in an experiment, and the latest counts."""
    token, closing = visitor_token(request), await body(request, Closing)
    return reply({"stored": await run_in_threadpool(guide(request).record_closing, token, closing.answer)})


@router.get("/studio/experiments", dependencies=STAFF, **described(gives=list[dict[str, Any]], token=True))
def experiments(request: Request) -> Response:
    """Every experiment, oldest first. For staff."""
    return reply(guide(request).experiments())


@router.get("/studio/experiments/report", dependencies=STAFF, **described(gives=dict[str, Any], token=True))
def report(request: Request, name: str, format: Literal["json", "html"] = "json") -> Response:
    """An experiment's figures and verdict. For staff."""
    from enfilade.experiments.display import page

    found = guide(request).experiment_report(name)
    return HTMLResponse(page(found)) if format == "html" else reply(found)
