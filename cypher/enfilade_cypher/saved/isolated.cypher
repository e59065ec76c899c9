// Isolated nodes
// Works with no position, theme or similar work, and positions, themes and exhibits that nothing is joined to.
CALL () {
  MATCH (node:Presentation)
  WHERE node._retired IS NULL AND NOT EXISTS { (node)-[:LOCATED_IN|HAS_THEME|SIMILAR_TO]-() }
  RETURN node
  UNION ALL
  MATCH (node:Position|Theme|Exhibit) WHERE NOT EXISTS { (node)--() }
  RETURN node
}
RETURN labels(node)[0] AS kind, node.id AS id, coalesce(node.title, node.name) AS name, node AS drawing
ORDER BY kind, id
