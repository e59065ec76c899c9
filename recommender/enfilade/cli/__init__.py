"""The command line. Each module adds its commands to `main`, and imports heavy things only when they run."""

from importlib import import_module
from pathlib import Path

from enfilade.cli.app import main

for _file in Path(__file__).parent.glob("[a-z]*.py"):
    import_module(f"{__name__}.{_file.stem}")

__all__ = ["main"]
