"""Counts commits from a version, which is a Neo4j bookmark."""

import base64
import re

# Neo4j documents no format for bookmarks. This is that of a single server since 5.0: a store's id and its last
# transaction's number, in PackStream. Anything else only costs the short cut, since the graph is then read whole.
BOOKMARK = re.compile(rb"\x91\xcc\x10(.{16})(?:([\x00-\x7f])|\xc9(..)|\xca(.{4})|\xcb(.{8}))\x90", re.DOTALL)


def commits(version: str) -> tuple[str, int] | None:
    """The store's id and how many writes it has committed, or None for a bookmark of another form."""
    encoded = re.fullmatch(r"FB:((?:[\w+/=]{4})+)", version)
    found = encoded and BOOKMARK.fullmatch(base64.b64decode(encoded[1]))
    return (found[1].hex(), int.from_bytes(found[found.lastindex or 0])) if found else None
