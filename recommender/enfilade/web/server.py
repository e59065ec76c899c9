"""Runs the application under uvicorn, with a guide of its own in each worker."""

import json
import logging
import os
import socket
import sys
import tempfile
import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any

import uvicorn

from enfilade.guide import Guide
from enfilade_cypher.errors import EnfiladeError

#: How the parent tells its workers what it was asked for.
OPTIONS = "_ENFILADE_SERVE"
#: Seconds between two rounds of enforcing the retention period and dropping unused models.
UPKEEP = 3600
#: Seconds that a request waits for the interpreter each time that a background thread has it. Python's own is 0.005.
SWITCH = 0.0005

log = logging.getLogger("enfilade")


def run(home: Path, host: str, port: int, workers: int, proxy: str, rate: float, arrivals: float) -> None:
    try:
        socket.create_server((host, port), family=socket.getaddrinfo(host, port)[0][0]).close()
    except OSError as error:
        raise EnfiladeError(
            f"Cannot listen on {host}, port {port}: {error.strerror}. Try another --port."
        ) from None
    _fill_cache(home)
    with tempfile.TemporaryDirectory() as counters:
        os.environ[OPTIONS] = json.dumps(
            {"home": str(home), "rate": rate / workers, "arrivals": arrivals / workers}
        )
        if workers > 1:
            os.environ["PROMETHEUS_MULTIPROC_DIR"] = counters
        uvicorn.run(
            f"{__name__}:worker",
            factory=True,
            host=host,
            port=port,
            workers=workers,
            forwarded_allow_ips=proxy,
            access_log=False,
            server_header=False,
            timeout_graceful_shutdown=20,
            timeout_worker_healthcheck=120,
            log_config={
                "version": 1,
                "disable_existing_loggers": False,
                "handlers": {"json": {"class": "enfilade.web.observing.JsonLines"}},
                "loggers": {
                    name: {"handlers": ["json"], "level": "INFO"} for name in ("enfilade", "uvicorn")
                },
            },
        )


def _fill_cache(home: Path) -> None:
    """Fit once, so that a mistake is one message, and the workers map one copy of each model between them."""
    with Guide.open(home, follow=False) as guide:
        guide.erase_again()
        guide.warm()


def worker() -> Any:
    from enfilade.web.app import create_app

    options = json.loads(os.environ[OPTIONS])
    guide = Guide.open(options.pop("home"))
    guide.waits_for_fits = False
    guide.warm()
    sys.setswitchinterval(SWITCH)

    @asynccontextmanager
    async def lifespan(_: Any) -> AsyncIterator[None]:
        stopping = threading.Event()
        threading.Thread(target=_keep_up, args=(guide, stopping), daemon=True).start()
        with guide:
            yield
            stopping.set()

    return create_app(guide, lifespan=lifespan, **options)


def _keep_up(guide: Guide, stopping: threading.Event) -> None:
    """Enforce the retention period, and bring back a local database that was killed."""
    due = 0
    while not stopping.wait(1):
        try:
            if not guide.in_touch:
                guide.revive()
            elif (due := due - 1) < 0:
                if erased := guide.erase_again() + guide.enforce_retention():
                    log.info(
                        "Erased %d visitors who were past the retention period or erased before.", erased
                    )
                due = UPKEEP
                guide.shed()
        except EnfiladeError:
            pass  # the database is away, which the guide has already logged
        except Exception:
            log.exception("The upkeep failed, and will be tried again.")
