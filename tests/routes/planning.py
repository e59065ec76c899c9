"""Tours of museums made by hand, with preferences given outright and no server."""

import numpy as np
from scipy.sparse import csr_array, eye_array

from enfilade.methods.popularity import Popularity
from enfilade.query import checked
from enfilade.tours import viewing
from enfilade.tours.itinerary import plan
from enfilade.tours.paths import Paths
from enfilade.tours.shapes import TourRequest
from enfilade.tours.wishes import Party, Wishes
from tests.support.museums import make_museum


def tour_of(museum, preference=None, similarity=None, paths=None, **keys):
    count, request = len(museum.works), checked(keys, TourRequest)
    wishes = Wishes(
        Party(museum, request),
        Popularity(museum.popularity),
        eye_array(count, format="csr") if similarity is None else csr_array(similarity),
        np.array([np.ones(count) if preference is None else preference], float),
    )
    return plan(museum, paths or Paths(museum), request, viewing.fit(museum).minutes, wishes)


def ids(tour):
    return [stop.id for stop in tour.stops]


def random_taste(random, count):
    """Signed preferences, and a similarity in which works come in loose families."""
    points = random.random((count, 2))
    similarity = np.maximum(1 - 2 * np.linalg.norm(points[:, None] - points, axis=2), 0)
    return random.integers(-2, 3, count).astype(float), similarity


def plain_quality(similarity, preference, stops):
    return sum(
        liking * max((similarity[stop, work] for stop in stops), default=0)
        for work, liking in enumerate(preference)
    )


def walkway(start, end, metres, step_free=True, **more):
    return {"from": start, "to": end, "metres": metres, "step_free": step_free, **more}


def house(**more):
    """door - hall - east - vault below, and an attic over the hall by the stairs or over east by the lift."""
    places = {
        "door": (0, 0, 0),
        "hall": (0, 12, 0),
        "east": (0, 36, 0),
        "vault": (0, 36, 12),
        "attic": (1, 12, 0),
    }
    positions = [{"id": id, "floor": floor, "x": x, "y": y} for id, (floor, x, y) in places.items()]
    positions[3]["ticket"] = "treasures"
    walkways = [
        walkway("door", "hall", 12),
        walkway("hall", "east", 24),
        walkway("east", "vault", 12),
        walkway("hall", "attic", 12, False, kind="stairs"),
        walkway("east", "attic", 48, kind="lift"),
    ]
    works = [{"id": id[0], "position": id, "seconds": 60} for id in ("hall", "east", "vault", "attic")]
    return make_museum(**{"works": works, "positions": positions, "walkways": walkways} | more)
