// Note that a visitor met their arm, and the works that it suggested and they had not yet viewed.
// With nothing new, nothing is committed. Otherwise the ledger counts the commit, and its lock orders rival calls.
MATCH (visitor:Visitor {id: $visitor}), (experiment:Experiment {id: $experiment})
WHERE experiment.stopped IS NULL
WITH visitor, experiment,
  COLLECT { MATCH (visitor)-[:SHOWN {experiment: $experiment}]->(work) RETURN work.id } AS shown,
  COLLECT { MATCH (visitor)-[:VIEWED]->(work) RETURN work.id } AS viewed
WITH visitor, experiment,
  CASE WHEN size(shown) < $most THEN [id IN $works WHERE NOT id IN shown AND NOT id IN viewed] ELSE [] END AS new
WHERE new <> [] OR NOT EXISTS { (visitor)-[:EXPOSED]->(experiment) }
MATCH (ledger:Ledger {id: 'counter'})
SET ledger.revision = ledger.revision + 1
MERGE (visitor)-[exposure:EXPOSED]->(experiment)
  ON CREATE SET exposure.arm = $arm, exposure.time = datetime()
WITH visitor, new, $most - COUNT { (visitor)-[:SHOWN {experiment: $experiment}]->() } AS room WHERE room > 0
UNWIND new[..room] AS id
MATCH (work:Presentation {id: id})
MERGE (visitor)-[showing:SHOWN {experiment: $experiment}]->(work)
  ON CREATE SET showing.time = datetime()
