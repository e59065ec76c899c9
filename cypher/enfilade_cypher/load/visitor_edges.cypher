// An export's relationships of one type from visitors, other than views.
UNWIND $rows AS row
MATCH (visitor:Visitor {id: row[0]})
MATCH (end) WHERE elementId(end) = row[1]
CREATE (visitor)-[edge:$($type)]->(end)
SET edge = row[2]
