// Why these two are linked
// Everything that joins two works: a link, shared words, a curator's word, a theme, a place, visitors.
WITH $work AS id,     // "" by default: a work's id, or nothing for an example
     $other AS second // "" by default: the other work's id, or nothing for the most similar
MATCH (work:Presentation {id: CASE id WHEN '' THEN COLLECT {
  MATCH (example:Presentation) WHERE example.id > '' AND EXISTS { (example)-[:SIMILAR_TO]->() }
  RETURN example.id ORDER BY example.id LIMIT 1
}[0] ELSE id END})
MATCH (other:Presentation {id: CASE second WHEN '' THEN COLLECT {
  MATCH (work)-[edge:SIMILAR_TO]->(like) RETURN like.id ORDER BY edge.similarity DESC, like.id LIMIT 1
}[0] ELSE second END})
CALL (work, other) {
  MATCH path = (work)-[edge:SIMILAR_TO]-(other)
  RETURN 'link' AS what, startNode(edge).id + ' to ' + endNode(edge).id
    + CASE edge._source WHEN 'link' THEN ', from their texts' ELSE ', by a curator' END AS detail,
    edge.similarity AS value, path AS drawing ORDER BY detail
  UNION ALL
  // A word's value is its part of the similarity. Only each work's heaviest words are stored.
  MATCH (a:Measurement {id: 'SIMILAR_TO:' + work.id}), (b:Measurement {id: 'SIMILAR_TO:' + other.id})
  UNWIND range(0, size(a.terms) - 1) AS m
  UNWIND [n IN range(0, size(b.terms) - 1) WHERE b.terms[n] = a.terms[m]] AS n
  RETURN 'shared word' AS what, a.terms[m] AS detail, a.weights[m] * b.weights[n] AS value, null AS drawing
  ORDER BY value DESC, detail LIMIT 10
  UNION ALL
  MATCH (c:Correction) WHERE c.id > 0 AND c.kind ENDS WITH 'link' AND c.undone IS NULL
    AND c.targets IN [[work.id, other.id], [other.id, work.id]]
  RETURN 'correction' AS what, c.kind + coalesce(' by ' + c.author, '') + coalesce(': ' + c.note, '') AS detail,
    c.id AS value, [work, other] AS drawing
  UNION ALL
  MATCH path = (work)-[:HAS_THEME|LOCATED_IN|ABOUT]->(shared)<-[:HAS_THEME|LOCATED_IN|ABOUT]-(other)
  RETURN 'same ' + toLower(labels(shared)[0]) AS what, coalesce(shared.name, shared.id) AS detail,
    null AS value, path AS drawing ORDER BY what, detail
  UNION ALL
  MATCH (work)<-[:VIEWED]-(visitor) WHERE NOT coalesce(visitor._staff, false)
  WITH DISTINCT visitor WHERE EXISTS { (visitor)-[:VIEWED]->(other) }
  RETURN 'visitors' AS what, 'viewed both' AS detail, count(*) AS value, null AS drawing
}
RETURN work.id AS work, other.id AS other, what, detail, value, drawing
