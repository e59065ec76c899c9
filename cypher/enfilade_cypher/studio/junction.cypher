// A point that holds no work, for a walk to turn at: a corridor, a landing, the entrance.
MERGE (position:Position {id: $id})
  ON CREATE SET position.name = $name, position._source = 'curator'
