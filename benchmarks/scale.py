"""The long commands, each in a process of its own, with the most memory that it held."""

from collections.abc import Iterator

from benchmarks.harness import SETTING_UP, Row, command, guide

COMMANDS = (
    "link",
    "query rooms",
    "qr codes.html --address https://example.org",
    "erase --older-than 9000 --yes",
    "evaluate --task next --sample 500 --method learned-walk --method unified-graph",
    "score",
    "export exported",
    "tune --method unified-graph --mode general",
)


def measure(size: str) -> Iterator[Row]:
    held = guide(size)
    yield from (found for (at, _), found in SETTING_UP.items() if at == size)
    for words in COMMANDS:
        yield command(held, size, f"`{words}`", *words.split())
