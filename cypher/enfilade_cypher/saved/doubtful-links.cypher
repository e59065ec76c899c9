// Links worth a second look
// Links made from texts between works that share no theme and no exhibit, weakest first.
WITH $most AS most  // 20 by default: the most pairs to show
UNWIND COLLECT {
  MATCH (work:Presentation)-[edge:SIMILAR_TO {_source: 'link'}]->(other)
  WHERE NOT EXISTS { (work)-[:HAS_THEME|ABOUT]->()<-[:HAS_THEME|ABOUT]-(other) }
    AND (work.id < other.id OR NOT EXISTS { (other)-[:SIMILAR_TO]->(work) })
  RETURN edge ORDER BY edge.similarity, work.id, other.id
}[..most] AS edge
WITH startNode(edge) AS work, endNode(edge) AS other, edge
OPTIONAL MATCH (a:Measurement {id: 'SIMILAR_TO:' + work.id}), (b:Measurement {id: 'SIMILAR_TO:' + other.id})
RETURN work.id AS work, work.title AS title, other.id AS other, other.title AS other_title,
  edge.similarity AS similarity, [word IN a.terms WHERE word IN b.terms][..4] AS shared_words,
  [work, edge, other] AS drawing
ORDER BY similarity, work, other
