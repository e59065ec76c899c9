"""The long commands, each in a process of its own, with the most memory that it held."""

from benchmarks.harness import SETTING_UP, Row, command, guide

COMMANDS = (
    "link",
    "query rooms",
    "qr codes.html --address https://example.org",
    "erase --older-than 9000 --yes",
    "evaluate --task next --sample 500 --method learned-walk --method unified-graph",
    "tune --method unified-graph --mode general",
    "score",
    "export exported",
)


def measure(size: str) -> list[Row]:
    held = guide(size)
    rows = [found for (at, _), found in SETTING_UP.items() if at == size]
    return rows + [command(held, size, f"`{words}`", *words.split()) for words in COMMANDS]
