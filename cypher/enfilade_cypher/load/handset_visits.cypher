// The stored visits of some handsets that lasted until $since or later, with their first and last times.
UNWIND $handsets AS handset
MATCH (visitor:Visitor)-[view:VIEWED]->() WHERE visitor.id STARTS WITH handset + '@'
WITH visitor, min(view.time) AS first, max(view.time) AS last
WHERE last >= $since
RETURN visitor.id AS visitor, first, last
