"""What the catalogue says about each stop, before anyone has visited.

Stops are numbered as the ruler's places are: works, then positions, then `nowhere`, which pads short visits.
"""

from collections.abc import Collection

import numpy as np
from scipy.sparse import csr_array

from enfilade.methods.learned_walk.links import shares, strongest
from enfilade.methods.metres import ruler
from enfilade.museum import Museum
from enfilade_loader.distances import codes

#: Columns that Enfilade reads for another purpose.
RESERVED = {"id", "title", "text", "x", "y", "seconds", "on_view", "from", "until", "label", "image", "audio"}
#: Columns that count however few works share a value. Any other must group a fifth of the works.
MAKERS = ("artist", "creator", "creators", "maker", "author")
MOST_PROPERTIES, MOST_THEMES = 8, 256
#: Works that each work leads to in each of its groups.
MATES = 16
#: The similarity of texts from which two works are near-copies.
COPY = 0.8


class Catalogue:
    def __init__(self, museum: Museum, without: Collection[str]) -> None:
        self.works = len(museum.works)
        self.nowhere = self.works + len(museum.positions)
        self.stops, self.position = self.nowhere + 1, ruler(museum).position
        self.text = csr_array(museum.similar_to * ("text" not in without))
        self._group(museum, without)
        self._theme(museum, 0 if "themes" in without else MOST_THEMES)
        self._measure(museum, "distance" not in without)

    def _group(self, museum: Museum, without: Collection[str]) -> None:
        """`group` is stops by groupings: position, room, and then those that tell some works apart."""
        rooms = [
            {"room": (row.get("building"), row.get("floor"), row["room"])} if "room" in row else {}
            for row in museum.positions.rows
        ]
        place = np.full(self.stops, -1) if "place" in without else self.position
        groups = {"position": place, "room": np.r_[codes(rooms, "room"), -1][place]}
        own = {f"property:{name}": codes(museum.works.rows, name) for name in categorical(museum)}
        for name, column in {"exhibit": museum.exhibit_of, **own}.items():
            if "properties" not in without and _shared(column) and not _repeats(column, place[: self.works]):
                groups[name] = np.r_[column, np.full(self.stops - self.works, -1)]
        self.groups = list(groups)
        # A stop with no value is in a group of its own.
        alone = -1 - np.arange(self.stops)
        columns = [np.unique(np.where(c < 0, alone, c), return_inverse=True)[1] for c in groups.values()]
        self.group = np.column_stack(columns).astype(np.int32)

    def group_totals(self, values: np.ndarray) -> np.ndarray:
        """Stops by groupings: the sum of the works' values over each stop's group."""
        return np.column_stack(
            [np.bincount(column[: self.works], values, self.stops)[column] for column in self.group.T]
        )

    def _theme(self, museum: Museum, most: int) -> None:
        themes = museum.has_theme.astype(bool).astype(np.float32)
        self.theme_ids = np.argsort(-themes.sum(axis=0), kind="stable")[:most]
        self.themes = np.zeros((self.stops, len(self.theme_ids)), np.float32)
        self.themes[: self.works] = shares(themes[:, self.theme_ids]).sqrt().toarray()
        related = csr_array(museum.has_theme @ museum.similar_theme.T).minimum(1)
        self.on_theme = csr_array(themes.maximum(0.3 * related).T, dtype=np.float32)

    def _measure(self, museum: Museum, wanted: bool) -> None:
        """Distances are in paces: the usual way from a position to the nearest other, whatever the scale."""
        measure = ruler(museum)
        nearest = measure.between.min(axis=1, where=measure.between > 0, initial=np.inf)
        pace = np.median(nearest[nearest < np.inf]) if (nearest < np.inf).any() else 1
        self.paces = (measure.between / pace + (0 if wanted else np.inf)).astype(np.float32)
        self.detour = (measure.detour / pace).astype(np.float32)
        self.points = (measure.points / pace + (0 if wanted else np.nan)).astype(np.complex64)
        placed = np.isfinite(self.points[: self.works])
        points = np.where(placed, self.points[: self.works], 0)
        x, y, count = (self.group_totals(part)[:, 1] for part in (points.real, points.imag, placed))
        # The direction of each stop from the middle of its room.
        self.bearing = direction(self.points - (x + 1j * y) / np.maximum(count, 1)).astype(np.complex64)

    def kin(self) -> csr_array:
        """From each work to some that share a group or a theme with it, and to those with a similar text."""
        memberships = [(np.arange(self.works), column[: self.works]) for column in self.group.T]
        total = csr_array(self.text / 4, dtype=np.float32)
        for members, groups in [*memberships, self.themes.nonzero()]:
            order = np.argsort(groups, kind="stable")
            members, groups = members[order], groups[order]
            first, size = np.searchsorted(groups, groups), np.bincount(groups)[groups]
            entry, step = np.nonzero(np.arange(1, MATES + 1) < size[:, None])
            turn = (step // 2 + 1) * (1 - step % 2 * 2)
            mates = members[first[entry] + (entry - first[entry] + turn) % size[entry]]
            total += csr_array((1 / (size[entry] + 4), (members[entry], mates)), shape=total.shape)
        return strongest(total, 4 * MATES, self.stops).matrix(self.works)


def direction(offsets: np.ndarray) -> np.ndarray:
    """Points of the plane brought to length one, and to zero where they are unknown."""
    offsets = np.where(np.isnan(offsets), 0, offsets)
    return offsets / (abs(offsets) + 0.01)


def families(museum: Museum) -> np.ndarray:
    """A number for each work that its near-copies share: those with the same title, or nearly the same text."""
    from scipy.sparse.csgraph import connected_components

    works = len(museum.works)
    _, first, title = np.unique(museum.works.names, return_index=True, return_inverse=True)
    namesakes = csr_array((np.ones(works, bool), (np.arange(works), first[title])), shape=(works, works))
    return connected_components(namesakes + (museum.similar_to > COPY), directed=False)[1]


def categorical(museum: Museum) -> list[str]:
    """The works' columns whose values are words that several works share, the maker first."""
    rows = museum.works.rows
    names = {name for row in rows for name, value in row.items() if isinstance(value, str)}
    found = {
        name: _shared(codes(rows, name))
        for name in sorted(names - RESERVED)
        if not name.startswith(("_", "title_", "text_", "audio_"))
    }
    useful = [name for name, share in found.items() if share > (0 if name.lower() in MAKERS else 0.2)]
    return sorted(useful, key=lambda name: (name.lower() not in MAKERS, -found[name]))[:MOST_PROPERTIES]


def _shared(column: np.ndarray) -> float:
    """The share of works that have their value in common with another, but not with all."""
    sizes = np.bincount(column[column >= 0])
    return sizes[(sizes > 1) & (sizes < len(column))].sum() / max(len(column), 1)


def _repeats(column: np.ndarray, other: np.ndarray) -> bool:
    """Whether two columns part the works in the same way."""
    return len(set(zip(column.tolist(), other.tolist(), strict=True))) == len(set(column)) == len(set(other))
