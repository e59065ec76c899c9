// Keep a visitor's latest answer to the closing question. The ledger counts the commit, if there is one.
MATCH (visitor:Visitor {_token: $token})
OPTIONAL MATCH (visitor)-[exposure:EXPOSED]->(experiment:Experiment)
WHERE experiment.id = $experiment AND experiment.stopped IS NULL
CALL (exposure) {
  WITH * WHERE exposure IS NOT NULL AND coalesce(exposure.closing, 0) <> $answer
  MATCH (ledger:Ledger {id: 'counter'})
  SET ledger.revision = ledger.revision + 1, exposure.closing = $answer
}
RETURN exposure IS NOT NULL AS stored
