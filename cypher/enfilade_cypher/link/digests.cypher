// A digest of each stored measurement, and of the texts that they were taken from.
MATCH (lock:Ledger {id: 'load'})
RETURN lock.measured AS measured,
  COLLECT { MATCH (measurement:Measurement) RETURN [measurement.id, measurement.digest] } AS digests
