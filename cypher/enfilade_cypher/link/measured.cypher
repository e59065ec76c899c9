// Drops the measurements of what is gone, and notes which texts the rest were taken from.
UNWIND $gone AS id
MATCH (measurement:Measurement {id: id})
DELETE measurement;
MATCH (lock:Ledger {id: 'load'}) WHERE coalesce(lock.measured, '') <> $measured
SET lock.measured = $measured
