"""A simulated museum with its building, catalogue and visits. The same size and seed give the same tables."""

from typing import NamedTuple

import numpy as np
import polars as pl

from enfilade_cypher.errors import UnknownId
from enfilade_loader.sample.building import Grid, build
from enfilade_loader.sample.catalogue import write_catalogue
from enfilade_loader.sample.visits import simulate_visits
from enfilade_loader.tables import Tables

NAME = "Port Marlowe Museum (simulated)"


class Size(NamedTuple):
    presentations: int
    exhibits: int
    positions: int
    themes: int
    visitors: int
    views: int
    grid: Grid


SIZES = {
    "S": Size(309, 76, 49, 9, 287, 3_200, Grid(floors=2, rows=2, columns=4)),
    "M": Size(5_000, 1_230, 400, 40, 100_000, 1_200_000, Grid(floors=4, rows=4, columns=6)),
    "L": Size(50_000, 12_300, 2_000, 200, 1_000_000, 12_000_000, Grid(floors=5, rows=8, columns=10)),
}


def generate(size: str = "S", seed: int = 0) -> Tables:
    if size not in SIZES:
        raise UnknownId("size", size, SIZES)
    wanted, random = SIZES[size], np.random.default_rng(seed)
    frames = build(wanted.grid, wanted.positions)
    frames |= write_catalogue(
        random, frames["positions"], wanted.exhibits, wanted.presentations, wanted.themes
    )
    frames["positions"] = frames["positions"].select(pl.exclude("theme"))
    frames["views"] = simulate_visits(random, frames, wanted.visitors, wanted.views)
    return Tables(frames, records={"settings": {"name": NAME}})
