// Give a floor its picture. A sharper scan of the same plan keeps the width that the old one had in metres.
MERGE (floor:Floor {id: $floor})
  ON CREATE SET floor._source = 'curator'
SET floor.metres_per_pixel = floor.metres_per_pixel * floor.picture_width / $width
SET floor.picture = $picture, floor.picture_type = $type, floor.picture_width = $width, floor.picture_height = $height
