// The waiting measurements take the place of the $outdated ones, which are swept afterwards.
UNWIND $outdated AS id
MATCH (measurement:Measurement {id: id})
REMOVE measurement:Measurement, measurement.id, measurement.kind
SET measurement:Incoming;
MATCH (measurement:Incoming) WHERE measurement.kind IS NOT NULL
REMOVE measurement:Incoming
SET measurement:Measurement, measurement.id = measurement.kind + ':' + toString(measurement.of);
// Notes which texts they were taken from.
MATCH (lock:Ledger {id: 'load'}) WHERE coalesce(lock.measured, '') <> $measured
SET lock.measured = $measured
