// The catalogue's edges, as columns of node numbers for each type.
MATCH (a)-[edge:LOCATED_IN|HAS_THEME|ABOUT|SIMILAR_TO|SIMILAR_THEME|NEARBY]->(b)
RETURN type(edge) AS type, collect(id(a)) AS starts, collect(id(b)) AS ends,
  collect(coalesce(toFloatOrNull(edge.similarity), 1.0)) AS values
