"""The long commands, each in a process of its own, with the most memory that it held."""

from benchmarks.harness import SETTING_UP, Row, command, guide

COMPARED = ["--method", "learned-walk", "--method", "unified-graph"]
COMMANDS = {
    "`export`": ["export", "exported"],
    "`evaluate --task next`, learned-walk and unified-graph": ["evaluate", "--task", "next", *COMPARED],
    "`tune`, unified-graph in one mode": ["tune", "--method", "unified-graph", "--mode", "general"],
    "`score`": ["score"],
}


def measure(size: str) -> list[Row]:
    held = guide(size)
    rows = [found for (at, _), found in SETTING_UP.items() if at == size]
    return rows + [command(held, size, what, *words) for what, words in COMMANDS.items()]
