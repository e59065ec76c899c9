// Undo a correction
// It stays on record.
WITH $number AS number  // 0 by default: the correction's number
MATCH (correction:Correction {id: number})
WITH correction, correction.undone IS NOT NULL AS already
SET correction.undone = coalesce(correction.undone, datetime({timezone: 'UTC'}))
RETURN correction.id AS number, correction.kind AS kind, already
