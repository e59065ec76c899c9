"""Curators' reads and edits."""

from typing import Annotated, Any, Literal, cast

from fastapi import APIRouter, Depends, HTTPException, Query, Request, Response
from msgspec import Meta, Struct
from starlette.concurrency import run_in_threadpool

from enfilade.curation.corrections import Correction
from enfilade.curation.drawing import LARGEST_PICTURE, Stroke
from enfilade.methods import DEFAULT, METHODS
from enfilade.tours.shapes import TourRequest
from enfilade.web.calls import body, described, guide, raw_body, reply, require_staff

router = APIRouter(prefix="/v1/studio", tags=["studio"], dependencies=[Depends(require_staff)])

Text = Annotated[str, Query(max_length=200)]
READ = described(gives=Any, token=True)


class Threshold(Struct, forbid_unknown_fields=True):
    setting: Literal["similar_to", "similar_theme", "nearby"]
    value: int | float


class Undo(Struct, forbid_unknown_fields=True):
    number: Annotated[int, Meta(ge=0, le=2**53)]


@router.get("/museum", **READ)
def museum(request: Request) -> Response:
    """The settings, and the names that the studio's forms offer."""
    held = guide(request)
    settings = held.settings()
    positions = dict(zip(held.museum.positions.ids, held.museum.positions.names, strict=True))
    methods = sorted(METHODS, key=lambda name: name != (settings["default_method"] or DEFAULT))
    return reply({"settings": settings, "methods": methods, "positions": positions})


@router.get("/search", **READ)
def search(request: Request, text: Text = "") -> Response:
    """Works with these words in any property."""
    return reply(guide(request).search(text))


@router.get("/work", **READ)
def work(request: Request, id: str) -> Response:
    """A work, and the graph around it."""
    return reply(guide(request).surroundings(id))


@router.post("/tour", **described(TourRequest, Any, token=True))
async def tour(request: Request) -> Response:
    """A tour with its map."""
    held, asked = guide(request), await body(request, TourRequest)
    planned = await run_in_threadpool(held.plan_tour, asked)
    return reply({"tour": planned, "map": await run_in_threadpool(held.tour_map, planned)})


@router.get("/corrections", **READ)
def corrections(request: Request) -> Response:
    """Every correction, newest first."""
    return reply(guide(request).corrections())


@router.post("/corrections", **described(Correction, Any, token=True))
async def correct(request: Request) -> Response:
    """Make a correction."""
    return reply(await run_in_threadpool(guide(request).add_correction, await body(request, Correction)))


@router.post("/undo", **described(Undo, Any, token=True))
async def undo(request: Request) -> Response:
    """Undo a correction."""
    return reply(await run_in_threadpool(guide(request).undo, (await body(request, Undo)).number))


@router.post("/preview", **described(Threshold, Any, token=True))
async def preview(request: Request) -> Response:
    """What another threshold would change."""
    asked = await body(request, Threshold)
    return reply(await run_in_threadpool(guide(request).preview_link, asked.setting, asked.value))


@router.post("/link", **described(list[Threshold], Any, token=True))
async def link(request: Request) -> Response:
    """Store any thresholds given, and bring the links up to date."""
    settings = {asked.setting: asked.value for asked in await body(request, list[Threshold])}
    return reply(await run_in_threadpool(guide(request).link, **settings))


@router.get("/layout", **READ)
def layout(request: Request) -> Response:
    """The building as it is drawn, with what is not yet placed or cannot be reached."""
    return reply(guide(request).layout())


@router.post("/layout", **described(Stroke, Any, token=True))
async def draw(request: Request) -> Response:
    """Set a scale, place a room, join two, or rub one of those out. Gives the new layout."""
    await run_in_threadpool(guide(request).draw, await body(request, cast("type[Stroke]", Stroke)))
    return await run_in_threadpool(layout, request)


@router.put("/picture", **READ)
async def upload(request: Request, floor: Text = "") -> Response:
    """The body is a floor's picture: PNG, JPEG or WebP. Gives the new layout."""
    await run_in_threadpool(guide(request).set_floor_picture, floor, await raw_body(request, LARGEST_PICTURE))
    return await run_in_threadpool(layout, request)


@router.get("/picture", **described(token=True))
def picture(request: Request, floor: Text = "") -> Response:
    """A floor's picture, whether or not the floor is open to visitors."""
    if (found := guide(request).floor_picture(floor)) is None:
        raise HTTPException(404, "This floor has no picture.")
    return Response(found[0], media_type=found[1])


@router.get("/traffic", **described(token=True))
def traffic(request: Request, floor: Text = "") -> Response:
    """A floor as SVG, with its traffic and flows."""
    return Response(guide(request).traffic_map(floor), media_type="image/svg+xml")
