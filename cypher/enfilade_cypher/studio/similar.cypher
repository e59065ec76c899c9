// A work's SIMILAR_TO links, the curators' first and then the strongest, with the words that weigh most in each.
MATCH (work:Presentation {id: $id})-[edge:SIMILAR_TO]->(other:Presentation)
WITH work, edge, other, coalesce(edge._source, 'curator') = 'curator' AS curated
ORDER BY curated DESC, edge.similarity DESC, other.id LIMIT $most
OPTIONAL MATCH (ours:Measurement {id: 'SIMILAR_TO:' + work.id}), (theirs:Measurement {id: 'SIMILAR_TO:' + other.id})
RETURN other.id AS id, other.title AS name, edge.similarity AS similarity, curated, COLLECT {
  UNWIND range(0, coalesce(size(ours.terms), 0) - 1) AS a
  UNWIND [b IN range(0, coalesce(size(theirs.terms), 0) - 1) WHERE theirs.terms[b] = ours.terms[a]] AS b
  RETURN ours.terms[a] ORDER BY ours.weights[a] * theirs.weights[b] DESC LIMIT 6
} AS words
