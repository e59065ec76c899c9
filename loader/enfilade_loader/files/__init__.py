"""Between a museum's files and checked tables."""

from enfilade_loader.files.log import rejoin
from enfilade_loader.files.mapping import Mapping
from enfilade_loader.files.reading import propose, read, source_name
from enfilade_loader.files.saved import write_folder

__all__ = ["Mapping", "propose", "read", "rejoin", "source_name", "write_folder"]
