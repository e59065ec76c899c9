// An experiment's visitors, as columns. `collect` drops nulls, which would shift a column, so NaN stands in.
// A work is noted as shown only while it is unviewed, so no phone's clock decides whether it was followed.
MATCH (visitor:Visitor)-[exposure:EXPOSED]->(experiment:Experiment {id: $name})
WHERE NOT coalesce(visitor._staff, false) AND exposure.arm IS NOT NULL AND exposure.time IS NOT NULL
WITH visitor, exposure,
  COLLECT { MATCH (visitor)-[:SHOWN {experiment: $name}]->(work) RETURN id(work) } AS shown,
  COLLECT {
    MATCH (visitor)-[view:VIEWED]->(work) WHERE experiment.stopped IS NULL OR view.time < experiment.stopped
    RETURN id(work)
  } AS viewed,
  COUNT { (visitor)-[:OPENED {experiment: $name}]->() } AS opened
RETURN collect(visitor.id) AS ids, collect(exposure.arm) AS arms, collect(exposure.time.epochMillis / 1000.0) AS times,
  collect(coalesce(toFloatOrNull(exposure.closing), NaN)) AS closing, collect(size(shown)) AS shown,
  collect(opened) AS opened, collect(size([work IN shown WHERE work IN viewed])) AS followed
