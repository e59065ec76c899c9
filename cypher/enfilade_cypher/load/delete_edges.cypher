// Relationships that their source no longer has.
UNWIND $rows AS row
MATCH ()-[edge]->() WHERE elementId(edge) = row.element AND edge._source = row.source
DELETE edge
