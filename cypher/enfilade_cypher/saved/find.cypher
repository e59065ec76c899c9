// Find a work's id
// Works whose title holds some words, or whose id or label number is exactly them.
WITH $words AS words,  // "" by default: part of a title, an id or a label number
     $most AS most     // 50 by default: the most rows to show
MATCH (work:Presentation)
WHERE words IN [work.id, work.label] OR toLower(toString(work.title)) CONTAINS toLower(words)
WITH work, most ORDER BY work.id <> words, work.title, work.id
WITH most, collect(work) AS works
UNWIND works[..most] AS work
RETURN work.id AS id, work.title AS title, work.label AS label,
  [(work)-[:LOCATED_IN]->(position) | position.id][0] AS position
