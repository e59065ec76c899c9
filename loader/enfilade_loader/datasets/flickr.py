"""Tourists' routes through a city, traced from the photographs that they posted on Flickr."""

from pathlib import Path

import polars as pl

from enfilade_cypher.errors import EnfiladeError
from enfilade_loader.datasets.published import Report, in_catalogue, read_text_cells, unix_time
from enfilade_loader.tables import Tables

CITIES = {"Edin": "Edinburgh", "Glas": "Glasgow", "Melb": "Melbourne", "Osak": "Osaka", "Toro": "Toronto"}


def read(source: Path, city: str | None, report: Report) -> Tables:
    folder = source if source.is_dir() else source.parent
    code = _choose(source, city)
    places = read_text_cells(folder / f"poi-{code}.csv").with_columns(
        id="poiID", name=pl.format("{} {}", "poiCat", "poiID")
    )
    presentations = places.select("id", title="name", position="id", themes=pl.concat_list("poiCat"))
    positions = places.select(
        "id", "name", lat=pl.col("poiLat").cast(float), lon=pl.col("poiLon").cast(float)
    )
    views = read_text_cells(folder / f"traj-{code}.csv").select(
        visitor="trajID",
        presentation="poiID",
        time=unix_time("startTime"),
        # One photograph says that someone was there, but not for how long.
        seconds=pl.col("poiDuration").cast(float).replace(0, None),
        party="userID",
    )
    views = views.sort(pl.col("visitor").cast(pl.Int64), "time", maintain_order=True)
    frames = {
        "presentations": presentations,
        "positions": positions,
        "views": in_catalogue(views, presentations, "stops", report),
    }
    return Tables(frames, records={"settings": {"name": CITIES.get(code, code)}})


def _choose(source: Path, city: str | None) -> str:
    """The city as the file names spell it."""
    if source.is_dir():
        files = [file for file in source.glob("traj-*.csv") if file.with_name(f"poi{file.name[4:]}").exists()]
    else:
        files = [source] if source.match("traj-*.csv") or source.match("poi-*.csv") else []
    names = {code: CITIES.get(code, code) for code in sorted(file.stem.split("-", 1)[1] for file in files)}
    if not names:
        raise EnfiladeError(
            f"{source} holds no Flickr city. SOURCE must be a pair of files such as traj-Edin.csv and "
            "poi-Edin.csv: either of them, or their folder."
        )
    chosen = [
        code for code, name in names.items() if not city or city.lower() in (code.lower(), name.lower())
    ]
    if len(chosen) != 1:
        problem = f"no city {city!r}" if city else "several cities"
        raise EnfiladeError(f"{source} holds {problem}. Choose with --city: {', '.join(names.values())}.")
    return chosen[0]
