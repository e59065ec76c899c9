// Set a picture's scale. What was placed on it stays at the same spot of the picture.
MATCH (floor:Floor {id: $floor}) WHERE floor.picture_width IS NOT NULL
WITH floor, coalesce($metres_per_pixel / floor.metres_per_pixel, 1) AS stretch
SET floor.metres_per_pixel = $metres_per_pixel
WITH floor, stretch
CALL (floor, stretch) {
  MATCH (position:Position {_placed: floor.id})
  SET position.x = position.x * stretch, position.y = position.y * stretch
}
RETURN floor.id AS floor
