// Copy the walk's graph into GDS's memory as $graph. $weights holds the weight of each relationship type.
CALL () {
  // Every catalogue node, since a walk may start at one that has no edge.
  MATCH (a:Presentation|Position|Theme)
  RETURN a, null AS b, 0.0 AS weight, false AS mutual
  UNION ALL
  // The catalogue's edges, once each however many relationships make them.
  MATCH (a)-[edge:LOCATED_IN|HAS_THEME|SIMILAR_TO|SIMILAR_THEME|NEARBY]->(b)
  WITH DISTINCT a, b, type(edge) AS type
  WHERE $weights[type] > 0 AND a.id IS NOT NULL AND b.id IS NOT NULL AND CASE type
    WHEN 'LOCATED_IN' THEN a:Presentation AND b:Position
    WHEN 'HAS_THEME' THEN a:Presentation AND b:Theme
    WHEN 'SIMILAR_TO' THEN a:Presentation AND b:Presentation
    WHEN 'SIMILAR_THEME' THEN a:Theme AND b:Theme
    ELSE a:Position AND b:Position
  END
  RETURN a, b, $weights[type] AS weight, type IN ['LOCATED_IN', 'HAS_THEME'] AS mutual
  UNION ALL
  // One edge for each visitor and work, with the last rating given. Staff and incomplete loads do not count.
  WITH COLLECT { MATCH (load:Load {complete: false}) RETURN load {.id, .first, .last} } AS incomplete
  WHERE $weights.VIEWED > 0
  MATCH (a:Visitor)
  WHERE a.id IS NOT NULL AND NOT coalesce(a._staff, false) AND none(load IN incomplete WHERE coalesce(load.id = a._load, false))
  CALL (a, incomplete) {
    MATCH (a)-[view:VIEWED]->(b:Presentation)
    WHERE b.id IS NOT NULL AND none(load IN incomplete WHERE coalesce(load.first <= view.order <= load.last, false))
    WITH b, view ORDER BY datetime(view.time).epochMillis, view.order
    RETURN b, coalesce(last(collect(toFloatOrNull(view.rating))), 3.0) AS rating
  }
  RETURN a, b, $weights.VIEWED * CASE WHEN rating < 1 THEN 1 WHEN rating > 5 THEN 5 ELSE rating END / 10 AS weight,
    true AS mutual
}
UNWIND CASE WHEN mutual THEN [[a, b], [b, a]] ELSE [[a, b]] END AS ends
RETURN gds.graph.project($graph, ends[0], ends[1], {relationshipProperties: {weight: weight}}).nodeCount AS nodes
