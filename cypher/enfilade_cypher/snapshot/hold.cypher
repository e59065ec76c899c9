// Keeps back every write that the ledger counts, until this transaction is rolled back.
MATCH (ledger:Ledger {id: 'counter'})
SET ledger.held = true
