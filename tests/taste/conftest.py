import numpy as np
import pytest

from tests.support.museums import make_museum

KINDS = {
    "landscape": "river meadow hills under a wide sky",
    "portrait": "sitter in a lace collar gazing out",
    "battle": "cavalry charge through cannon smoke",
    "still": "lemons and pewter on a table",
}


@pytest.fixture(scope="session")
def gallery():
    """`gallery(size, views)`: that many works of each of four kinds, with ids such as `battle3`."""

    def make(size=8, views=(), **properties):
        works = [
            {"id": f"{kind}{number}", "title": f"No{kind}{number}", "text": text, "themes": [kind]}
            | {name: value(kind, number) for name, value in properties.items()}
            for kind, text in KINDS.items()
            for number in range(size)
        ]
        return make_museum(works, views)

    return make


@pytest.fixture(scope="session")
def simulated_ratings():
    """Views by people whose liking for a work follows their liking for `group(kind, number)`."""

    def make(group, people=150, size=8):
        random, views = np.random.default_rng(0), []
        for person in range(people):
            liking = {}
            for kind in KINDS:
                for number in range(size):
                    mean = liking.setdefault(group(kind, number), random.normal(3.2, 1))
                    views.append(
                        (f"v{person:03}", f"{kind}{number}", np.clip(round(random.normal(mean, 0.5)), 1, 5))
                    )
        return views

    return make
