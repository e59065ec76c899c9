"""The HTTP API under load on loopback, beside a FastAPI handler that does nothing."""

import asyncio
import json
import socket
import subprocess
import sys
import threading
import time
import urllib.request
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import cycle

import numpy as np
from fastapi import FastAPI, Response

from benchmarks.harness import Memory, Row, environment, guide, median_seconds, queries, row
from enfilade.guide.visiting import Event
from enfilade_cypher.server import staff_token

CONNECTIONS = 8
#: Calls that are timed one at a time.
READS = (
    "museum",
    "presentations?words=coin",
    "floors/map?floor={floor}",
    "studio/search?text=coin",
    "studio/work?id={work}",
    "studio/layout",
    "studio/traffic?floor={floor}",
)

empty = FastAPI()


@empty.get("/healthz")
@empty.post("/v1/recommendations")
async def nothing() -> Response:
    return Response(b"{}", media_type="application/json")


@contextmanager
def server(variables: dict[str, str], *command: str) -> Iterator[tuple[int, Memory]]:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = listener.getsockname()[1]
    words = [sys.executable, "-m", *command, "--port", str(port)]
    with subprocess.Popen(words, env=variables, stderr=subprocess.DEVNULL) as process:
        memory = Memory(process)
        try:
            while process.poll() is None:
                with suppress(OSError), urllib.request.urlopen(f"http://127.0.0.1:{port}/healthz"):
                    break
                time.sleep(0.2)
            yield port, memory
        finally:
            process.terminate()


def load(port: int, path: str, bodies: list[dict], tokens: list[str], duration: float) -> tuple[float, float]:
    """Seconds per request at full load, and the 99th percentile of the time that one takes."""
    signed = cycle([f"Authorization: Bearer {token}\r\n" for token in tokens] or [""])
    requests = cycle(
        f"POST {path} HTTP/1.1\r\nHost: guide\r\n{next(signed)}Content-Length: {len(body)}\r\n\r\n{body}".encode()
        for body in map(json.dumps, bodies)
    )
    waits, started = [], time.perf_counter()

    async def phone() -> None:
        reader, writer = await asyncio.open_connection("127.0.0.1", port)
        while (sent := time.perf_counter()) < started + duration:
            writer.write(next(requests))
            head = await reader.readuntil(b"\r\n\r\n")
            body = await reader.readexactly(int(head.partition(b"content-length: ")[2].split()[0]))
            if not head.startswith(b"HTTP/1.1 2"):
                raise AssertionError(body)
            waits.append(time.perf_counter() - sent)
        writer.close()

    async def phones() -> None:
        await asyncio.gather(*(phone() for _ in range(CONNECTIONS)))

    asyncio.run(phones())
    return (time.perf_counter() - started) / len(waits), float(np.percentile(waits, 99))


def measure(size: str) -> list[Row]:
    held = guide(size)
    museum, asked, at_m = held.museum, queries(held.museum, 1000), size == "M"
    tokens, works = [held.new_visitor().token for _ in range(50)], museum.works.ids
    with server(environment(held), "uvicorn", f"{__name__}:empty", "--no-access-log") as (port, _):
        floor = load(port, "/v1/recommendations", asked, [], 5)[0]
    starting = time.perf_counter()
    with server(environment(held), "enfilade", "serve") as (port, memory):
        rows = [row("`serve`, until it answers", size, time.perf_counter() - starting, None, None)]
        load(port, "/v1/recommendations", asked, [], 2)
        each, calm = load(port, "/v1/recommendations", asked, [], 10)
        note = f"{1 / each:,.0f} a second"
        rows.append(
            row("HTTP recommendation", size, each, "an empty handler", floor, 0.4 if at_m else None, note)
        )

        floor_id = held.public_floors()[0].id
        for path in READS:
            address = f"http://127.0.0.1:{port}/v1/{path.format(work=works[0], floor=floor_id)}"
            asking = urllib.request.Request(
                address, headers={"Authorization": f"Bearer {staff_token(held.home)}"}
            )
            each = median_seconds(lambda one: urllib.request.urlopen(one).read(), [asking] * 5)
            rows.append(row(f"HTTP `GET /v1/{path.partition('?')[0]}`", size, each, None, None))

        # A view every half second keeps the server following and refitting all the time.
        done = threading.Event()

        def visit() -> None:
            while not done.wait(0.5):
                held.record(tokens[0], Event(str(time.time()), works[0]))

        threading.Thread(target=visit).start()
        try:
            busy = load(port, "/v1/recommendations", asked, [], 25)[1]
        finally:
            done.set()
        rows.append(
            row(
                "HTTP recommendation, p99 while refitting",
                size,
                busy,
                "p99 at rest",
                calm,
                0.5 if at_m else None,
            )
        )

        views = [{"id": str(number), "presentation": works[number % len(works)]} for number in range(50_000)]
        answers = [{"answers": keys["views"][:3]} for keys in asked]
        for what, path, bodies, signed in (
            ("HTTP tour of 60 minutes", "/v1/tours", [keys | {"minutes": 60} for keys in asked], []),
            ("HTTP interview step", "/v1/interview", answers, []),
            ("HTTP view, committed", "/v1/views", views, tokens),
            ("HTTP recommendation with a token", "/v1/recommendations", [{}], tokens[1:]),
        ):
            each = load(port, path, bodies, signed, 4)[0]
            rows.append(row(what, size, each, None, None, note=f"{1 / each:,.0f} a second"))
        rows[0]["note"] = f"{memory}, through all these calls"
    return rows
