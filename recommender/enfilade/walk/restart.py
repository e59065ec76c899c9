"""A query as the distribution that the walk restarts from."""

from collections.abc import Sequence

import numpy as np

from enfilade.museum import Museum
from enfilade.query import Query
from enfilade.walk.graph import span

#: In `next` mode, each view weighs this much of the one after it.
RECENCY = 0.5

Restart = tuple[list[int], list[float]]


def restart(museum: Museum, query: Query, recency: float = RECENCY) -> Restart:
    """Catalogue nodes and their mass. Views rated 3 or more, themes and the position share it equally."""
    nodes, mass = query.works[:], query.ratings
    if mass and min(mass) < 3:
        nodes = [work for work, rating in zip(nodes, mass, strict=True) if rating >= 3]
        mass = [rating for rating in mass if rating >= 3]
    if query.mode == "next":
        mass = [rating * recency ** (len(mass) - 1 - number) for number, rating in enumerate(mass)]
    parts = bool(nodes) + bool(query.themes) + (query.at is not None)
    total = sum(mass) * parts
    mass = [rating / total for rating in mass]
    if query.themes:
        nodes += [span(museum, "theme").start + theme for theme in query.themes]
        mass += [1 / parts / len(query.themes)] * len(query.themes)
    if query.at is not None:
        nodes.append(span(museum, "position").start + standing(museum, query.at))
        mass.append(1 / parts)
    return nodes, mass


def standing(museum: Museum, position: int) -> int:
    """The position itself or, since the walk ignores a junction, the nearest that holds a work."""
    if not museum.junctions[position]:
        return position
    metres = np.where(museum.junctions, np.inf, museum.metres[position])
    return int(metres.argmin()) if np.isfinite(metres).any() else position


def as_columns(restarts: Sequence[Restart], size: int) -> np.ndarray:
    columns = np.zeros((size, len(restarts)))
    for number, (nodes, mass) in enumerate(restarts):
        columns[nodes, number] = mass
    return columns
