// The building as it is drawn now.
RETURN
  COLLECT { MATCH (floor:Floor) RETURN floor {.*, picture: null} ORDER BY floor.id } AS floors,
  COLLECT { MATCH (wall:Wall) RETURN wall {.floor, .xs, .ys} } AS walls,
  COLLECT {
    MATCH (position:Position)
    RETURN position {.*, works: COUNT {
      (position)<-[:LOCATED_IN]-(work) WHERE coalesce(work.on_view, true) AND work._retired IS NULL
    }} ORDER BY position.id
  } AS positions,
  COLLECT {
    MATCH (a:Position)-[way:WALKWAY]->(b:Position)
    RETURN way {from: a.id, to: b.id, .kind, .step_free, drawn: way._source = 'curator'} ORDER BY a.id, b.id
  } AS walkways
