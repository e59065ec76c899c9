"""The application: its routes, how errors are answered, health and metrics."""

from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from prometheus_client import CONTENT_TYPE_LATEST
from starlette.requests import ClientDisconnect

from enfilade.guide import Guide
from enfilade.web import api, experiments, studio, visitor
from enfilade.web.calls import SCHEMAS, Problem, described, reply, require_staff
from enfilade.web.gathering import Gathering
from enfilade.web.limits import Allowance, is_local
from enfilade.web.observing import Observing, metrics
from enfilade_cypher.errors import EnfiladeError, NotAllowed, Unavailable
from enfilade_cypher.server import staff_token

#: Seconds of requests, and minutes of new visitors, that one address may use up at once.
BURST = 10


def create_app(guide: Guide, *, rate: float = 200, arrivals: float = 60, **options: Any) -> FastAPI:
    """`rate` is requests a second from one address, and `arrivals` new visitors a minute."""
    # The interactive pages of FastAPI load scripts from other hosts, so only the description is served.
    app = FastAPI(title="Enfilade", version="1", docs_url=None, redoc_url=None, **options)
    app.state.guide, app.state.staff_token = guide, staff_token(guide.home)
    app.state.arrivals = Allowance(arrivals / 60, arrivals * BURST)
    app.state.gathering = Gathering(guide)
    app.add_middleware(Observing, allowance=Allowance(rate, rate * BURST))
    for module in (api, experiments, studio, visitor):
        app.include_router(module.router)
    for error in (EnfiladeError, RequestValidationError, ClientDisconnect):
        app.add_exception_handler(error, _refusal)

    @app.get("/healthz", **described(gives=dict[str, str]))
    async def health() -> Response:
        """200 once the guide can answer, which it can from its last snapshot while the database is down."""
        return reply({"status": "ok", "database": "up" if guide.in_touch else "down"})

    @app.get("/metrics", include_in_schema=False)
    async def prometheus(request: Request) -> Response:
        if not is_local(request.scope):
            await require_staff(request)
        return Response(metrics(), media_type=CONTENT_TYPE_LATEST)

    describe = app.openapi

    def openapi() -> dict[str, Any]:
        components = (description := describe()).setdefault("components", {})
        components.setdefault("schemas", {}).update(SCHEMAS)
        components["securitySchemes"] = {"token": {"type": "http", "scheme": "bearer"}}
        return description

    app.openapi = openapi  # type: ignore[method-assign]
    return app


async def _refusal(_: Request, error: Exception) -> Response:
    if isinstance(error, Unavailable):
        return reply(Problem("The database is not answering. Try again shortly."), 503, {"Retry-After": "5"})
    if isinstance(error, NotAllowed):
        return reply(Problem(str(error)), 401, {"WWW-Authenticate": "Bearer"})
    if isinstance(error, RequestValidationError):
        return reply(
            Problem("; ".join(f"{fault['loc'][-1]}: {fault['msg']}" for fault in error.errors())), 422
        )
    # The first argument has no near matches, which could name things that are not on view.
    return reply(Problem(str(error.args[0]) if error.args else "The request was cut short."), 422)
