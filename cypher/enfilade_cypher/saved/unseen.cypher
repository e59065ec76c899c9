// Works that nobody sees
// Works on view with no visitor's view. Where nothing at their position has one either, they are not measured.
MATCH (work:Presentation)
WHERE work._retired IS NULL AND coalesce(work.on_view, true) <> false
  AND NOT EXISTS { (work)<-[:VIEWED]-(visitor) WHERE NOT coalesce(visitor._staff, false) }
OPTIONAL MATCH (work)-[:LOCATED_IN]->(position)
WITH position, collect(work) AS works
WITH position, works, EXISTS {
  (position)<-[:LOCATED_IN]-()<-[:VIEWED]-(visitor) WHERE NOT coalesce(visitor._staff, false)
} AS measured
UNWIND works AS work
RETURN work.id AS id, work.title AS title, position.id AS position,
  CASE WHEN measured THEN 'not seen' ELSE 'not measured' END AS finding
ORDER BY finding DESC, position, id
