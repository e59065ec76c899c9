"""Whole commands, from the start of the process to its end."""

import subprocess
import sys

from benchmarks.harness import Row, environment, guide, median_seconds, row, seconds


def measure(size: str) -> list[Row]:
    held = guide(size)
    works, visitor = held.museum.works.ids, held.museum.visitors[0]
    views = [word for work in works[:40:8] for word in ("--view", work)]

    def run(*words: str) -> None:
        subprocess.run(
            [sys.executable, *words], env=environment(held), cwd=held.home, check=True, capture_output=True
        )

    def beside(what: str, words: list[str], imports: str, slower: float) -> Row:
        run("-m", "enfilade", *words)
        pairs = [
            (seconds(lambda: run("-m", "enfilade", *words)), seconds(lambda: run("-c", imports)))
            for _ in range(9)
        ]
        ours, theirs = (sorted(times)[4] for times in zip(*pairs, strict=True))
        return row(what, size, ours, f"`{imports}`", theirs, None if size == "L" else 1 / slower)

    rows = [beside("`enfilade --help`", ["--help"], "import click", 3)] if size == "S" else []
    for option in ([], ["--method", "unified-graph"]):
        what = f"Warm `{' '.join(['recommend', *option])}`"
        rows.append(beside(what, ["recommend", *views, *option], "import neo4j, scipy.sparse", 1.5))
    for what, words in {
        "recommend --explain": views,
        "tour --minutes 60": views,
        "visitor": [visitor],
        "curate list": [],
        "report": ["report.html"],
    }.items():
        command = ["-m", "enfilade", *what.split(), *words]
        run(*command)
        rows.append(
            row(f"Warm `{what}`", size, median_seconds(lambda _: run(*command), range(3)), None, None)
        )
    return rows
