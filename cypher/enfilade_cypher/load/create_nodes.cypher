// New nodes of one label, and their element ids in the same order.
UNWIND $rows AS row
CREATE (node:$($label))
SET node = row
RETURN collect(elementId(node)) AS elements
