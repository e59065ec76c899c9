// Takes back an unfinished load. Its node goes last, so what is left of it never counts.
// The first statement waits for any batch that was still committing when its load died.
MATCH (load:Load {id: $load})
SET load.written = 0;
MATCH (:Visitor)-[view:VIEWED]->() WHERE $first <= view.order <= $last
CALL (view) { DELETE view } IN TRANSACTIONS OF 50000 ROWS;
MATCH (visitor:Visitor {_load: $load}) WHERE NOT EXISTS { (visitor)-[:VIEWED]->() }
CALL (visitor) { DETACH DELETE visitor } IN TRANSACTIONS OF 50000 ROWS;
MATCH (load:Load {id: $load})
DELETE load
