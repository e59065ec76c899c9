"""The catalogue and the floors, as anyone may read them. Ids travel in the query, as they can hold slashes."""

from typing import Annotated, Any
from urllib.parse import urlencode

from fastapi import APIRouter, HTTPException, Query, Request, Response

from enfilade.guide.public import Place, Welcome, Works
from enfilade.web.calls import described, guide, reply

#: Works in one answer.
PAGE = 100

Language = Annotated[str | None, Query(pattern="^[a-z]{2}$", description="Two letters, such as fr.")]
Text = Annotated[str | None, Query(max_length=200)]

router = APIRouter(prefix="/v1", tags=["catalogue"])


def _drawing(media_type: str) -> dict[str, Any]:
    route = described()
    route["responses"][200]["content"] = {media_type: {}}
    return route


@router.get("/museum", **described(gives=Welcome))
def museum(request: Request, language: Language = None) -> Response:
    """The museum's name, notice and languages, and what a visitor can choose from."""
    return reply(guide(request).welcome(language))


@router.get("/presentations", **described(gives=Works))
def presentations(
    request: Request,
    id: Annotated[list[str] | None, Query(max_length=PAGE)] = None,
    label: Text = None,
    position: str | None = None,
    exhibit: str | None = None,
    words: Text = None,
    language: Language = None,
    offset: Annotated[int, Query(ge=0, le=10**9)] = 0,
    limit: Annotated[int, Query(ge=0, le=PAGE)] = PAGE,
) -> Response:
    """The works on offer that meet every condition, in order of id. `words` are looked for in titles."""
    found = guide(request).presentations(
        id,
        label=label,
        position=position,
        exhibit=exhibit,
        words=words,
        language=language,
        offset=offset,
        limit=limit,
    )
    return reply(found)


@router.get("/position", **described(gives=Place))
def position(request: Request, id: str, language: Language = None) -> Response:
    """A place where visitors go, as a QR code names it."""
    if place := guide(request).place(id, language):
        return reply(place)
    raise HTTPException(404, "No such position is open to visitors.")


@router.get("/floors/map", **_drawing("image/svg+xml"))
def floor_map(request: Request, floor: str = "", language: Language = None) -> Response:
    """A floor's plan. Its coordinates are those of a tour's lines."""
    _require_public(request, floor)
    drawing = guide(request).public_map(floor, _picture_address, language)
    return Response(drawing, media_type="image/svg+xml", headers={"Cache-Control": "no-cache"})


@router.get("/floors/picture", **_drawing("image/*"))
def floor_picture(request: Request, floor: str = "") -> Response:
    """The picture under a floor's plan."""
    _require_public(request, floor)
    if (found := guide(request).floor_picture(floor)) is None:
        raise HTTPException(404, "This floor has no picture.")
    headers = {"Cache-Control": "max-age=300", "Content-Security-Policy": "sandbox; default-src 'none'"}
    return Response(found[0], media_type=found[1], headers=headers)


def _picture_address(floor: str) -> str:
    return f"/v1/floors/picture?{urlencode({'floor': floor})}"


def _require_public(request: Request, floor: str) -> None:
    if floor not in {known.id for known in guide(request).public_floors()}:
        raise HTTPException(404, "No such floor is open to visitors.")
