"""What every route shares: the guide, the caller's token, bodies in, answers out, and their OpenAPI description."""

import secrets
from typing import Any, TypeVar

import msgspec
from fastapi import HTTPException, Request, Response
from msgspec import Struct

from enfilade.guide import Guide
from enfilade_cypher.errors import NotAllowed

#: Bytes in a request's body, unless its route says otherwise.
BODY = 256 * 1024

Shape = TypeVar("Shape")

#: The schemas that `described` has referred to, for the OpenAPI description's components.
SCHEMAS: dict[str, Any] = {}


class Problem(Struct):
    """Why a request was refused."""

    detail: str


def guide(request: Request) -> Guide:
    return request.app.state.guide


def bearer(request: Request) -> str | None:
    header = request.headers.get("authorization")
    if header is None:
        return None
    scheme, _, token = header.partition(" ")
    if scheme.lower() != "bearer" or not token.strip():
        raise NotAllowed("Send the token as 'Authorization: Bearer TOKEN'.")
    return token.strip()


def is_staff(request: Request) -> bool:
    token = bearer(request)
    return token is not None and secrets.compare_digest(
        token.encode(), request.app.state.staff_token.encode()
    )


async def require_staff(request: Request) -> None:
    if not is_staff(request):
        raise HTTPException(403 if bearer(request) else 401, "This needs the staff token.")


def visitor_token(request: Request) -> str:
    if token := bearer(request):
        return token
    raise NotAllowed("This needs a visitor's token, from POST /v1/visitors.")


async def raw_body(request: Request, limit: int = BODY) -> bytes:
    too_long = HTTPException(413, f"A body can be {limit:,} bytes at the most.")
    if int(request.headers.get("content-length", 0)) > limit:
        raise too_long
    content = b""
    async for chunk in request.stream():
        content += chunk
        if len(content) > limit:
            raise too_long
    return content


async def body(request: Request, shape: type[Shape]) -> Shape:
    """The request's JSON, checked against a shape. An empty body is an empty object."""
    try:
        return msgspec.json.decode(await raw_body(request) or b"{}", type=shape)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise HTTPException(422, f"The body is not valid: {str(error)[:300]}") from None


def reply(value: Any, status: int = 200, headers: dict[str, str] | None = None) -> Response:
    return Response(msgspec.json.encode(value, enc_hook=str), status, headers, "application/json")


def described(
    takes: Any = None, gives: Any = None, *, status: int = 200, token: bool | None = None
) -> dict[str, Any]:
    """A route's keyword arguments. `token` is true where one is needed, and false where one is optional."""

    def content(shape: Any) -> dict[str, Any]:
        (schema,), components = msgspec.json.schema_components(
            [shape], ref_template="#/components/schemas/{name}"
        )
        SCHEMAS.update(components)
        return {"content": {"application/json": {"schema": schema}}}

    extra: dict[str, Any] = {} if takes is None else {"requestBody": content(takes)}
    if token is not None:
        extra["security"] = [{"token": []}, *([] if token else [{}])]
    responses = {
        status: {"description": "Done"} | ({} if gives is None else content(gives)),
        "4XX": {"description": "Refused"} | content(Problem),
        503: {"description": "The database is down. Try again after Retry-After seconds."} | content(Problem),
    }
    return {"status_code": status, "responses": responses, "openapi_extra": extra, "response_class": Response}
