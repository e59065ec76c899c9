"""The curators' studio: its page, and its calls, which all need the staff token."""

from pathlib import Path

from fastapi import APIRouter, HTTPException, Request, Response
from fastapi.responses import FileResponse

from enfilade.web.calls import is_staff
from enfilade.web.studio import calls

FILES = {path.name: path for path in Path(__file__).with_name("static").iterdir()}
FRESH = {"Cache-Control": "no-cache"}

router = APIRouter()
router.include_router(calls.router)


@router.get("/studio", include_in_schema=False)
async def page(request: Request) -> Response:
    """A browser cannot send a token for a page, so the refusal is the page that asks for one. It holds no data."""
    if is_staff(request):
        return FileResponse(FILES["index.html"], headers=FRESH)
    return FileResponse(FILES["index.html"], 401, FRESH | {"WWW-Authenticate": "Bearer"})


@router.get("/studio/{name}", include_in_schema=False)
async def file(name: str) -> Response:
    if name not in FILES:
        raise HTTPException(404)
    return FileResponse(FILES[name], headers=FRESH)
