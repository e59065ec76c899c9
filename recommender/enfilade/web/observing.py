"""Around every request: its rate limit, security headers, metrics and log line."""

import logging
import os
import sys
import time
from functools import cache
from typing import Any

import msgspec
from fastapi import HTTPException
from prometheus_client import REGISTRY, CollectorRegistry, Histogram, generate_latest, multiprocess
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from enfilade.web.calls import Problem, reply
from enfilade.web.limits import Allowance, is_local, refuse_when_spent

# Pictures and sound come from wherever the museum's catalogue says. Everything else is our own.
POLICY = (
    b"default-src 'self'; img-src * data: blob:; media-src *; style-src 'self' 'unsafe-inline'; "
    b"object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
)
HEADERS = [(b"x-content-type-options", b"nosniff")]
PAGE_HEADERS = [*HEADERS, (b"content-security-policy", POLICY), (b"referrer-policy", b"no-referrer")]
CALL_HEADERS = [*HEADERS, (b"cache-control", b"no-store")]

SECONDS = Histogram(
    "enfilade_request_seconds",
    "Time to answer a request.",
    ["route", "status"],
    buckets=(0.001, 0.005, 0.02, 0.1, 0.5, 2, 10),
)


class Observing:
    def __init__(self, app: ASGIApp, allowance: Allowance) -> None:
        self.app, self.allowance = app, allowance

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self.app(scope, receive, send)
            return
        started, status = time.perf_counter(), 500

        async def sending(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status, given = message["status"], dict(message["headers"])
                added = CALL_HEADERS if given.get(b"content-type") == b"application/json" else PAGE_HEADERS
                message["headers"] = [*message["headers"], *(pair for pair in added if pair[0] not in given)]
            await send(message)

        try:
            if not is_local(scope):
                refuse_when_spent(self.allowance, scope)
            await self.app(scope, receive, sending)
        except HTTPException as error:
            await reply(Problem(error.detail), error.status_code, dict(error.headers or {}))(
                scope, receive, sending
            )
        finally:
            # The route's pattern, never its address, query or headers: those can name a visitor.
            seconds = time.perf_counter() - started
            route = (
                f"{scope['method']} {scope['route'].path}" if "route" in scope and status != 405 else "other"
            )
            _timer(route, status).observe(seconds)
            _log({"level": "info", "route": route, "status": status, "ms": round(seconds * 1000, 2)})


class JsonLines(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        _log({"level": record.levelname.lower(), "message": self.format(record)})


def metrics() -> bytes:
    """Those of all workers, in Prometheus's text format."""
    if "PROMETHEUS_MULTIPROC_DIR" not in os.environ:
        return generate_latest(REGISTRY)
    registry = CollectorRegistry()
    multiprocess.MultiProcessCollector(registry)
    return generate_latest(registry)


@cache
def _timer(route: str, status: int) -> Histogram:
    return SECONDS.labels(route, status)


def _log(facts: dict[str, Any]) -> None:
    sys.stderr.write(f"{msgspec.json.encode({'time': round(time.time(), 3)} | facts).decode()}\n")
