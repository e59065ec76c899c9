// New measurements wait here with no id, so that the transaction that adopts them stays small.
UNWIND $rows AS row
CREATE (measurement:Incoming)
SET measurement = row {.*, id: null}
