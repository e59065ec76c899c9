"""What the catalogue says about each stop, before anyone has visited.

A stop is a work, or after the works `nowhere`, which pads short visits, or after that a position.
"""

from collections.abc import Collection

import numpy as np
from scipy.sparse import csr_array

from enfilade.methods.learned_walk.links import shares, strongest
from enfilade.museum import Museum
from enfilade_loader.distances import FLOOR_CHANGE, codes, coordinates, numbers

#: Columns that Enfilade reads for another purpose.
RESERVED = {"id", "title", "text", "x", "y", "seconds", "on_view", "from", "until", "label", "image", "audio"}
#: Columns that count however few works share a value. Any other must group a fifth of the works.
MAKERS = ("artist", "creator", "creators", "maker", "author")
MOST_PROPERTIES, MOST_THEMES = 6, 256
#: Works that each work leads to in each of its groups.
MATES = 16
#: The similarity of texts from which two works are near-copies.
COPY = 0.8


class Catalogue:
    def __init__(self, museum: Museum, without: Collection[str]) -> None:
        works, positions = len(museum.works), len(museum.positions)
        self.nowhere, self.stops = works, works + 1 + positions
        self.position = np.r_[museum.position_of, -1, :positions]
        self.text = museum.similar_to * ("text" not in without)

        groups = {name: codes(museum.positions.rows, name) for name in ("room", "floor")}
        groups["room"] = np.where(
            groups["room"] < 0, -1, groups["room"] * (positions + 1) + groups["floor"] + 1
        )
        groups = {name: np.r_[column, -1][self.position] for name, column in groups.items()}
        groups = {} if "place" in without else {"position": self.position, "room": groups["room"]}
        own = {"exhibit": museum.exhibit_of} | {
            f"property:{name}": codes(museum.works.rows, name) for name in categorical(museum)
        }
        if "properties" not in without:
            groups |= {name: np.r_[column, np.full(1 + positions, -1)] for name, column in own.items()}
        groups = {name: column for name, column in groups.items() if _shared(column) > 0}
        self.groups = list(groups)
        # A stop with no value is in a group of its own.
        alone = -1 - np.arange(self.stops)
        columns = [np.unique(np.where(c < 0, alone, c), return_inverse=True)[1] for c in groups.values()]
        self.group = np.array(columns, np.int32).reshape(-1, self.stops).T.copy()

        themes = museum.has_theme.astype(bool).astype(np.float32)
        self.theme_ids = np.argsort(-themes.sum(axis=0), kind="stable")[
            : MOST_THEMES * ("themes" not in without)
        ]
        self.themes = np.zeros((self.stops, len(self.theme_ids)), np.float32)
        self.themes[:works] = np.sqrt(shares(themes[:, self.theme_ids]).toarray())
        related = csr_array(museum.has_theme @ museum.similar_theme.T).minimum(1)
        self.on_theme = csr_array(themes.maximum(0.3 * related).T, dtype=np.float32)
        self._measure(museum, "distance" not in without)

    def _measure(self, museum: Museum, wanted: bool) -> None:
        """Distances are in paces: the usual way from a position to the nearest other, whatever the scale."""
        places = museum.positions.rows
        metres = np.full((len(places) + 1,) * 2, np.inf, np.float32)
        if wanted and places:
            metres[:-1, :-1] = museum.metres
        nearest = metres.min(axis=1, where=metres > 0, initial=np.inf)
        pace = np.median(nearest[nearest < np.inf]) if (nearest < np.inf).any() else 1
        known = metres < np.inf
        self.paces = np.where(known, metres, 2 * metres.max(where=known, initial=pace)) / np.float32(pace)

        spots = np.column_stack([coordinates(places), FLOOR_CHANGE * codes(places, "floor")])
        spots = np.vstack([spots, [np.nan] * 3])[self.position]
        own = np.column_stack([numbers(museum.works.rows, axis) for axis in "xy"])
        np.copyto(spots[: self.nowhere, :2], own, where=np.isfinite(own))
        self.spots = (spots / pace if wanted else spots * np.nan).astype(np.float32)

    def kin(self) -> csr_array:
        """From each work to some that share a group or a theme with it, and to those with a similar text."""
        works = self.nowhere
        memberships = [(np.arange(works), column[:works]) for column in self.group.T]
        total = csr_array(self.text / 4, dtype=np.float32)
        for members, groups in [*memberships, self.themes.nonzero()]:
            order = np.argsort(groups, kind="stable")
            members, groups = members[order], groups[order]
            first, size = np.searchsorted(groups, groups), np.bincount(groups)[groups]
            entry, step = np.nonzero(np.arange(1, MATES + 1) < size[:, None])
            turn = (step // 2 + 1) * (1 - step % 2 * 2)
            mates = members[first[entry] + (entry - first[entry] + turn) % size[entry]]
            total += csr_array((1 / (size[entry] + 4), (members[entry], mates)), shape=total.shape)
        return strongest(total, 4 * MATES, self.stops).matrix(works)


def families(museum: Museum) -> np.ndarray:
    """A number for each work that its near-copies share: those with the same title, or nearly the same text."""
    from scipy.sparse.csgraph import connected_components

    works = len(museum.works)
    _, first, title = np.unique(codes(museum.works.rows, "title"), return_index=True, return_inverse=True)
    namesakes = csr_array((np.ones(works, bool), (np.arange(works), first[title])), shape=(works, works))
    # A similarity of exactly one is a curator's link, which says nothing of the texts.
    alike = (museum.similar_to > COPY) > (museum.similar_to >= 1)
    return connected_components(namesakes + alike, directed=False)[1]


def categorical(museum: Museum) -> list[str]:
    """The works' columns whose values are words that several works share, the maker first."""
    rows = museum.works.rows
    names = {name for row in rows for name, value in row.items() if isinstance(value, str)}
    found = {
        name: _shared(codes(rows, name))
        for name in sorted(names - RESERVED)
        if not name.startswith(("_", "title_", "text_", "audio_"))
    }
    useful = [name for name, share in found.items() if share >= (0.001 if name.lower() in MAKERS else 0.2)]
    return sorted(useful, key=lambda name: (name.lower() not in MAKERS, -found[name]))[:MOST_PROPERTIES]


def _shared(column: np.ndarray) -> float:
    """The share of stops that have their value in common with another, but not with all."""
    sizes = np.bincount(column[column >= 0])
    return sizes[(sizes > 1) & (sizes < len(column))].sum() / max(len(column), 1)
