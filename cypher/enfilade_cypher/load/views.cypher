// One batch of views, as columns grouped by visitor: visitor n has the rows from $starts[n] up to
// $starts[n + 1], and $work numbers the elements of $works.
MATCH (load:Load {id: $load, complete: false})
WITH load, COLLECT {
  UNWIND $works AS element
  OPTIONAL MATCH (work) WHERE elementId(work) = element
  RETURN work
} AS works
UNWIND range(0, size($visitors) - 1) AS n
MERGE (visitor:Visitor {id: $visitors[n]})
  ON CREATE SET visitor._load = $load, visitor.party = $parties[n]
WITH load, works, visitor, n
UNWIND range($starts[n], $starts[n + 1] - 1) AS row
WITH load, visitor, row, works[$work[row]] AS work
CREATE (visitor)-[view:VIEWED {
  order: $order[row],
  rating: $rating[row],
  seconds: $seconds[row],
  time: CASE WHEN $time[row] IS NOT NULL THEN $epoch + duration({microseconds: $time[row]}) END
}]->(work)
FOREACH (others IN $others[row..row + 1] | SET view += others)
// The load's lock comes last, so that one batch is worked out while another commits.
WITH load, count(*) AS written
SET load.written = load.written + written
