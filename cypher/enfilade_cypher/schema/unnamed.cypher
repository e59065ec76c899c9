// The labels that Browser must caption by id, as most of their nodes have no name.
MATCH (node:Position|Theme|Exhibit)
WITH labels(node)[0] AS label, count(node.name) AS named, count(*) AS nodes
WHERE 2 * named < nodes
RETURN collect(label) AS labels
