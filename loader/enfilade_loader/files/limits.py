"""How much a file may hold. Each limit is far above a national museum's export."""

import gzip
import zlib
from pathlib import Path

from enfilade_cypher.errors import EnfiladeError

MEGABYTE = 2**20
#: CSV, TSV and Parquet are read by column. The other formats become Python objects, which take more room.
TABLE_BYTES, DOCUMENT_BYTES = 2048 * MEGABYTE, 512 * MEGABYTE
CELL_CHARACTERS = 1_000_000
ID_CHARACTERS = 1_000
MOST_COLUMNS = 2_000
MOST_ROWS = 50_000_000
GRID_CELLS = 100_000_000
NESTING = 64


def check_size(path: Path, size: int, limit: int) -> None:
    if size > limit:
        raise EnfiladeError(f"{path.name} holds more than the limit of {limit // MEGABYTE:,} MB. Split it.")


def contents(path: Path, limit: int) -> bytes:
    """A file's bytes, unpacked if its name ends in .gz."""
    check_size(path, path.stat().st_size, limit)
    if path.suffix.lower() != ".gz":
        return path.read_bytes()
    try:
        with gzip.open(path) as packed:
            size = 0
            while block := packed.read(MEGABYTE):
                check_size(path, size := size + len(block), limit)
        return gzip.decompress(path.read_bytes())
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise EnfiladeError(f"{path.name} cannot be unpacked: {error}.") from None


def too_deep(path: Path) -> EnfiladeError:
    return EnfiladeError(f"{path.name} is nested deeper than the limit of {NESTING} levels.")
