// Make a correction
// Its kind is link or unlink (two works), feature or hide (a work), close (a position), close-walkway (two
// positions), or tour (works in order, and a name). All but links may have dates, as `from` and `until`.
WITH $correction AS asked  // {kind: 'unlink', targets: ['ID', 'ID'], author: '', note: ''} by default: fill it in
MATCH (museum:Enfilade {id: 'enfilade'})
// This lock keeps two curators from taking one number.
SET museum._lock = true
REMOVE museum._lock
WITH asked, asked.kind AS kind, coalesce(asked.targets, []) AS targets
WITH asked, kind, targets, datetime(asked.from) AS from, datetime(asked.until) AS until,
  {link: 2, unlink: 2, feature: 1, hide: 1, close: 1, `close-walkway`: 2, tour: size(targets)}[kind] AS needed,
  [id IN targets WHERE NOT CASE WHEN kind STARTS WITH 'close'
    THEN EXISTS { (:Position {id: id}) } ELSE EXISTS { (:Presentation {id: id}) } END][0] AS unknown
WITH *, CASE
  WHEN needed IS NULL THEN 'The kind must be link, unlink, feature, hide, close, close-walkway or tour.'
  WHEN kind = 'tour' AND (targets = [] OR trim(coalesce(asked.name, '')) = '') THEN 'A tour needs a name and works.'
  WHEN size(targets) <> needed THEN kind + ' takes ' + ['one id.', 'two ids.'][needed - 1]
  WHEN unknown IS NOT NULL THEN 'Unknown id: ' + unknown
  WHEN any(n IN range(1, size(targets) - 1) WHERE targets[n] IN targets[..n]) THEN 'An id is given twice.'
  WHEN kind = 'close-walkway'
    AND NOT EXISTS { (:Position {id: targets[0]})-[:WALKWAY]-(:Position {id: targets[1]}) }
    THEN 'No walkway joins ' + targets[0] + ' and ' + targets[1] + '.'
  WHEN kind ENDS WITH 'link' AND coalesce(from, until) IS NOT NULL
    THEN 'A link or unlink lasts until it is undone, so it takes no dates.'
  // An `until` at midnight includes that day.
  WHEN until + duration({days: CASE until.epochSeconds % 86400 WHEN 0 THEN 1 ELSE 0 END}) <= from
    THEN 'The period ends before it begins.'
END AS refused
OPTIONAL CALL (*) {
  WITH * WHERE refused IS NULL
  WITH *, COLLECT { MATCH (old:Correction) WHERE old.id >= 0 RETURN old.id ORDER BY old.id DESC LIMIT 1 } AS last
  CREATE (new:Correction {
    id: coalesce(last[0], 0) + 1, kind: kind, targets: targets, name: asked.name, from: from, until: until,
    time: datetime({timezone: 'UTC'}), author: asked.author, note: asked.note
  })
  RETURN new.id AS number
}
RETURN number, refused, unknown
