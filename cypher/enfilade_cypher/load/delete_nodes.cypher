// Nodes that nothing names any more. One that someone has attached anything else to stays.
UNWIND $rows AS row
MATCH (node) WHERE elementId(node) = row.element AND node.id = row.id
  AND NOT EXISTS { (node)-[edge]-() WHERE coalesce(edge._source, '') <> 'link' }
DETACH DELETE node
