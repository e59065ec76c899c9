// NEARBY joins a position to its nearest by walking distance, and to more of them on a tie, in the order
// of their ids. It need not be mutual. Junctions, which show no work, have no measurement and no link.
// Paste this into Browser as it is. To try other values, type numbers in place of the two settings.
MATCH (museum:Enfilade)
WITH museum.nearby AS nearest,   // such as 4; the nearest 50 are stored
     museum.nearby_most AS most  // such as 8: how many on a tie

MATCH (position:Position)
OPTIONAL MATCH (measured:Measurement {id: 'NEARBY:' + position.id})
WITH position, measured,
  [n IN range(0, coalesce(size(measured.others), 0) - 1)
    WHERE n < nearest OR nearest > 0 AND n < most AND measured.values[n] = measured.values[nearest - 1]
  ] AS chosen

// Delete what no longer holds. Links made by hand stay.
CALL (position, measured, chosen) {
  MATCH (position)-[edge:NEARBY {_source: 'link'}]->(other)
  WHERE NOT other.id IN [n IN chosen | measured.others[n]]
  DELETE edge
  RETURN count(*) AS deleted
}

// Create what is missing, and keep each distance up to date.
CALL (position, measured, chosen) {
  UNWIND chosen AS n
  MATCH (other:Position {id: measured.others[n]})
  WITH other, measured.values[n] AS metres, NOT EXISTS { (position)-[:NEARBY]->(other) } AS missing
  MERGE (position)-[edge:NEARBY]->(other)
    ON CREATE SET edge._source = 'link', edge.metres = metres
  FOREACH (_ IN CASE WHEN edge._source = 'link' AND edge.metres <> metres THEN [1] END |
    SET edge.metres = metres)
  RETURN sum(toInteger(missing)) AS created
}
RETURN sum(created) AS created, sum(deleted) AS deleted
