"""The registry. A method is one module with `fit(museum, mode, **settings) -> Scorer`."""

from importlib import import_module
from types import ModuleType

from enfilade_cypher.errors import UnknownId

DEFAULT = "learned-walk"

#: Each method's name, and its label in Minkov, Kahanov and Kuflik (2017) where it has one.
METHODS: dict[str, str | None] = {
    "museum-graph": "G:M",
    "visitor-graph": "G:V",
    "unified-graph": "G:U",
    "combined-graphs": "G:MV",
    "content": "CB",
    "user-knn": "CF:U-kNN",
    "item-knn": "CF:I-kNN",
    "als": "CF:MF",
    "hybrid": "Hyb",
    "proximity": "B:PR",
    "popularity": "B:P",
    "random": "B:R",
    "ease": None,
    "rp3beta": None,
    "sequential-rules": None,
    "nearest": None,
    "learned-walk": None,
}

#: The methods that are Personalized PageRank, and so take `steps` and `engine`.
GRAPHS = ("museum-graph", "visitor-graph", "unified-graph", "combined-graphs")


def method(name: str) -> ModuleType:
    if name not in METHODS:
        raise UnknownId("method", name, METHODS)
    return import_module(f"{__name__}.{name.replace('-', '_')}")
