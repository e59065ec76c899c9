"""From a museum's files to checked tables, and from tables to the graph."""
