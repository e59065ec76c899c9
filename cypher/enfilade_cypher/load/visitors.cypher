// An export's visitors get back what the views table does not hold. One who was here before is left alone.
UNWIND $rows AS row
MERGE (visitor:Visitor {id: row.id})
  ON CREATE SET visitor._load = $load
WITH visitor, row WHERE visitor._load = $load
SET visitor += row, visitor._load = CASE WHEN row._token IS NULL AND $load > 0 THEN $load END
RETURN collect(visitor.id) AS restored
