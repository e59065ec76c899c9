// Undo a correction by its number. It stays on record.
// :param number => 1
MATCH (correction:Correction {id: $number})
WITH correction, correction.undone IS NOT NULL AS already
SET correction.undone = coalesce(correction.undone, datetime({timezone: 'UTC'}))
RETURN correction.id AS number, correction.kind AS kind, already
