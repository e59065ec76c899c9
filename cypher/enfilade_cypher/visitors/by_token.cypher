// The visitor whose token has this hash, with their views, oldest first.
MATCH (visitor:Visitor {_token: $token})
RETURN visitor.id AS id, visitor.party AS party, coalesce(visitor._staff, false) AS staff, COLLECT {
  MATCH (visitor)-[view:VIEWED]->(work:Presentation)
  RETURN view {presentation: work.id, .rating, id: view.event, time: toString(view.time), .seconds}
  ORDER BY view.time, view.order
} AS views
