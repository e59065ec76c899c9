import numpy as np
import pytest

from tests.support.museums import make_museum


def small_museum(seed=0, visitors=60, works=24, tastes=None, lengths=(2, 9)):
    """Simulated timed and rated visits: uniformly random, or each kept to one of some `tastes`, in order."""
    random = np.random.default_rng(seed)
    ids = [f"w{number:02}" for number in range(works)]
    places = [{"id": f"room{number}", "x": 10.0 * number, "y": 0.0} for number in range(6)]
    rows = [
        {
            "id": id,
            "text": f"word{number % 5} thing",
            "position": f"room{number % 6}",
            "exhibit": f"e{number % 8}",
        }
        | {"themes": [f"t{number % 3}"]}
        for number, id in enumerate(ids)
    ]
    views = []
    for visitor in range(visitors):
        choice = np.arange(works) if tastes is None else np.arange(visitor % tastes, works, tastes)
        seen = random.permutation(choice)[: random.integers(*lengths)]
        for time, work in enumerate(seen if tastes is None else np.sort(seen)):
            views.append((f"v{visitor:03}", ids[work], random.choice([1, 3, 4, 5, 5, np.nan]), time))
    return make_museum(
        rows,
        views,
        positions=places,
        similar_to=[(ids[number], ids[number - 5]) for number in range(works)],
        similar_theme=[("t0", "t1"), ("t1", "t0")],
        nearby=[(f"room{number}", f"room{(number + 1) % 6}") for number in range(6)],
        parties={f"v{visitor:03}": f"party{visitor // 2}" for visitor in range(visitors)},
    )


@pytest.fixture(scope="session")
def make():
    return small_museum


@pytest.fixture(scope="session")
def planted():
    return small_museum(tastes=3)
