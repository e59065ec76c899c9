// A visitor's path and recommendations
// What they viewed, in order and where, then what `enfilade score` last stored for them.
WITH $visitor AS id  // "" by default: a visitor's id, or nothing for an example
MATCH (visitor:Visitor {id: CASE id WHEN '' THEN COLLECT {
  MATCH (example:Visitor) WHERE example.id > '' AND EXISTS { (example)-[:VIEWED]->() }
  RETURN example.id ORDER BY example.id LIMIT 1
}[0] ELSE id END})
MATCH path = (visitor)-[edge:VIEWED|RECOMMENDED]->(work)
OPTIONAL MATCH place = (work)-[:LOCATED_IN]->(position)
RETURN visitor.id AS visitor, toLower(type(edge)) AS what, work.id AS id, work.title AS title,
  position.id AS position, edge.time AS time, edge.rating AS rating, edge.rank AS rank, edge.reason AS reason,
  [path, place] AS drawing
ORDER BY what DESC, time, edge.order, rank
