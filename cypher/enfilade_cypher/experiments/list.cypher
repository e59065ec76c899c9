// Every experiment, oldest first.
MATCH (experiment:Experiment) WHERE experiment.design IS NOT NULL
RETURN experiment.id AS name, experiment.design AS design, experiment.created AS created,
  experiment.stopped AS stopped, experiment.adopted AS adopted,
  COUNT { MATCH (visitor:Visitor)-[:EXPOSED]->(experiment) RETURN DISTINCT coalesce(visitor.party, visitor.id) } AS parties
ORDER BY created
