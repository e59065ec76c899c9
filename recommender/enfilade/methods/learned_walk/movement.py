"""Signals of how a visitor is moving: how far each candidate is, in which direction, and where others went on.

Each function gives arrays of queries by signals by candidates.
"""

import numpy as np

from enfilade.methods.learned_walk.batch import AGES, Batch
from enfilade.methods.learned_walk.catalogue import Catalogue, direction
from enfilade.methods.learned_walk.habits import REACH, Habits

#: From a place in the trail to the stops after it, and to those before.
OFFSETS = np.arange(1, REACH + 1) * np.array([1, -1])[:, None, None]
FADING = 0.6**AGES
#: A trail's vote for a stop falls with each unseen work before it, and a little with each stop of any kind.
PAST_UNSEEN, FURTHER = -2 * np.triu(np.ones((REACH, REACH), np.float32), 1), -0.3 * AGES[:REACH]


def nearness(catalogue: Catalogue, batch: Batch, works: np.ndarray) -> np.ndarray:
    """To each of the last three stops: between their positions, then between the works themselves."""
    stops = batch.stops[:, :3, None]
    walking, exact = _paces(catalogue, stops, works[:, None])
    return np.log1p(20 / np.concatenate([walking + 0.5, exact + 0.2], axis=1))


def passing(
    catalogue: Catalogue, batch: Batch, works: np.ndarray, rivals: np.ndarray, unseen: np.ndarray
) -> np.ndarray:
    """How many unseen rivals are nearer than a candidate, and how many of those are on the way to it."""
    last, rivals = batch.stops[:, :1, None], rivals[..., None]
    direct, first, second = (
        np.minimum(_paces(catalogue, *ends)[1], 1000)
        for ends in ((last, works[:, None]), (last, rivals), (rivals, works[:, None]))
    )
    nearer = (first < direct) & unseen[..., None]
    way = np.exp(np.minimum(direct - first - second, 0)) * nearer
    return np.log1p(np.stack([nearer, way, np.square(np.square(way))], axis=1).sum(axis=2))


def _paces(catalogue: Catalogue, starts: np.ndarray, ends: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Between two stops' positions, and between the very stops where their points are known."""
    cells = catalogue.position[starts], catalogue.position[ends]
    walking = catalogue.paces[cells]
    exact = abs(catalogue.points[ends] - catalogue.points[starts]) + catalogue.detour[cells]
    return walking, np.where(exact >= 0, exact, walking)


def heading(catalogue: Catalogue, batch: Batch, works: np.ndarray) -> np.ndarray:
    """Whether a candidate lies straight on, and whether it continues the visitor's sweep round the room."""
    stops = batch.stops[:, :5]
    last, previous = catalogue.points[stops[:, :2].T, None]
    onward = direction((catalogue.points[works] - last) * (last - previous).conj()).real
    room, bearing = catalogue.group[:, 1], catalogue.bearing[stops]
    here = room[stops[:, :1]]
    turns = np.tanh(3 * np.angle(bearing[:, :-1] * bearing[:, 1:].conj())) * (room[stops[:, 1:]] == here)
    turn = np.angle(catalogue.bearing[works] * bearing[:, :1].conj()) * (room[works] == here)
    side = np.tanh(3 * turn)
    return np.stack([onward, side * (turns @ FADING[: turns.shape[1], None]), side, abs(turn)], axis=1)


def strides(catalogue: Catalogue, batch: Batch) -> list[np.ndarray]:
    """The length of the last step and of the usual one: some visitors stop at every work, and some skip."""
    points = catalogue.points[batch.stops[:, :12]]
    steps = np.log1p(np.fmax(abs(points[:, 1:] - points[:, :-1]), 0))
    usual = np.minimum(steps, 1.5).sum(axis=1, keepdims=True) / (1 + (steps > 0).sum(axis=1, keepdims=True))
    return [steps[:, :1], usual]


def recency(catalogue: Catalogue, batch: Batch) -> np.ndarray:
    """Queries by stops, flattened: zero for what is unseen, and most for the stops that led to the last."""
    found = np.zeros(len(batch.stops) * catalogue.stops, np.float32)
    found[batch.starts + batch.seen] = 0.3
    found[batch.starts + batch.stops[:, 1:]] = 0.3 + 0.7 * FADING[: batch.stops.shape[1] - 1]
    found[batch.starts + catalogue.nowhere] = 0
    return found


def trails(
    catalogue: Catalogue, habits: Habits, batch: Batch, recency: np.ndarray, slots: np.ndarray, count: int
) -> np.ndarray:
    """Follow earlier visits from the last stop, forward and backward, through the works already seen.

    Each votes for its first unseen works: once plainly, and once by how well it matches the way this visitor came.
    """
    followed = habits.trail.take(habits.passages[batch.stops[:, 0]][:, None, :, None] + OFFSETS)
    cells = followed + batch.starts[:, None, None]
    met = recency.take(cells)
    unseen = (met == 0) & (followed < catalogue.works)
    votes = unseen * np.exp(unseen.astype(np.float32) @ PAST_UNSEEN + FURTHER)
    familiar = met @ FADING[:REACH]
    agreement = np.exp(2 * (familiar[:, ::-1] - familiar))[..., None]
    size = len(cells) * 2 * (count + 1)
    bins = (slots.take(cells) + np.arange(0, size, count + 1).reshape(-1, 2, 1, 1)).ravel()
    tally = np.stack([np.bincount(bins, cast.ravel(), size) for cast in (votes, votes * agreement)])
    tally = tally.reshape(2, -1, 2, count + 1).swapaxes(0, 1)
    tally *= 50 / (tally.sum(axis=(2, 3), keepdims=True) + 2)
    return np.log1p(tally[..., :count]).reshape(-1, 4, count)
