// Every visitor who counts.
WITH COLLECT { MATCH (load:Load {complete: false}) RETURN load.id } AS unfinished
MATCH (visitor:Visitor) WHERE visitor.id IS :: STRING NOT NULL
  AND NOT coalesce(visitor._load IN unfinished, false)
RETURN collect(properties(visitor)) AS visitors
