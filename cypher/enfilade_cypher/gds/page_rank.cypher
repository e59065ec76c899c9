// Personalized PageRank from sources of mass one each, for exactly this many iterations, as two columns.
CALL gds.pageRank.stream($graph, {
  sourceNodes: $sources, maxIterations: $iterations, dampingFactor: $damping, tolerance: 0,
  relationshipWeightProperty: 'weight', logProgress: false
})
YIELD nodeId, score
WHERE score > 0 AND nodeId IN $wanted
RETURN collect(nodeId) AS nodes, collect(score) AS scores
