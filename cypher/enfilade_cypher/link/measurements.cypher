// Stores what Python measured.
UNWIND $rows AS row
MERGE (measurement:Measurement {id: row.id})
SET measurement = row
