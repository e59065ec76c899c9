// Some visitors' parties, and their views as columns. With $everything, each view's other properties too.
UNWIND $visitors AS id
MATCH (visitor:Visitor {id: id})
WITH collect(visitor) AS visitors
CALL (visitors) {
  UNWIND visitors AS visitor
  MATCH (visitor)-[view:VIEWED]->(work:Presentation)
  // `collect` drops a null, which would shift its column, so NaN or $never stands in.
  RETURN collect(visitor.id) AS visitor, collect(toString(work.id)) AS presentation,
    collect(coalesce(toFloatOrNull(view.rating), NaN)) AS rating,
    collect(coalesce(toFloatOrNull(view.seconds), NaN)) AS seconds,
    collect(CASE WHEN view.time IS :: ZONED DATETIME NOT NULL
      THEN view.time.epochSeconds * 1000000 + view.time.microsecond ELSE $never END) AS time,
    collect(CASE WHEN $everything THEN coalesce(toIntegerOrNull(view.order), $never) END) AS order,
    collect(CASE WHEN $everything
      THEN [name IN keys(view) WHERE NOT name IN ['rating', 'seconds', 'time', 'order'] | [name, view[name]]]
    END) AS others
}
RETURN visitor, presentation, rating, seconds, time, order, others,
  [known IN visitors | known.id] AS known, [known IN visitors | toStringOrNull(known.party)] AS parties
