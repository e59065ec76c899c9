"""Public data sets, from the files that their authors published to Enfilade's tables."""

from collections.abc import Callable
from pathlib import Path

import msgspec
import polars as pl

from enfilade_cypher.errors import EnfiladeError, UnknownId
from enfilade_loader.datasets import bird, flickr, ratings
from enfilade_loader.tables import Tables


def convert(
    kind: str, source: str | Path, city: str | None = None, report: Callable[[str], None] = lambda _: None
) -> Tables:
    """Read one data set. `city` picks a Flickr city, and `report` is told what was left out."""
    path = Path(source)
    readers: dict[str, Callable[[], Tables]] = {
        "bird": lambda: bird.read(path, report),
        "flickr": lambda: flickr.read(path, city, report),
        "movielens": lambda: ratings.read_movielens(path, report),
        "jester": lambda: ratings.read_jester(path),
    }
    if kind not in readers:
        raise UnknownId("data set", kind, readers)
    if city and kind != "flickr":
        raise EnfiladeError("Only the Flickr data has cities. Leave out --city.")
    if not path.exists():
        raise EnfiladeError(f"{path} does not exist.")
    try:
        return readers[kind]()
    except (pl.exceptions.PolarsError, msgspec.MsgspecError) as error:
        reason = str(error).splitlines()[0][:200]
        raise EnfiladeError(f"{path} is not the {kind} data as published: {reason}") from error
