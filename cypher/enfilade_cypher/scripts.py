"""The `.cypher` files of this package, by name: `link/nearby` is `link/nearby.cypher`."""

from functools import cache
from pathlib import Path

FOLDER = Path(__file__).parent


@cache
def script(name: str) -> str:
    return (FOLDER / f"{name}.cypher").read_text(encoding="utf-8")


def statements(name: str) -> list[str]:
    """The statements of a script, which a semicolon at the end of a line separates."""
    return [part for part in script(name).split(";\n") if part.strip()]
