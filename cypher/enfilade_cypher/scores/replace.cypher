// Replace some visitors' recommendations. Each list is whole in one transaction, and names works by their
// place in $works, which are looked up once.
WITH [id IN $works | COLLECT { MATCH (work:Presentation {id: id}) RETURN work }[0]] AS works
UNWIND $lists AS list
MATCH (visitor:Visitor {id: list[0]})
// Take the visitor's lock before reading, so that two runs at once leave one list.
SET visitor._lock = true
REMOVE visitor._lock
WITH works, list, visitor
CALL (visitor) {
  MATCH (visitor)-[old:RECOMMENDED]->()
  DELETE old
}
UNWIND range(0, size(list[1]) - 1) AS place
WITH visitor, list, place, works[list[1][place]] AS work WHERE work IS NOT NULL
CREATE (visitor)-[:RECOMMENDED {
  rank: place + 1, score: list[2][place], method: $method, reason: $reasons[list[3][place]]
}]->(work);
// Scores are no part of the snapshot; counting this commit tells a guide so.
MATCH (ledger:Ledger {id: 'counter'})
SET ledger.revision = ledger.revision + 1
