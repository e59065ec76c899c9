// How many commits the ledger has counted, the corrections that stand, and which loads count.
RETURN
  coalesce(COLLECT { MATCH (ledger:Ledger {id: 'counter'}) RETURN ledger.revision }[0], 0) AS revision,
  COLLECT { MATCH (n:Correction) WHERE n.undone IS NULL RETURN properties(n) ORDER BY n.id } AS corrections,
  COUNT { (:Load {complete: true}) } AS loads,
  COLLECT { MATCH (load:Load {complete: false}) RETURN load {.id, .first, .last} } AS incomplete
