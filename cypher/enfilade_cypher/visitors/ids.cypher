// Every visitor's id.
MATCH (visitor:Visitor) WHERE visitor.id IS NOT NULL
RETURN collect(visitor.id) AS ids
