// Draw walkways. One that a curator drew between the same two positions is replaced.
UNWIND $ways AS way
MATCH (a:Position {id: way.from}), (b:Position {id: way.to})
MERGE (a)-[walkway:WALKWAY {_source: 'curator'}]-(b)
SET walkway.kind = way.kind, walkway.step_free = way.step_free
RETURN count(*) AS drawn
