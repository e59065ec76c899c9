// Every link of one derived type, as pairs of ids.
MATCH (start)-[edge:SIMILAR_TO|SIMILAR_THEME|NEARBY]->(end) WHERE type(edge) = $type
RETURN collect([start.id, end.id]) AS pairs
