// Remove what a curator drew: the walkway between two positions, or one position's place and walkways.
// A junction that they added goes altogether. What came from a file stays.
MATCH (position:Position {id: $positions[0]})
CALL (position) {
  MATCH (position)-[walkway:WALKWAY {_source: 'curator'}]-(other)
  WHERE size($positions) = 1 OR other.id = $positions[1]
  DELETE walkway
}
WITH position WHERE size($positions) = 1 AND position._placed IS NOT NULL
REMOVE position.x, position.y, position._placed
WITH position WHERE position._source = 'curator' AND NOT EXISTS { (position)--() }
DELETE position
