"""A Neo4j Community server of the home's own, fetched and started on first use."""

from enfilade_cypher.server.home import replace_staff_token, staff_token
from enfilade_cypher.server.local import LocalServer, Status

__all__ = ["LocalServer", "Status", "replace_staff_token", "staff_token"]
