// Rooms by traffic
// How many visitors viewed something in each room. Staff, and views of a work before it moved, are left out.
WITH $since AS since  // "" by default: a date such as 2031-03-01, or nothing for all views
WITH datetime(nullIf(since, '')) AS since
MATCH (position:Position)<-[:LOCATED_IN]-(work)
WITH since, position.building AS building, position.floor AS floor,
  coalesce(position.room, position.name, position.id) AS room, collect(work) AS works
CALL (since, works) {
  UNWIND works AS work
  MATCH (work)<-[view:VIEWED]-(visitor)
  WHERE (since IS NULL OR view.time >= since) AND NOT coalesce(visitor._staff, false)
    AND (work._moved IS NULL OR view.time IS NULL OR view.time > work._moved)
  RETURN count(DISTINCT visitor) AS visitors, count(view) AS views
}
RETURN room, floor, size(works) AS works, visitors, views
ORDER BY visitors DESC, room, floor
