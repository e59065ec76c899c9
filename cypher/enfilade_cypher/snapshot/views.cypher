// Some visitors' views, as columns. `collect` drops nulls, which would shift a column, so NaN stands in.
MATCH (visitor) WHERE id(visitor) IN $nodes
MATCH (visitor)-[view:VIEWED]->(work)
RETURN collect(id(visitor)) AS visitors, collect(id(work)) AS works,
  collect(coalesce(toFloatOrNull(view.rating), NaN)) AS ratings,
  collect(coalesce(datetime(view.time).epochMillis, NaN)) AS times,
  collect(coalesce(toFloatOrNull(view.seconds), NaN)) AS seconds,
  collect(coalesce(view.order, NaN)) AS orders
