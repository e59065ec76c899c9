// The views whose rating is their `stars` rounded up, as columns. Three and a half stars are not a like.
MATCH (visitor:Visitor)-[view:VIEWED]->(work:Presentation)
WHERE view.stars < view.rating AND view.rating = ceil(toFloatOrNull(view.stars))
RETURN collect(toString(visitor.id)) AS visitors, collect(toString(work.id)) AS works, collect(view.stars) AS stars;
