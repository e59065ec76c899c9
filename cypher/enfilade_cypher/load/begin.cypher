// Reserves a block of `order` for $count views, and opens the load that they count with.
MATCH (counter:Ledger {id: 'counter'})
SET counter.order = counter.order + $count
CREATE (load:Load {
  id: coalesce(COLLECT { MATCH (earlier:Load) RETURN max(earlier.id) }[0], 0) + 1,
  source: $source, time: datetime({timezone: 'Z'}), complete: false,
  first: counter.order - $count + 1, last: counter.order, written: 0
})
RETURN load.id AS id, load.first AS first
