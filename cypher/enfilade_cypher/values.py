"""Property values between the driver's types, Python's own, and JSON that keeps each value's type."""

import math
from base64 import b64decode, b64encode
from collections.abc import Callable
from datetime import UTC, datetime
from hashlib import sha256
from typing import Any
from zoneinfo import ZoneInfo

from neo4j import spatial, time


def _moment(text: str, zone: str | None = None) -> time.DateTime:
    moment = time.DateTime.from_iso_format(text)
    if zone is None:
        return moment
    return moment.replace(tzinfo=moment.to_native().astimezone(ZoneInfo(zone)).tzinfo)


_READERS: dict[str, Callable[..., Any]] = {
    "DateTime": _moment,
    "Date": time.Date.from_iso_format,
    "Time": time.Time.from_iso_format,
    "Duration": lambda months, days, seconds, nanoseconds: time.Duration(
        months=months, days=days, seconds=seconds, nanoseconds=nanoseconds
    ),
    "CartesianPoint": lambda *place: spatial.CartesianPoint(place),
    "WGS84Point": lambda *place: spatial.WGS84Point(place),
    "bytes": b64decode,
    "float": float,
}


def native(value: Any) -> Any:
    """A date or time as Python's own type, in UTC where it has a zone. Anything else is as it was."""
    if isinstance(value, time.DateTime | time.Date | time.Time):
        value = value.to_native()
    return value.astimezone(UTC) if isinstance(value, datetime) and value.tzinfo else value


def hashed(secret: str) -> str:
    """What is stored in place of a visitor's token, or of an erased visitor's id."""
    return sha256(secret.encode()).hexdigest()


def to_json(value: Any) -> Any:
    """A value that JSON has no type for becomes {"$type": its type, "parts": [...]}."""
    parts: list[Any]
    if isinstance(value, dict):
        return {name: to_json(part) for name, part in value.items()}
    if isinstance(value, list):
        return [to_json(part) for part in value]
    if isinstance(value, datetime):
        value = time.DateTime.from_native(value)
    if isinstance(value, time.DateTime):
        zone = getattr(value.tzinfo, "zone", "UTC")
        parts = [value.iso_format(), *([] if zone in (None, "UTC") else [zone])]
    elif isinstance(value, time.Date | time.Time):
        parts = [value.iso_format()]
    elif isinstance(value, time.Duration | spatial.Point):
        parts = list(value)
    elif isinstance(value, bytes | bytearray):
        return {"$type": "bytes", "parts": [b64encode(value).decode()]}
    elif isinstance(value, float) and not math.isfinite(value):
        parts = [str(value)]
    else:
        return value
    return {"$type": type(value).__name__, "parts": parts}


def from_json(value: Any) -> Any:
    if isinstance(value, list):
        return [from_json(part) for part in value]
    if not isinstance(value, dict):
        return value
    if "$type" in value:
        return _READERS[value["$type"]](*value["parts"])
    return {name: from_json(part) for name, part in value.items()}
