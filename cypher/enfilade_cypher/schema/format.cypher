// The graph's format version and, where there is none, which of Enfilade's labels someone else is using.
WITH COLLECT { MATCH (museum:Enfilade) WHERE museum.format IS NOT NULL RETURN museum.format } AS formats
RETURN formats, COLLECT {
  WITH formats WHERE formats = []
  CALL db.labels() YIELD label
  WITH label WHERE label IN [
    'Enfilade', 'Presentation', 'Position', 'Theme', 'Exhibit', 'Visitor', 'Floor', 'Wall', 'Measurement',
    'Ledger', 'Load', 'Incoming', 'Tuning', 'Correction', 'Experiment', 'Erasure'
  ] AND EXISTS { MATCH (:$(label)) }
  RETURN label
} AS labels
