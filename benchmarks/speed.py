"""Measure everything and write docs/benchmarks.md.

python -m benchmarks.speed                          # everything, on a quiet machine
python -m benchmarks.speed --size M --part pagerank # again, keeping the other parts' last results
"""

import json
import os
import platform
from importlib import import_module
from importlib.metadata import version
from pathlib import Path

import click
import psutil

from benchmarks import harness
from benchmarks.harness import Row
from enfilade.pages import COLOURS, plot

DOCS = Path(__file__).parents[1] / "docs"
RESULTS = Path(__file__).parents[1] / ".benchmark_cache"

#: Each part's heading, and the sizes that it runs at.
PARTS = {
    "pagerank": ("PageRank queries", "SML"),
    "learned": ("The default method", "SM"),
    "tours": ("Tours", "SM"),
    "evaluation": ("Evaluation and tuning", "SM"),
    "shell": ("The command line", "SML"),
    "storage": ("Reading the graph, and writing scores", "SML"),
    "serving": ("The live guide", "SML"),
    "loading": ("Loading", "SM"),
    "scale": ("The long commands", "SML"),
}


def duration(seconds: float | None) -> str:
    if seconds is None:
        return ""
    value, unit = (
        (seconds, "s")
        if seconds >= 1
        else (seconds * 1e3, "ms")
        if seconds >= 1e-3
        else (seconds * 1e6, "µs")
    )
    return f"{figure(value)} {unit}"


def figure(value: float) -> str:
    return f"{value:,.0f}" if value >= 10 else f"{value:.1f}" if value >= 1 else f"{value:.2f}"


def ratio(row: Row) -> float:
    return row["peer_seconds"] / row["ours_seconds"]


def line(row: Row) -> str:
    target = row.get("target")
    verdict = "" if not target else f"{figure(target)}, {'met' if ratio(row) >= target else '**missed**'}"
    compared = (
        [row["peer"], duration(row["peer_seconds"]), figure(ratio(row))] if row["peer_seconds"] else [""] * 3
    )
    cells = [
        row["what"],
        row["size"],
        duration(row["ours_seconds"]),
        *compared,
        verdict,
        row.get("note") or "",
    ]
    return f"| {' | '.join(cells)} |"


def chart(rows: list[Row]) -> str:
    names = [f"{row['what'].replace('`', '')} ({row['size']})" for row in rows]

    def draw(axes):
        for number, row in enumerate(rows):
            colour = COLOURS[ratio(row) < row["target"]]
            axes.plot([row["target"], ratio(row)], [number] * 2, color=colour, linestyle="-")
            axes.plot(ratio(row), number, "o", color=colour)
        axes.plot(
            [row["target"] for row in rows],
            range(len(rows)),
            "|",
            color="black",
            linestyle="none",
            markersize=9,
        )
        axes.set_yticks(range(len(rows)), names)
        axes.invert_yaxis()
        axes.set_xscale("log")
        axes.xaxis.set_major_formatter("{x:g}")

    label = "The peer's time over ours (dot) and its target (tick). Orange is a miss."
    return plot(draw, 9, 1 + 0.22 * len(rows), xlabel=label)


def write_page() -> None:
    found = {
        part: [
            row
            for size in sizes
            if (path := RESULTS / f"{part}-{size}.json").exists()
            for row in json.loads(path.read_text())
        ]
        for part, (_, sizes) in PARTS.items()
    }
    targeted = [row for rows in found.values() for row in rows if row.get("target")]
    missed = [row for row in targeted if ratio(row) < row["target"]]
    cpu = Path("/proc/cpuinfo")
    processor = (
        cpu.read_text().split("model name")[-1].split(":")[1].split("\n")[0].strip() if cpu.exists() else ""
    )
    libraries = (
        "numpy",
        "scipy",
        "neo4j",
        "igraph",
        "scikit-network",
        "networkx",
        "implicit",
        "pyvrp",
        "ortools",
    )
    heading = (
        "| What | Size | Ours | Peer | Its time | Ratio | Target | Note |\n|---|---|--:|---|--:|--:|---|---|"
    )
    text = (
        (Path(__file__).parent / "speed.md")
        .read_text()
        .format(
            met=len(targeted) - len(missed),
            targets=len(targeted),
            missed="".join(
                f"\n- {row['what']}, at {row['size']}: {figure(ratio(row))} against {figure(row['target'])}"
                for row in missed
            ),
            tables="\n\n".join(
                "\n".join([f"## {PARTS[part][0]}\n", heading, *map(line, rows)])
                for part, rows in found.items()
                if rows
            ),
            hardware=f"{os.cpu_count()} virtual cores of {processor or platform.processor()}, "
            f"{psutil.virtual_memory().total / 2**30:.0f} GB, {platform.system()}, Python {platform.python_version()}",
            libraries=", ".join(f"{name} {version(name)}" for name in libraries),
        )
    )
    (DOCS / "benchmarks.md").write_text(text)
    (DOCS / "images").mkdir(exist_ok=True)
    (DOCS / "images" / "benchmarks.svg").write_text(chart(targeted))


@click.command(help=__doc__)
@click.option("--size", "sizes", multiple=True, type=click.Choice(["S", "M", "L"]), default=["S", "M", "L"])
@click.option("--part", "parts", multiple=True, type=click.Choice(list(PARTS)), default=list(PARTS))
def main(sizes: tuple[str, ...], parts: tuple[str, ...]) -> None:
    RESULTS.mkdir(exist_ok=True)
    for size in sizes:
        for part in (part for part in parts if size in PARTS[part][1]):
            rows = []
            for row in import_module(f"benchmarks.{part}").measure(size):
                rows.append(row)
                (RESULTS / f"{part}-{size}.json").write_text(json.dumps(rows))
                print(line(row), flush=True)
        harness.release()
    write_page()


if __name__ == "__main__":
    main()
