// Visitors whose last known moment is before a time: those of the live guide, or everyone.
// Someone from a file with no timed view is as old as their load.
MATCH (visitor:Visitor) WHERE $everyone OR visitor._token IS NOT NULL
CALL (visitor) {
  MATCH (visitor)-[view:VIEWED]->()
  RETURN max(view.time) AS last
}
WITH visitor, coalesce(last, visitor._created, COLLECT { MATCH (load:Load {id: visitor._load}) RETURN load.time }[0]) AS last
WHERE last < $before
RETURN collect(visitor.id) AS ids
