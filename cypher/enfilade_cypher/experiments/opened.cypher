// Note, once, that a visitor in a running experiment opened a work. The ledger counts the commit, if there is one.
MATCH (visitor:Visitor {_token: $token})
OPTIONAL MATCH (work:Presentation {id: $presentation})
WITH visitor, work,
  EXISTS { (visitor)-[:EXPOSED]->(experiment:Experiment WHERE experiment.id = $experiment AND experiment.stopped IS NULL) } AS exposed,
  COLLECT { MATCH (visitor)-[:OPENED {experiment: $experiment}]->(other) RETURN other.id } AS opened
WITH *, exposed AND work IS NOT NULL AND ($presentation IN opened OR size(opened) < $most) AS stored
CALL (*) {
  WITH * WHERE stored AND NOT $presentation IN opened
  MATCH (ledger:Ledger {id: 'counter'})
  SET ledger.revision = ledger.revision + 1
  MERGE (visitor)-[opening:OPENED {experiment: $experiment}]->(work)
    ON CREATE SET opening.time = datetime()
}
RETURN stored, exposed AND work IS NULL AS unknown
