// Free a projection, if it is there.
CALL gds.graph.drop($graph, false) YIELD graphName
RETURN graphName
