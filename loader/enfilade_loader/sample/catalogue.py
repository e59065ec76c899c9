"""The catalogue: objects from invented sites, each with a few presentations on different aspects."""

from collections import Counter
from collections.abc import Sequence
from itertools import product
from typing import Any

import numpy as np
import polars as pl

from enfilade_loader.sample.phrases import PHRASES

ASPECTS = PHRASES["aspects"]
SUBJECTS = list(dict.fromkeys(thing["theme"] for thing in PHRASES["objects"]))
#: The shares of exhibits that stray from their room's theme, and that have French titles.
STRAYS, TRANSLATED = 0.15, 0.75
#: A fact is told this often at most, or the pairs of similar texts would grow as the catalogue's square.
REPEATS = 4


def write_catalogue(
    random: np.random.Generator, positions: pl.DataFrame, exhibits: int, presentations: int, themes: int
) -> dict[str, pl.DataFrame]:
    """Presentations come in the order of their positions, and every position has some."""
    places = np.sort(np.r_[: len(positions), random.integers(len(positions), size=exhibits - len(positions))])
    spare = random.choice(exhibits * (len(ASPECTS) - 1), presentations - exhibits, replace=False)
    chosen = np.zeros((exhibits, len(ASPECTS)), bool)
    chosen[:, 0] = True
    chosen[spare % exhibits, 1 + spare // exhibits] = True
    writer = Writer(random, themes)
    things, rows = [], []
    for number, place in enumerate(positions[places].iter_rows(named=True)):
        thing = writer.invent(f"e{number + 1}", place)
        things.append({"id": thing["id"], "name": thing["title"]})
        rows += [
            writer.present(thing, aspect) for aspect, on in zip(ASPECTS, chosen[number], strict=True) if on
        ]
    numbers = pl.int_range(pl.len())
    return {
        "presentations": pl.DataFrame(rows, infer_schema_length=None).select(
            pl.format("p{}", numbers + 1).alias("id"), pl.all(), label=(numbers + 101).cast(str)
        ),
        "exhibits": pl.DataFrame(things),
        "themes": pl.DataFrame({"id": writer.themes, "name": writer.themes}),
    }


class Writer:
    """Invents exhibits and writes about them, taking objects, names and sentences in turn."""

    def __init__(self, random: np.random.Generator, themes: int) -> None:
        self.random = random
        self.used: Counter[Any] = Counter()
        names = sorted({"".join(parts) for parts in product(*PHRASES["syllables"])})
        self.names = random.permutation(names).tolist()
        series = [divmod(number, len(SUBJECTS)) for number in range(themes)]
        self.themes = [SUBJECTS[subject] + (f" {n + 1}" if n else "") for n, subject in series]

    def pick(self, options: Sequence[Any]) -> Any:
        return options[int(self.random.random() * len(options))]

    def in_turn(self, key: Any, options: Sequence[Any]) -> Any:
        self.used[key] += 1
        return options[(self.used[key] - 1) % len(options)]

    def invent(self, exhibit: str, place: dict[str, Any]) -> dict[str, Any]:
        subject = self.pick(SUBJECTS) if self.random.random() < STRAYS else place["theme"]
        kinds = [thing for thing in PHRASES["objects"] if thing["theme"] == subject]
        thing = self.in_turn(("object", subject), kinds)
        (name, french), site = thing["names"], self.in_turn("name", self.names)
        of = "d'" if site[0] in "AEIOU" else "de "
        return thing | {
            "id": exhibit,
            "position": place["id"],
            "theme": self.in_turn(("theme", subject), self.themes[SUBJECTS.index(subject) :: len(SUBJECTS)]),
            "name": name,
            "site": site,
            "title": f"The {site} {name}",
            "title_fr": f"{french} {of}{site}" if self.random.random() < TRANSLATED else None,
            "culture": self.pick(thing["cultures"]),
            "person": f"{self.pick(PHRASES['given_names'])} {self.in_turn('name', self.names)}",
            "year": self.pick(range(1902, 1990)),
        }

    def present(self, thing: dict[str, Any], key: str) -> dict[str, Any]:
        aspect = ASPECTS[key]
        english, french = aspect["titles"]
        fact = thing.get(key) or self.in_turn(key, aspect["facts"])
        self.used[fact] += 1
        if self.used[fact] > REPEATS:
            fact = self.in_turn("comparison", PHRASES["comparisons"])
        sentences = [self.pick(aspect["openings"]), fact, self.pick(PHRASES["credits"])]
        themes = [thing["theme"]]
        if "theme" in aspect and self.random.random() < 0.5:
            themes.append(aspect["theme"])
        return {
            "title": f"{thing['title']}: {english}",
            "title_fr": thing["title_fr"] and f"{thing['title_fr']} : {french}",
            "text": " ".join(sentences).format(**thing, elsewhere=self.pick(self.names)),
            "exhibit": thing["id"],
            "position": thing["position"],
            "themes": list(dict.fromkeys(themes)),
            "seconds": float(self.pick(range(45, 151, 15))),
            "period": PHRASES["periods"][thing["culture"]],
            "culture": thing["culture"],
            "material": thing["material"],
        }
