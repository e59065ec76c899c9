// The properties that differ. A null clears.
UNWIND $rows AS row
MATCH ()-[edge]->() WHERE elementId(edge) = row.element
SET edge += row.changes
