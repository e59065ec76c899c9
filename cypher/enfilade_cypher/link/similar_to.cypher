// SIMILAR_TO joins a work to the works whose title and text have a TF-IDF cosine above a threshold.
// Paste this into Browser as it is. To try other values, type numbers in place of the two settings.
MATCH (museum:Enfilade)
WITH museum.similar_to AS threshold,  // such as 0.3; cosines are stored down to 0.05
     museum.similar_to_most AS most   // such as 10; the best 50 are stored

// Where a curator has spoken about a pair, their latest word holds, both ways.
CALL () {
  MATCH (correction:Correction)
  WHERE correction.kind IN ['link', 'unlink'] AND correction.undone IS NULL
  UNWIND [correction.targets[0..2], [correction.targets[1], correction.targets[0]]] AS pair
  WITH pair, correction ORDER BY correction.id
  WITH pair, last(collect(correction)) AS correction
  RETURN collect({work: pair[0], other: pair[1], kind: correction.kind, id: correction.id}) AS rulings
}

// A link made by hand cannot be derived again, so it waits as UNLINKED for as long as it is forbidden.
WITH threshold, most, rulings, [ruling IN rulings WHERE ruling.kind = 'unlink' | [ruling.work, ruling.other]] AS pairs
CALL (pairs) {
  MATCH (work)-[kept:UNLINKED]->(other) WHERE NOT [work.id, other.id] IN pairs
  CREATE (work)-[edge:SIMILAR_TO]->(other)
  SET edge = properties(kept)
  DELETE kept
}
CALL (pairs) {
  UNWIND pairs AS pair
  MATCH (work:Presentation {id: pair[0]})-[edge:SIMILAR_TO]->(other:Presentation {id: pair[1]})
  WHERE coalesce(edge._source, '') <> 'link' AND edge._correction IS NULL
  CREATE (work)-[kept:UNLINKED]->(other)
  SET kept = properties(edge)
}

MATCH (work:Presentation)
OPTIONAL MATCH (measured:Measurement {id: 'SIMILAR_TO:' + work.id}) WHERE work._retired IS NULL
WITH work, threshold, most, coalesce(measured.others, []) AS others, measured.values AS cosines,
  [ruling IN rulings WHERE ruling.work = work.id] AS rulings
WITH work, others, cosines, [ruling IN rulings WHERE ruling.kind = 'link'] AS added,
  [ruling IN rulings WHERE ruling.kind = 'unlink' | ruling.other] AS forbidden,
  [n IN range(0, size(others) - 1)
    WHERE cosines[n] > threshold AND none(ruling IN rulings WHERE ruling.other = others[n])][..most] AS chosen

// Most works already have just the links that they should.
WHERE added <> [] OR forbidden <> [] OR [n IN chosen | [others[n], cosines[n], 'link']] <> COLLECT {
  MATCH (work)-[edge:SIMILAR_TO]->(other)
  RETURN [other.id, edge.similarity, edge._source] ORDER BY edge.similarity DESC, other.id
}

// Delete what no longer holds. A link made by hand goes only if a curator has forbidden it.
CALL (work, others, chosen, added, forbidden) {
  WITH [n IN chosen | others[n]] AS wanted
  MATCH (work)-[edge:SIMILAR_TO]->(other:Presentation)
  WHERE other.id IN forbidden
    OR edge._source = 'link' AND NOT other.id IN wanted
    OR edge._correction IS NOT NULL AND NOT edge._correction IN [ruling IN added | ruling.id]
  DELETE edge
  RETURN count(*) AS deleted
}

// Create what is missing, and keep each cosine up to date.
CALL (work, others, cosines, chosen, added) {
  WITH COLLECT { MATCH (work)-[edge:SIMILAR_TO]->(other) RETURN [other.id, edge] } AS linked
  WITH linked, [link IN linked | link[0]] AS ids
  CALL (linked, others, cosines, chosen) {
    UNWIND linked AS link
    WITH link[1] AS edge, [n IN chosen WHERE others[n] = link[0] | cosines[n]][0] AS cosine
    WHERE edge._source = 'link' AND edge.similarity <> cosine
    SET edge.similarity = cosine
  }
  UNWIND [n IN chosen WHERE NOT others[n] IN ids | {id: others[n], cosine: cosines[n], source: 'link'}]
    + [ruling IN added WHERE NOT ruling.other IN ids | {
        id: ruling.other, source: 'curator', correction: ruling.id,
        cosine: [n IN range(0, size(others) - 1) WHERE others[n] = ruling.other | cosines[n]][0]
      }] AS missing
  MATCH (other:Presentation {id: missing.id})
  WHERE other._retired IS NULL AND work._retired IS NULL OR missing.source = 'curator'
  CREATE (work)-[:SIMILAR_TO {
    similarity: missing.cosine, _source: missing.source, _correction: missing.correction
  }]->(other)
  RETURN count(*) AS created
}
RETURN sum(created) AS created, sum(deleted) AS deleted
