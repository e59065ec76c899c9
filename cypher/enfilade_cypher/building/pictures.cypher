// The pictures of some floors, which the snapshot leaves out for their size.
MATCH (floor:Floor)
WHERE floor.id IN $floors AND floor.picture IS NOT NULL
RETURN floor.id AS floor, floor.picture AS picture, floor.picture_type AS type
