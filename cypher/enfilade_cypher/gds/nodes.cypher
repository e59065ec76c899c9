// The catalogue's ids, each with the number that GDS knows its node by.
RETURN
  COLLECT { MATCH (n:Presentation) RETURN [toString(n.id), id(n)] } AS presentation,
  COLLECT { MATCH (n:Position) RETURN [toString(n.id), id(n)] } AS position,
  COLLECT { MATCH (n:Theme) RETURN [toString(n.id), id(n)] } AS theme
