"""How far it is from a work or a position to every work."""

from collections.abc import Sequence

import numpy as np

from enfilade.methods.shared import per_catalogue
from enfilade.museum import Museum
from enfilade.query import Query
from enfilade_loader import distances


class Ruler:
    """Places are numbered as the walk's nodes are: works, then positions. Place -1 is nowhere.

    A work stands at its own x and y where it has them, else at its position. Between two such points the
    distance is the straight line, plus whatever the walk between their positions adds to theirs.
    """

    def __init__(self, museum: Museum) -> None:
        works, positions = museum.works.rows, museum.positions.rows
        self.works = len(works)
        self.position = np.concatenate([museum.position_of, np.arange(len(positions)), [-1]])
        self.between = np.pad(museum.metres, (0, 1), constant_values=np.inf)
        centres = np.append(distances.coordinates(positions) @ [1, 1j], np.nan)
        own = distances.numbers(works, "x") + 1j * distances.numbers(works, "y")
        self.exact = bool(np.isfinite(own).any())
        self.points = centres[self.position]
        np.copyto(self.points[: self.works], own, where=np.isfinite(own))
        self.detour = self.between - abs(centres[:, None] - centres)
        if not museum.walkways:
            floor = np.append(distances.codes(positions, "floor"), -1)
            stairs = (floor[:, None] != floor) & (floor[:, None] >= 0) & (floor >= 0)
            np.copyto(self.detour, distances.FLOOR_CHANGE * stairs, where=np.isnan(self.detour))
        np.fill_diagonal(self.detour, 0)

    def metres(self, places: Sequence[int] | np.ndarray) -> np.ndarray:
        """Places by works; infinite where the distance is unknown."""
        distinct, back = np.unique(np.asarray(places, int), return_inverse=True)
        starts, ends = self.position[distinct], self.position[: self.works]
        metres = self.between[starts][:, ends]
        if self.exact:
            finer = (
                abs(self.points[distinct, None] - self.points[: self.works]) + self.detour[starts][:, ends]
            )
            metres = np.where(np.isnan(finer), metres, np.maximum(finer, 0).round(6))
        return metres[back]

    def place(self, query: Query) -> int:
        """Where the visitor stands: at the last work that has a place, unless they say they are elsewhere."""
        placed = (w for w in reversed(query.works) if self.position[w] >= 0 or np.isfinite(self.points[w]))
        last = next(placed, -1)
        return last if query.at is None or self.position[last] == query.at else self.works + query.at


ruler = per_catalogue(Ruler)
