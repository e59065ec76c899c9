"""The page's files. They share one version, so a phone never runs a mixture of two releases."""

import json
from functools import cache
from hashlib import sha256
from pathlib import Path

from fastapi import APIRouter, HTTPException, Request, Response

TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}

router = APIRouter(include_in_schema=False)


@cache
def _shipped() -> tuple[dict[str, bytes], str]:
    paths = sorted(Path(__file__).with_name("static").iterdir())
    files = {path.name: path.read_bytes() for path in paths if path.suffix in TYPES}
    version = sha256(b"".join(files.values())).hexdigest()[:16]
    kept = ["/", *(f"/visitor/{name}" for name in files if name not in ("index.html", "offline.js"))]
    files["offline.js"] = (
        f"const VERSION = '{version}', FILES = {json.dumps(kept)};\n".encode() + files["offline.js"]
    )
    return files, f'"{version}"'


@router.get("/")
async def page(request: Request) -> Response:
    return await file(request, "index.html")


@router.get("/visitor/{name}")
async def file(request: Request, name: str) -> Response:
    files, version = _shipped()
    if name not in files:
        raise HTTPException(404)
    headers = {"ETag": version, "Cache-Control": "no-cache", "Service-Worker-Allowed": "/"}
    if version in request.headers.get("if-none-match", ""):
        return Response(status_code=304, headers=headers)
    return Response(files[name], media_type=TYPES[Path(name).suffix], headers=headers)
