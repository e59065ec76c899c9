// All that is stored about one visitor: their properties, and every relationship that they have.
MATCH (visitor:Visitor {id: $id})
RETURN properties(visitor) AS properties, COLLECT {
  MATCH (visitor)-[edge]-(other)
  RETURN {type: type(edge), other: other.id, properties: properties(edge)}
  ORDER BY type(edge), edge.time, edge.order, edge.rank
} AS edges
