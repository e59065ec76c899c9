// Count this commit in the ledger. That tells guides that it changed, at the most, corrections and the visitors
// that it stamped with the revision, so they need not read the rest again.
MATCH (ledger:Ledger {id: 'counter'})
SET ledger.revision = ledger.revision + 1
