"""MovieLens and Jester: graded ratings of things that stand in no building."""

from pathlib import Path

import numpy as np
import polars as pl

from enfilade_cypher.errors import EnfiladeError
from enfilade_loader.datasets.published import Report, in_catalogue, read_text_cells, unix_time
from enfilade_loader.tables import TEXT, Tables

JOKES, UNRATED = 100, 99


def read_movielens(source: Path, report: Report) -> Tables:
    genres = pl.col("genres").str.split("|").list.filter(pl.element() != "(no genres listed)")
    presentations = read_text_cells(source / "movies.csv").select(id="movieId", title="title", themes=genres)
    stars = pl.col("rating").cast(float)
    views = read_text_cells(source / "ratings.csv").select(
        visitor="userId",
        presentation="movieId",
        rating=stars.ceil(),
        time=unix_time("timestamp"),
        stars=stars,
    )
    frames = {"presentations": presentations, "views": in_catalogue(views, presentations, "ratings", report)}
    return Tables(frames, records={"settings": {"name": "MovieLens"}})


def read_jester(source: Path) -> Tables:
    """The file has no ids, so people and jokes are numbered from 1 in its order."""
    files = sorted(source.glob("*.csv")) if source.is_dir() else [source]
    if len(files) != 1:
        raise EnfiladeError(
            f"{source} holds {len(files)} CSV files. SOURCE must be Jester's file of ratings."
        )
    table = pl.read_csv(files[0], has_header=False, infer_schema=False, glob=False)
    given = table.select(pl.all().str.strip_chars().cast(float, strict=False)).to_numpy()[:, 1:]
    if given.shape[1] != JOKES or not ((np.abs(given) <= 10) | (given == UNRATED)).all():
        raise EnfiladeError(
            f"{files[0]} is not Jester's ratings: a row must be a count and {JOKES} ratings from -10 to 10."
        )
    person, joke = np.nonzero(given != UNRATED)
    views = pl.DataFrame(
        {
            "visitor": pl.Series(person + 1).cast(TEXT).str.zfill(len(str(len(given)))),
            "presentation": pl.Series(joke + 1).cast(TEXT),
            "rating": np.rint(given[person, joke] / 4).clip(-2, 2) + 3,
        }
    )
    presentations = pl.DataFrame(
        {"id": str(number), "title": f"Joke {number}"} for number in range(1, JOKES + 1)
    )
    return Tables({"presentations": presentations, "views": views}, records={"settings": {"name": "Jester"}})
