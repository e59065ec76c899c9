// Store a view unless its event id is already there. The ledger is locked first, so no two calls can both miss it.
MATCH (visitor:Visitor {_token: $token}), (ledger:Ledger {id: 'counter'})
SET ledger.revision = ledger.revision + 1, ledger.order = ledger.order + 1
WITH visitor, ledger
OPTIONAL MATCH (work:Presentation {id: $presentation})
WITH visitor, ledger, work,
  EXISTS { (visitor)-[:VIEWED {event: $event}]->() } AS repeated,
  COUNT { (visitor)-[:VIEWED]->() } >= $most AS full,
  // A phone's clock is believed only within the life of the visitor.
  CASE
    WHEN $time IS NULL OR $time > datetime() THEN datetime()
    WHEN $time < visitor._created THEN visitor._created
    ELSE $time
  END AS time
CALL (*) {
  WITH * WHERE work IS NOT NULL AND NOT repeated AND NOT full
  CREATE (visitor)-[:VIEWED {event: $event, rating: $rating, time: time, seconds: $seconds, order: ledger.order}]->(work)
  SET visitor._revision = ledger.revision
}
RETURN work IS NOT NULL AS known, repeated, full
