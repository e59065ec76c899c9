// Works and measurements that were never admitted, and measurements that have been replaced.
MATCH (node:Incoming)
CALL (node) { DETACH DELETE node } IN TRANSACTIONS OF 2000 ROWS
