"""The words that the simulated museum is composed from."""

import tomllib
from importlib.resources import files

PHRASES = tomllib.loads(files(__package__).joinpath("phrases.toml").read_text("utf-8"))
