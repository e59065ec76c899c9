"""Every Cypher script, the connection that runs them, and the local Neo4j server."""
