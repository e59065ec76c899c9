// Every node but visitors and corrections, as one row. A node with no id cannot be asked for, so it is left out.
RETURN
  COLLECT { MATCH (n:Enfilade) RETURN properties(n) } AS settings,
  COLLECT { MATCH (n:Presentation) WHERE n.id IS NOT NULL RETURN [id(n), properties(n)] } AS works,
  COLLECT { MATCH (n:Position) WHERE n.id IS NOT NULL RETURN [id(n), properties(n)] } AS positions,
  COLLECT { MATCH (n:Theme) WHERE n.id IS NOT NULL RETURN [id(n), properties(n)] } AS themes,
  COLLECT { MATCH (n:Exhibit) WHERE n.id IS NOT NULL RETURN [id(n), properties(n)] } AS exhibits,
  COLLECT { MATCH (n:Wall) RETURN n {.floor, .xs, .ys} ORDER BY n.id } AS walls,
  COLLECT { MATCH (n:Floor) RETURN n {.*, picture: null} ORDER BY n.id } AS floors,
  COLLECT { MATCH (n:Tuning) RETURN n {.method, .mode, .settings} } AS tuned,
  COLLECT { MATCH (n:Experiment) WHERE n.stopped IS NULL RETURN n.design ORDER BY n.created DESC }[0] AS experiment,
  COLLECT {
    MATCH (a:Position)-[w:WALKWAY]->(b:Position) WHERE a.id IS NOT NULL AND b.id IS NOT NULL
    RETURN w {.*, from: toString(a.id), to: toString(b.id)} ORDER BY a.id, b.id, w.metres
  } AS walkways
