// How many commits only added views or scores, and which loads count.
RETURN
  coalesce(COLLECT { MATCH (ledger:Ledger {id: 'counter'}) RETURN ledger.revision }[0], 0) AS revision,
  COUNT { (:Load {complete: true}) } AS loads,
  COLLECT { MATCH (load:Load {complete: false}) RETURN load {.id, .first, .last} } AS incomplete
