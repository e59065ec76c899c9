"""Request rates by address. A whole school, or the museum's own wifi, may be behind one."""

import math
import time

from fastapi import HTTPException
from starlette.types import Scope

#: Addresses remembered at once.
ADDRESSES = 100_000


class Allowance:
    """A bucket for each address, which holds `burst` requests and refills at `rate` a second."""

    def __init__(self, rate: float, burst: float) -> None:
        self.rate, self.burst = rate, burst
        self._left: dict[str, tuple[float, float]] = {}

    def wait(self, address: str) -> int:
        """Take one request, or say how many seconds to wait for it."""
        now = time.monotonic()
        left, then = self._left.get(address, (self.burst, now))
        left = min(self.burst, left + (now - then) * self.rate)
        if left < 1:
            return math.ceil((1 - left) / self.rate)
        if len(self._left) >= ADDRESSES:
            self._left.clear()
        self._left[address] = left - 1, now
        return 0


def address(scope: Scope) -> str:
    return scope["client"][0] if scope.get("client") else ""


def is_local(scope: Scope) -> bool:
    """Whether the request comes from this machine itself, and not through a proxy on it."""
    return address(scope) in ("127.0.0.1", "::1")


def refuse_when_spent(allowance: Allowance, scope: Scope) -> None:
    if seconds := allowance.wait(address(scope)):
        raise HTTPException(429, "Too many requests from this address.", {"Retry-After": str(seconds)})
