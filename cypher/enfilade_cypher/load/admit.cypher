// The new works that this load's views already point at become presentations.
UNWIND $rows AS row
MATCH (work:Incoming {id: row.id})
REMOVE work:Incoming
SET work:Presentation, work = row
