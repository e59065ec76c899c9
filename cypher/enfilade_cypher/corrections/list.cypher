// List the corrections
// Newest first, with the titles or names of what it is about.
MATCH (c:Correction)
RETURN c.id AS number, c.kind AS kind, c.targets AS targets,
  [id IN c.targets | coalesce(CASE WHEN c.kind STARTS WITH 'close'
    THEN COLLECT { MATCH (position:Position {id: id}) RETURN position.name }[0]
    ELSE COLLECT { MATCH (work:Presentation {id: id}) RETURN work.title }[0] END, id)] AS titles,
  c.name AS name, c.from AS from, c.until AS until,
  c.time AS time, c.author AS author, c.note AS note, c.undone AS undone
ORDER BY number DESC
