// SIMILAR_THEME joins themes whose centroids, the means of their works' term weights, have a cosine
// above a threshold. Paste this into Browser as it is, or type a number in place of the setting.
MATCH (museum:Enfilade)
WITH museum.similar_theme AS threshold  // such as 0.5; cosines are stored down to 0.05

MATCH (theme:Theme)
OPTIONAL MATCH (measured:Measurement {id: 'SIMILAR_THEME:' + theme.id})
WITH theme, measured,
  [n IN range(0, coalesce(size(measured.others), 0) - 1) WHERE measured.values[n] > threshold] AS chosen

// Delete what no longer holds. Links made by hand stay.
CALL (theme, measured, chosen) {
  MATCH (theme)-[edge:SIMILAR_THEME {_source: 'link'}]->(other)
  WHERE NOT other.id IN [n IN chosen | measured.others[n]]
  DELETE edge
  RETURN count(*) AS deleted
}

// Create what is missing, and keep each cosine up to date.
CALL (theme, measured, chosen) {
  UNWIND chosen AS n
  MATCH (other:Theme {id: measured.others[n]})
  WITH other, measured.values[n] AS cosine, NOT EXISTS { (theme)-[:SIMILAR_THEME]->(other) } AS missing
  MERGE (theme)-[edge:SIMILAR_THEME]->(other)
    ON CREATE SET edge._source = 'link', edge.similarity = cosine
  FOREACH (_ IN CASE WHEN edge._source = 'link' AND edge.similarity <> cosine THEN [1] END |
    SET edge.similarity = cosine)
  RETURN sum(toInteger(missing)) AS created
}
RETURN sum(created) AS created, sum(deleted) AS deleted
