// Only the properties that differ are set, so an edit made meanwhile to another one stays. A null clears.
UNWIND $rows AS row
MATCH (node) WHERE elementId(node) = row.element AND node.id = row.id
SET node += row.changes
