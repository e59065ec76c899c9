"""Size L from files, each step a command of its own, with the most memory that its Python process held."""

from benchmarks.harness import STEPS, Row, guide, row


def measure(size: str) -> list[Row]:
    guide(size)
    return [
        row(what, size, time, None, None, note=f"{peak / 2**30:.1f} GB at most")
        for (at, what), (time, peak) in STEPS.items()
        if at == size
    ]
