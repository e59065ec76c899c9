// Everything but visitors and what `link` derives: nodes with the relationships that leave them, as columns.
MATCH (node:Presentation|Position|Theme|Exhibit|Floor|Wall|Enfilade|Tuning|Correction|Experiment|Erasure)
WHERE node.id IS NOT NULL
WITH collect(node) AS nodes
CALL (nodes) {
  UNWIND nodes AS node
  MATCH (node)-[edge]->(other)
  WHERE coalesce(edge._source, '') <> 'link' AND edge._correction IS NULL
  RETURN collect([elementId(edge), type(edge), elementId(node), elementId(other), properties(edge)]) AS edges
}
RETURN [node IN nodes | [elementId(node), labels(node), properties(node)]] AS nodes, edges
