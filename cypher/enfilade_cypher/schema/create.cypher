// An empty museum: its format and settings, the counters, and the node that a load locks.
MERGE (museum:Enfilade {id: 'enfilade'})
  ON CREATE SET museum += $settings, museum.format = $format
MERGE (counter:Ledger {id: 'counter'})
  ON CREATE SET counter.order = 0, counter.revision = 0
MERGE (:Ledger {id: 'load'})
