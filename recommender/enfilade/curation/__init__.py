"""What curators and directors use: corrections, saved queries, Neo4j Browser and the report."""
