// New relationships of one type. A row is the element ids of its two ends, and its properties.
UNWIND $rows AS row
MATCH (start) WHERE elementId(start) = row[0]
MATCH (end) WHERE elementId(end) = row[1]
CREATE (start)-[edge:$($type)]->(end)
SET edge = row[2]
