// Put positions at a point of a floor. `_placed` names the floor whose picture they were placed on.
MATCH (position:Position) WHERE position.id IN $positions
SET position.x = $x, position.y = $y, position._placed = $floor,
  position.floor = coalesce(position.floor, nullIf($floor, ''))
RETURN position.id AS id
