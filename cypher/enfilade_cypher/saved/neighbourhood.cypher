// A work's neighbourhood
// Its position, exhibit and themes, and the works linked to it or from it, closest first.
WITH $work AS id,   // "" by default: a work's id, or nothing for an example
     $most AS most  // 12 by default: the most similar works to show
MATCH (work:Presentation {id: CASE id WHEN '' THEN COLLECT {
  MATCH (example:Presentation) WHERE example.id > '' AND EXISTS { (example)-[:SIMILAR_TO]->() }
  RETURN example.id ORDER BY example.id LIMIT 1
}[0] ELSE id END})
CALL (work) {
  MATCH (work)-[edge:SIMILAR_TO]-(other)
  WITH other, collect(edge) AS edges, max(CASE edge._source WHEN 'link' THEN edge.similarity ELSE 2 END) AS closeness
  ORDER BY closeness DESC, other.id
  RETURN collect({other: other, edges: edges}) AS similar
}
UNWIND COLLECT {
  MATCH (work)-[edge:LOCATED_IN|ABOUT|HAS_THEME]->(other)
  RETURN {other: other, edges: [edge]} ORDER BY type(edge) DESC, other.id
} + similar[..most] AS link
RETURN work.id AS work, type(link.edges[0]) AS link, link.other.id AS id,
  coalesce(link.other.title, link.other.name) AS name, link.edges[0].similarity AS similarity,
  [work, link.other, link.edges] AS drawing
